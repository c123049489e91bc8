"""The tools `read-file` and `search-files`, which read the bot's state and the project's files."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import PurePosixPath

from pydantic import Field

from six6_bot.agent.tools.code import TOO_LARGE_OR_BINARY, Code, existing_path, file_under
from six6_bot.agent.tools.tool import Arguments, Tool, ToolContext, ToolResult, paged
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.work import OWN_FILES
from six6_bot.store.encoding import decode
from six6_bot.text.redact import is_secret_file, mask_secrets, redact

_MOST_HITS = 20
_MOST_HITS_IN_A_FILE = 4
_AROUND_A_HIT = 50
_MEANT_AS_THE_STATES = re.compile(r"(?:MEMORY|NOW|(?:memory|routines)/.*)\.md")
"""The pages that the bot names to a model. Under any other name, the project's file comes first."""
# The state's folder may be a workspace with other things in it, so only the bot's own files can be read.
_STATE_PATH = re.compile(
    r"(?:memory|routines|data|deadletter|tracker)(?:/[^./][^/]*)*|[^./][^/]*\.(?:md|txt)|subconscious\.json"
)


class ReadFileArguments(Arguments):
    path: str = Field(default="", max_length=400)
    line: int = Field(default=1, ge=1)
    repo: str = ""


class SearchFilesArguments(Arguments):
    text: str = Field(min_length=2, max_length=100)
    folder: str = Field(default="", max_length=400)
    repo: str = ""


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns `read-file`, which needs no set-up, and `search-files` where there is a project's code."""
    repos = context.repos_with_code
    help_text = f"Read a file, or list a folder, of the {'project or the ' if repos else ''}memory."
    available = {"read-file": Tool(help_text, ReadFileArguments, partial(_read_file, context), repos)}
    if repos:
        help_text = "Find an exact text, in any letter case, in the project's files and their names."
        available["search-files"] = Tool(help_text, SearchFilesArguments, partial(_search_files, context), repos)
    return available


def _read_file(context: ToolContext, arguments: ReadFileArguments) -> ToolResult:
    """Returns part of a file or of a folder's listing. Unless a repository is named, it looks in the state too."""
    name = _checked_name(arguments.path)
    readers = []
    if _STATE_PATH.fullmatch(name) and not arguments.repo:
        readers.append(_read_from_state)
    if context.repos_with_code or arguments.repo:
        readers.append(_read_from_repository)
    if not _MEANT_AS_THE_STATES.fullmatch(name):
        readers.reverse()
    for read in readers:
        if result := read(context, name, arguments):
            return result
    raise Invalid("There is no such file or folder")


def _checked_name(requested: str) -> str:
    """Returns the path in its normal form. Raises if it leads out of its folder, or names a file of secrets."""
    path = PurePosixPath(requested)
    leads_outside = path.is_absolute() or ".." in path.parts
    has_unsafe_character = "\\" in requested or "\0" in requested
    if leads_outside or has_unsafe_character or is_secret_file(requested):
        raise Invalid("That file may not be read")
    return "/".join(path.parts)


def _read_from_state(context: ToolContext, name: str, arguments: ReadFileArguments) -> ToolResult | None:
    """Reads a file or folder of the state, fetching it first if this run has not. Returns None if there is none."""
    state = context.state
    if state.lazy_files:
        state.prefetch([file for file in state.lazy_files.absent if file == name or file.startswith(f"{name}/")])
    path = existing_path(state.root, name)
    if path is None:
        return None
    source = context.source(name, context.backends.state_file_url(name), OWN_FILES)
    if not path.is_dir():
        return _file_excerpt(file_under(state.root, name) or b"", arguments.line, source, mask_secrets)
    visible = [child for child in path.iterdir() if not child.name.startswith(".")]
    return _listing([f"{child.name}/" if child.is_dir() else child.name for child in visible], arguments.line, source)


def _read_from_repository(context: ToolContext, name: str, arguments: ReadFileArguments) -> ToolResult | None:
    code = context.code_of(arguments.repo)
    content = code.read(name)
    if isinstance(content, list):
        names = [child for child in content if not is_secret_file(child)]
        return _listing(names, arguments.line, context.file_source(code, name, "tree"))
    if content is None:
        return None
    return _file_excerpt(content, arguments.line, context.file_source(code, name), redact)


def _listing(names: list[str], first_line: int, folder: Evidence) -> ToolResult:
    return paged(f"[{folder.label}]", sorted(set(names)), first_line, [folder])


def _file_excerpt(content: bytes, first_line: int, source: Evidence, mask: Callable[[str], str]) -> ToolResult:
    text = decode(content, errors="backslashreplace")
    if "\0" in text:
        raise Invalid(TOO_LARGE_OR_BINARY)
    # Masked before it is cut, or a key could be read in halves.
    return paged(f"[{source.label}]", mask(text).split("\n"), first_line, [source])


def _search_files(context: ToolContext, arguments: SearchFilesArguments) -> ToolResult:
    """Returns a line for each of the first hits, and says if there may be others."""
    code = context.code_of(arguments.repo)
    lines: list[str] = []
    sources = {}
    try:
        for name, hit in _hits(context, code, arguments):
            if len(lines) == _MOST_HITS:
                raise Invalid("There are more. Give a folder, or a longer text")
            sources[name] = context.file_source(code, name)
            lines.append(f"[{sources[name].label}] {hit}")
    except Invalid as reason:
        lines.append(f"({reason})")
    return ToolResult("\n".join(lines) or "Nothing found.", list(sources.values()))


def _hits(context: ToolContext, code: Code, arguments: SearchFilesArguments) -> Iterator[tuple[str, str]]:
    """Yields a file's name with each hit. Only masked text is matched, so that no secret can be guessed bit by bit."""
    folder = _checked_name(arguments.folder)
    wanted = re.compile(re.escape(arguments.text), re.IGNORECASE)
    for name, content in code.every_file():
        if not context.deadline.left:
            raise Invalid("Time ran out before all files were searched")
        if is_secret_file(name) or not PurePosixPath(name).is_relative_to(folder):
            continue
        if wanted.search(name):
            yield name, "has it in its name"
        text = decode(content, errors="backslashreplace")
        if "\0" not in text and wanted.search(text):
            for hit in islice(_matching_lines(wanted, redact(text)), _MOST_HITS_IN_A_FILE):
                yield name, hit


def _matching_lines(wanted: re.Pattern[str], text: str) -> Iterator[str]:
    for number, line in enumerate(text.split("\n"), 1):
        if match := wanted.search(line):
            yield f"line {number}: {line[max(0, match.start() - _AROUND_A_HIT) : match.end() + _AROUND_A_HIT].strip()}"
