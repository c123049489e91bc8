"""Opens a draft pull request that changes documentation."""

from datetime import datetime
from typing import cast

from six6_bot.actions.docs_change import OPEN_PULL, apply_edits, texts_to_edit
from six6_bot.actions.verb import Verb
from six6_bot.github.forge import Forge
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Forbidden, Gone, Invalid
from six6_bot.protocol.outbox import Action, Receipt, Write
from six6_bot.protocol.ports import Tracker
from six6_bot.protocol.settings import Settings
from six6_bot.text.phrases import listing
from six6_bot.text.templates import render

_ALLOW_IT = (
    'Turn on "Allow GitHub Actions to create and approve pull requests" under Settings > Actions > General,'
    " and give the workflow `pull-requests: write`"
)


class OpenPull(Verb):
    """It takes several requests, and a run can be killed between any two. So each step accepts its own earlier work."""

    name = OPEN_PULL
    past_tense = "Opened"
    carries_marker = True
    has_result = True
    most_refusals = 0

    def as_approved(self, action: Action, decision: Decision, settings: Settings) -> Action:
        body = render("posts/pull", number=decision.issue_number, base=action.commit, closes=False)
        return action.model_copy(update={"body": body})

    def perform(self, tracker: Tracker, action: Action, now: datetime) -> Receipt:
        forge = cast(Forge, tracker)
        repository = forge.repository(action.repo)
        tip = forge.files.tip(action.repo, repository.default_branch).commit
        _make_branch(forge, action, tip, _new_texts(forge, action, tip))
        try:
            pull = forge.open_draft(action.repo, action.branch, repository.default_branch, action.title, action.body)
        except (Forbidden, Invalid) as refusal:
            by_hand = f"The branch is ready to be opened by hand: {repository.html_url}/compare/{action.branch}"
            remedy = f"{_ALLOW_IT}. {by_hand}" if isinstance(refusal, Forbidden) else by_hand
            raise Invalid(refusal.message, remedy) from None
        return Receipt.of(pull)

    def find_done(self, tracker: Tracker, write: Write, since: datetime, now: datetime) -> Receipt | None:
        """Takes any pull request from the branch, also one that was closed, or that a person has opened."""
        pull = cast(Forge, tracker).pull_from(write.action.repo, write.action.branch)
        return Receipt(at=pull.created_at, number=pull.number, url=pull.html_url) if pull else None

    def describe(self, action: Action) -> str:
        return f'the pull request "{action.title}"'

    def describe_done(self, action: Action, receipt: Receipt) -> str:
        return f"{self.past_tense} the draft pull request #{receipt.number}: {action.title}"


def _new_texts(forge: Forge, action: Action, tip: str) -> dict[str, str]:
    """Works the change out again from the stated base, with every check, and makes sure that it is not out of date."""
    originals = texts_to_edit(forge.files, action.repo, action.commit, action.edits)
    present = originals if tip == action.commit else texts_to_edit(forge.files, action.repo, tip, action.edits)
    if changed := [path for path in originals if originals[path] != present[path]]:
        message = f"Somebody has changed {listing(changed)} since I showed the diff"
        raise Invalid(message, "Make the change by hand, or ask for a new diff with `/six6 do`.")
    return apply_edits(originals, action.edits).texts


def _make_branch(forge: Forge, action: Action, tip: str, texts: dict[str, str]) -> None:
    """Builds on the present tip, since a workflow's token may make no branch whose workflow files are out of date."""
    try:
        existing = forge.files.tip(action.repo, action.branch)
    except Gone:
        tree = forge.files.create_tree(action.repo, tip, texts)
        forge.files.create_branch(action.repo, action.branch, tip, tree, action.title)
        return
    # An earlier attempt has built on the tip of its day.
    if existing.tree != forge.files.create_tree(action.repo, existing.parent or tip, texts):
        raise Invalid(f"The branch {action.branch} holds other changes than I showed", "Open it by hand, or delete it.")
