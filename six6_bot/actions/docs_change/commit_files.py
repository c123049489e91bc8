"""Reads documentation as it stands in one commit on GitHub."""

from six6_bot.actions.docs_change.edits import MOST_FILES
from six6_bot.actions.docs_change.paths import why_protected
from six6_bot.github.files import FOLDER, PLAIN_FILE, GitHubFiles, TreeEntry
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.outbox import FileEdit
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_LARGEST_FILE = 500_000


def texts_to_edit(files: GitHubFiles, repo: str, commit: str, edits: list[FileEdit]) -> dict[str, str | None]:
    """Returns the text of each file to edit, or None for a new one. Raises `Invalid` for a protected one."""
    paths = list(dict.fromkeys(edit.path for edit in edits))
    if len(paths) > MOST_FILES:
        raise Invalid(f"The change touches more than {MOST_FILES} files")
    for path in paths:
        if reason := why_protected(path):
            raise Invalid(f"I may not change {shorten(one_line(path), 80)}, since {reason}")
    return {path: _text_of(files, repo, commit, path) for path in paths}


def _text_of(files: GitHubFiles, repo: str, commit: str, path: str) -> str | None:
    entry = TreeEntry(FOLDER, commit)
    for name in path.split("/"):
        if entry.mode != FOLDER:
            raise Invalid(f"I may not change {path}, since the way to it leads through a link or a file")
        folder = files.tree(repo, entry.sha)
        if name not in folder and name.lower() in map(str.lower, folder):
            raise Invalid(f"I may not add {path}, since another name differs from it only in case")
        if name not in folder:
            return None
        entry = folder[name]
    if entry.mode != PLAIN_FILE:
        raise Invalid(f"I may not change {path}, since it is a link, a folder or an executable")
    if entry.size > _LARGEST_FILE:
        raise Invalid(f"{path} is too large for me to change")
    try:
        return files.blob(repo, entry.sha).decode()
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8, and a change would damage it") from None
