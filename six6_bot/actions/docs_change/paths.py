"""Says which files count as documentation. Nothing that a tool runs, installs or obeys may be among them."""

import re
from pathlib import PurePosixPath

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
