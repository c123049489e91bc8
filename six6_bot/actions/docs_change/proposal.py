"""Turns edits into the option that opens them as a draft pull request."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from six6_bot.actions.docs_change.commit_files import texts_to_edit
from six6_bot.actions.docs_change.edits import apply_edits
from six6_bot.github.forge import Forge
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.outbox import Action, FileEdit
from six6_bot.text.approved import fenced
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline

OPEN_PULL = "open_pull"
_LONGEST_TITLE = 72
_Text = Annotated[str, BeforeValidator(lambda value: str(value or ""))]


# The model is sent this class's schema, so a docstring here would become part of every request.
class EditReply(BaseModel, defer_build=True):
    path: str
    old: _Text = ""
    new: _Text = ""

    def as_edit(self) -> FileEdit:
        return FileEdit(path=self.path, old=self.old, new=self.new)


def pull_option(forge: Forge, repo: str, title: str, edits: list[FileEdit], marker_id: str) -> Option:
    """Checks the edits against the default branch as it is now. Raises `Invalid`, with the reason, if they fail.

    `marker_id` is that of the post which shows the diff. It names the branch, so one post gives one pull request.
    """
    branch = forge.repository(repo).default_branch
    base = forge.files.tip(repo, branch).commit
    edited = apply_edits(texts_to_edit(forge.files, repo, base, edits), edits)
    title = headline(shorten(title, _LONGEST_TITLE)) or "Update the documentation"
    return Option(
        effect="write",
        name=f"Open a draft pull request: {title}",
        detail=f"it makes exactly this change to {branch} at {base[:7]}",
        block=fenced(edited.diff, "diff"),
        done="I opened the draft pull request, and will not merge it",
        actions=[Action(verb=OPEN_PULL, repo=repo, title=title, commit=base, branch=f"six6/{marker_id}", edits=edits)],
    )
