"""Proves every change that the bot makes to an Issue, on one that is opened for the purpose."""

from contextlib import suppress
from dataclasses import dataclass

from six6_bot.protocol.errors import Gone, Invalid, Refused
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.own_posts import is_proof, marked_as_proof
from six6_bot.setup.proof.trial import Trial
from six6_bot.text.phrases import listing
from six6_bot.text.templates import render

PROOF_LABEL = "six6-proof"
_TITLE = "six6 is proving its set-up"


def prove_issue(trial: Trial) -> None:
    """Opens the Issue, changes it in each way, and leaves it closed whatever happens."""
    proof = _IssueProof(trial)
    try:
        if trial.attempt("Open an Issue", proof.open):
            proof.change_in_each_way()
        else:
            trial.skip("Edit, comment, label, assign, close and reopen", "They need the Issue.")
    finally:
        if not proof.was_refused:
            by_hand = f'Close any open Issue called "{_TITLE}", and delete the label {PROOF_LABEL}.'
            trial.clean_up("Leave the Issue closed, and delete its label", proof.clean_up, by_hand=by_hand)


@dataclass
class _IssueProof:
    trial: Trial
    number: int = 0
    was_refused: bool = False
    """It is certain that no Issue was opened."""

    def open(self) -> Issue:
        body = marked_as_proof(render("proof/issue", is_edited=False))
        try:
            issue = self.trial.forge.open_issue(self.trial.repo, _TITLE, body, [PROOF_LABEL], [])
        except Refused:
            self.was_refused = True
            raise
        self.number = issue.number
        return issue

    def change_in_each_way(self) -> None:
        trial = self.trial
        forge = trial.forge
        place = (trial.repo, self.number)
        trial.attempt("Edit it", lambda: forge.rewrite(*place, render("proof/issue", is_edited=True)))
        trial.attempt("Comment on it", lambda: forge.add_comment(*place, marked_as_proof(render("proof/comment"))))
        trial.attempt("Take a label off, and put it on", self._relabel)
        if self._people:
            trial.attempt("Assign it", self._assign, is_optional=True)
        else:
            trial.skip("Assign it", "There is nobody to assign. Set `deciders`, or nobody is notified of questions.")
        trial.attempt("Close and reopen it", self._close_and_reopen)

    def _relabel(self) -> None:
        forge = self.trial.forge
        repo = self.trial.repo
        if forge.issue(repo, self.number).missing_labels([PROOF_LABEL]):
            raise Invalid("GitHub left the label off the new Issue", "Use a token that has write access.")
        forge.remove_label(repo, self.number, PROOF_LABEL)
        forge.add_labels(repo, self.number, [PROOF_LABEL])

    @property
    def _people(self) -> list[str]:
        """Those whom a run would assign. The notification shows them that the bot can reach them."""
        access = self.trial.access
        if access.deciders:
            return list(access.deciders)
        return [access.started_by] if access.started_by else []

    def _assign(self) -> None:
        issue = self.trial.forge.add_assignees(self.trial.repo, self.number, self._people)
        if left_out := issue.missing_assignees(self._people):
            remedy = "Check `deciders`: each must have access to the repository."
            raise Invalid(f"GitHub did not assign {listing(left_out)}", remedy)

    def _close_and_reopen(self) -> None:
        self.trial.forge.close(self.trial.repo, self.number, "completed")
        self.trial.forge.reopen(self.trial.repo, self.number)

    def clean_up(self) -> None:
        """Also closes an Issue whose number never arrived, and one that a killed proof has left."""
        forge = self.trial.forge
        repo = self.trial.repo
        if self.number:
            forge.close(repo, self.number, "completed")
        for issue in forge.labelled(repo, PROOF_LABEL).items:
            if issue.number != self.number and is_proof(issue):
                forge.close(repo, issue.number, "completed")
        with suppress(Gone):
            forge.delete_label(repo, PROOF_LABEL)
