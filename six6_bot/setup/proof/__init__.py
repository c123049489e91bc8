"""`six6 doctor --live --prove`: tries each write that a run needs, and closes or removes what it has made.

Nothing goes through the outbox, so the state and the attention budget stay as they are.

It cleans up after a failure too, and names what it could not remove. If it is killed, the next proof closes its Issue.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from six6_bot.protocol.errors import Gone, Invalid, Refused
from six6_bot.protocol.forge import CommitComment, Issue
from six6_bot.protocol.own_posts import PROOF_ID, is_proof, marked_as_proof
from six6_bot.setup.proof.trial import Step, Trial
from six6_bot.text.phrases import listing
from six6_bot.text.templates import render

_RERUN = "Have the permission to re-run CI"
_WHY_NO_PULL_REQUEST = (
    'One cannot be deleted. It needs "Allow GitHub Actions to create and approve pull requests" in the settings.'
)
_COMMIT_MESSAGE = "doctor: Proved that the bot may push\n"
_COMMENT = "Comment on a commit"
_LABEL = "six6-proof"
_TITLE = "six6 is proving its set-up"


def prove(trial: Trial) -> list[Step]:
    """Returns the result of each write and of each clean-up. A write that fails stops only those that need it."""
    _prove_push(trial)
    _prove_issue(trial)
    _prove_rerun(trial)
    trial.skip("Open a draft pull request", _WHY_NO_PULL_REQUEST)
    return trial.steps


def _prove_rerun(trial: Trial) -> None:
    """Asks to re-run the run that is making this proof, which shows the permission and starts nothing.

    GitHub always refuses that, because the run is under way. Its words are different if the permission is missing.
    """
    run_id = trial.own_run_id
    if not trial.access.can_rerun:
        trial.skip(_RERUN, "The bot is not set to offer re-runs.")
    elif not run_id:
        trial.skip(_RERUN, "Only a proof on Actions can try it and start nothing.")
    else:
        trial.attempt(_RERUN, lambda: _ask_to_rerun(trial, run_id), is_optional=True)


def _ask_to_rerun(trial: Trial, run_id: int) -> None:
    with suppress(Invalid):
        trial.forge.ci.rerun_failed_jobs(trial.repo, run_id)


def _prove_push(trial: Trial) -> None:
    """Pushes to the state branch itself, since only a real push there meets the rules that cover it."""
    pushed = trial.attempt(
        "Push to the state branch", lambda: trial.branch.push_empty_commit(_COMMIT_MESSAGE, trial.now)
    )
    if pushed is None:
        trial.skip(_COMMENT, "It needs the push.")
        return
    commit, is_new_branch = pushed
    try:
        _prove_comment(trial, commit)
    finally:
        if is_new_branch:
            by_hand = "It can stay: the first run will use it."
            trial.clean_up("Delete the new state branch", lambda: trial.branch.delete_if_at(commit), by_hand=by_hand)


def _prove_comment(trial: Trial, commit: str) -> None:
    body = marked_as_proof(render("proof/comment"))
    post = partial(trial.forge.add_commit_comment, trial.repo, commit, body)
    posted = None
    try:
        posted = trial.attempt(_COMMENT, post, is_optional=True)
    finally:
        delete = partial(_delete_comment, trial, commit, posted)
        by_hand = f"If commit {commit[:7]} has a comment, delete it."
        trial.clean_up("Leave no comment on that commit", delete, by_hand=by_hand)


def _delete_comment(trial: Trial, commit: str, posted: CommitComment | None) -> None:
    """Without `posted` it looks for the marker, since a comment can be made although the reply is lost."""
    with suppress(Gone):
        if comment := posted or trial.forge.own_commit_comment(trial.repo, commit, PROOF_ID):
            trial.forge.delete_commit_comment(trial.repo, comment.id)


def _prove_issue(trial: Trial) -> None:
    """Opens the Issue, changes it in each way, and leaves it closed whatever happens."""
    proof = _IssueProof(trial)
    try:
        if trial.attempt("Open an Issue", proof.open):
            proof.change_in_each_way()
        else:
            trial.skip("Edit, comment, label, assign, close and reopen", "They need the Issue.")
    finally:
        if not proof.was_refused:
            by_hand = f'Close any open Issue called "{_TITLE}", and delete the label {_LABEL}.'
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
            issue = self.trial.forge.open_issue(self.trial.repo, _TITLE, body, [_LABEL], [])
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
        if forge.issue(repo, self.number).missing_labels([_LABEL]):
            raise Invalid("GitHub left the label off the new Issue", "Use a token that has write access.")
        forge.remove_label(repo, self.number, _LABEL)
        forge.add_labels(repo, self.number, [_LABEL])

    @property
    def _people(self) -> list[str]:
        """Those whom a run would assign. The notification shows them that the bot can reach them."""
        access = self.trial.access
        return list(filter(None, access.deciders or [access.started_by]))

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
        for issue in forge.labelled(repo, _LABEL).items:
            if issue.number != self.number and is_proof(issue):
                forge.close(repo, issue.number, "completed")
        with suppress(Gone):
            forge.delete_label(repo, _LABEL)
