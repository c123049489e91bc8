"""The tool `read-file`, which reads the bot's state and the repository's tracked files."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

from pydantic import Field

from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Tool, ToolContext, ToolResult
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.work import OWN_FILES
from six6_bot.store.disk import decode
from six6_bot.text.redact import is_secret_file, mask_secrets, redact

_LARGEST_FILE_BYTES = 2_000_000
_LONGEST_EXCERPT = LONGEST_RESULT - 500  # The rest is for the label and the last line.
_TOO_LARGE_OR_BINARY = "That file is too large, or is not text"
# The state's folder may be a workspace with other things in it, so only the bot's own files can be read.
_STATE_PATH = re.compile(
    r"(?:memory|data|deadletter|tracker)(?:/[^./][^/]*)*|[^./][^/]*\.(?:md|txt)|subconscious\.json"
)


class ReadFileArguments(Arguments):
    path: str = Field(max_length=400)
    line: int = Field(default=1, ge=1)


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns `read-file`, which needs no set-up."""
    help_text = "Read a file or folder of the memory or the repository."
    return {"read-file": Tool(help_text, ReadFileArguments, partial(_read_file, context))}


def _read_file(context: ToolContext, arguments: ReadFileArguments) -> ToolResult:
    """Returns part of a file, or a folder's listing. It looks in the state first, and then in the repository."""
    name = _checked_name(arguments.path)
    tracked = _readable_tracked_files(context)
    # The state's README is only the brief, and whoever asks for one means the project's.
    means_project_readme = name == "README.md" and name in tracked
    if _STATE_PATH.fullmatch(name) and not means_project_readme:
        result = _read_from_state(context, name, arguments.line)
        if result:
            return result
    if name in tracked:
        result = _read_from_checkout(context, name, arguments.line)
        if result:
            return result
    return _list_tracked_folder(context, name, tracked)


def _checked_name(requested: str) -> str:
    """Returns the path in its normal form. Raises if it leads out of its folder, or names a file of secrets."""
    path = PurePosixPath(requested)
    leads_outside = path.is_absolute() or ".." in path.parts
    has_unsafe_character = "\\" in requested or "\0" in requested
    if leads_outside or has_unsafe_character or is_secret_file(requested):
        raise Invalid("That file may not be read")
    return "/".join(path.parts)


def _readable_tracked_files(context: ToolContext) -> list[str]:
    checkout = context.backends.checkout
    if not checkout:
        return []
    return [name for name in checkout.tracked() if not is_secret_file(name)]


def _read_from_state(context: ToolContext, name: str, first_line: int) -> ToolResult | None:
    """Reads a file or folder of the state, fetching it first if this run has not. Returns None if there is none."""
    state = context.state
    if state.lazy_files:
        state.prefetch([file for file in state.lazy_files.absent if file == name or file.startswith(f"{name}/")])
    path = _existing_path(state.root, name)
    if path is None:
        return None
    source = context.source(name, context.backends.state_file_url(name), OWN_FILES)
    if not path.is_dir():
        return _file_excerpt(path, first_line, source, mask_secrets)
    visible = [child for child in path.iterdir() if not child.name.startswith(".")]
    return _listing(source, [f"{child.name}/" if child.is_dir() else child.name for child in visible])


def _read_from_checkout(context: ToolContext, name: str, first_line: int) -> ToolResult | None:
    """Reads a file of the checkout. Returns None if there is none."""
    checkout = context.backends.checkout
    if not checkout:
        return None
    path = _existing_path(checkout.folder, name)
    if path is None or not path.is_file():
        return None
    source = context.source(name, context.backends.repository_url(f"blob/HEAD/{name}"))
    return _file_excerpt(path, first_line, source, redact)


def _list_tracked_folder(context: ToolContext, name: str, tracked: list[str]) -> ToolResult:
    """Lists a folder of the repository from the names of the tracked files. The name "" is the top folder."""
    prefix = f"{name}/" if name else ""
    children = []
    for file in tracked:
        if file.startswith(prefix):
            child, slash_if_folder, _ = file.removeprefix(prefix).partition("/")
            children.append(child + slash_if_folder)
    if not children:
        raise Invalid("There is no such file in the memory or among the repository's tracked files")
    source = context.source(name or "the top folder", context.backends.repository_url(f"tree/HEAD/{name}"))
    return _listing(source, children)


def _existing_path(root: Path, name: str) -> Path | None:
    """Returns the file or folder under `root`, or None. A link is refused wherever it leads, at any step."""
    path = root.resolve() / name
    try:
        has_no_link = path.resolve(strict=True) == path
        if has_no_link and (path.is_file() or path.is_dir()):
            return path
    except (OSError, RuntimeError):
        return None
    return None


def _listing(folder: Evidence, names: list[str]) -> ToolResult:
    lines = [f"[{folder.label}]", *sorted(set(names))]
    return ToolResult("\n".join(lines), [folder])


def _file_excerpt(path: Path, first_line: int, source: Evidence, mask: Callable[[str], str]) -> ToolResult:
    """Returns as much of the file as fits, from `first_line` on, and says where to go on reading."""
    if path.stat().st_size > _LARGEST_FILE_BYTES:
        raise Invalid(_TOO_LARGE_OR_BINARY)
    text = decode(path.read_bytes(), errors="backslashreplace")
    if "\0" in text:
        raise Invalid(_TOO_LARGE_OR_BINARY)
    # Masked before it is cut, or a key could be read in halves.
    lines = mask(text).split("\n")
    remainder = "\n".join(lines[first_line - 1 :])
    excerpt = remainder[:_LONGEST_EXCERPT]
    result = f"[{source.label}]\n{excerpt}"
    if len(excerpt) < len(remainder):
        whole_lines = max(1, excerpt.count("\n"))
        result += f"\n(It goes on from line {first_line + whole_lines}.)"
    return ToolResult(result, [source])
