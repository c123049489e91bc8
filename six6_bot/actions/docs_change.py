"""Works out and checks a change to the documentation, which a maintainer sees before it becomes a pull request.

No file that a tool runs, installs or obeys counts as documentation.
"""

import difflib
import re
import unicodedata
from pathlib import PurePosixPath
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator

from six6_bot.github.files import FOLDER, PLAIN_FILE, GitHubFiles, TreeEntry
from six6_bot.github.forge import Forge
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.outbox import EXPIRY, Action, FileEdit
from six6_bot.text.approved import fenced
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline, one_line
from six6_bot.text.redact import mask_secrets

OPEN_PULL = "open_pull"
_LONGEST_TITLE = 72
_Text = Annotated[str, BeforeValidator(lambda value: str(value or ""))]
_MOST_FILES = 5
_MOST_LINES = 300
_LONGEST_DIFF = 40_000
"""The question has to show all of it, and a post holds 65,536 characters."""
_INVISIBLE_CATEGORIES = ("Cc", "Cf", "Cs", "Co", "Zl", "Zp")
_LARGEST_FILE = 500_000
_LONGEST_PATH = 200
_MOST_FOLDERS = 6
_PART = re.compile(r"[A-Za-z0-9_](?:[A-Za-z0-9_. -]{0,99}[A-Za-z0-9_])?")
_MARKUP = (".md", ".markdown", ".rst")
_PROTECTED_WORD = re.compile(
    r"""(?x) requirements | constraints | licen[cs]e | copying | copyright | cmakelists | conanfile | codeowners
    | \b(?: notice | patents | agents? | claude | gemini | copilot | cursor | qwen | codex | warp | llms | soul
      | skills? | prompts? | personas? | instructions | conventions | robots | version | runtime | meson ) \b"""
)
_DOCUMENTATION_WORD = re.compile(r"\b(?:docs?|documentation|manual|help|readme|faq|install|usage|news|changelog)\b")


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


class Edited(NamedTuple):
    texts: dict[str, str]
    """The new text of each file that changes."""
    diff: str


def apply_edits(originals: dict[str, str | None], edits: list[FileEdit]) -> Edited:
    """Returns the result of the edits, or raises `Invalid`. A file that does not exist yet has None as its text."""
    texts = {path: text or "" for path, text in originals.items()}
    for edit in edits:
        texts[edit.path] = _edited(texts[edit.path], edit)
    changed = {path: text for path, text in texts.items() if text != (originals[path] or "")}
    if not changed:
        raise Invalid("The edits change nothing")
    diffs = [_diff(path, originals[path], text) for path, text in changed.items()]
    changed_lines = [line for diff in diffs for line in diff[2:] if line.startswith(("+", "-"))]
    whole = "\n".join(line for diff in diffs for line in diff)
    if len(changed_lines) > _MOST_LINES or len(whole) > _LONGEST_DIFF:
        raise Invalid(f"The change is larger than {_MOST_LINES} lines or {_LONGEST_DIFF:,} characters")
    _check_can_be_shown("\n".join(line for line in changed_lines if line.startswith("+")))
    return Edited(changed, whole)


def _edited(text: str, edit: FileEdit) -> str:
    line_end = "\r\n" if "\r\n" in text else "\n"
    old = edit.old.replace("\r\n", "\n").replace("\n", line_end)
    new = edit.new.replace("\r\n", "\n").replace("\n", line_end)
    if not old:
        before = text if not text or text.endswith("\n") else text + line_end
        return before + new.removesuffix(line_end) + line_end
    if text.count(old) != 1:
        raise Invalid(f"The text to replace does not stand exactly once in {edit.path}")
    return text.replace(old, new)


def _diff(path: str, old: str | None, new: str) -> list[str]:
    source = "/dev/null" if old is None else f"a/{path}"
    return list(difflib.unified_diff(_lines(old or ""), _lines(new), source, f"b/{path}", lineterm=""))


def _lines(text: str) -> list[str]:
    """Splits as git does, and not at the other characters that Python takes for the end of a line."""
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _check_can_be_shown(added: str) -> None:
    """What would be masked or unseen in the question must not reach a file."""
    if any(unicodedata.category(each) in _INVISIBLE_CATEGORIES for each in set(added) - {"\n", "\t"}):
        raise Invalid("The new text has invisible characters")
    if mask_secrets(added) != added or "##[" in added or EXPIRY in added:
        raise Invalid("The new text has something that I cannot show as it is, such as a secret")


def texts_to_edit(files: GitHubFiles, repo: str, commit: str, edits: list[FileEdit]) -> dict[str, str | None]:
    """Returns the text of each file to edit, or None for a new one. Raises `Invalid` for a protected one."""
    paths = list(dict.fromkeys(edit.path for edit in edits))
    if len(paths) > _MOST_FILES:
        raise Invalid(f"The change touches more than {_MOST_FILES} files")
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


def why_protected(path: str) -> str:
    """Returns why the bot may not change this file, or nothing if it may."""
    parts = path.split("/")
    if len(path) > _LONGEST_PATH or len(parts) > _MOST_FOLDERS + 1 or not all(map(_PART.fullmatch, parts)):
        return "it is hidden, or is no plain path within the repository"
    words = path.lower().replace("_", " ")
    suffix = PurePosixPath(words).suffix
    if suffix not in (*_MARKUP, ".txt"):
        return "it is not Markdown, reStructuredText or plain text"
    if _PROTECTED_WORD.search(words):
        return "by its name it is a licence, a build file or instructions for an agent"
    # Programs read many a `.txt`, so one must show that it is meant for people.
    if suffix == ".txt" and not _DOCUMENTATION_WORD.search(words):
        return "a text file must be in the documentation's folder, or be named like README or FAQ"
    return ""
