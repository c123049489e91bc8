"""`recall` and `read-file`."""

import re
from contextlib import closing
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from pydantic import Field

from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Result, Tool, ToolContext
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence
from six6_bot.recall.passages import FROM_OUTSIDE, Passage
from six6_bot.recall.search_index import SearchIndex
from six6_bot.store.disk import decode
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.redact import is_secret_file, redact

_HITS = 6
_LARGEST_FILE = 2_000_000
# The state's folder may be a workspace with other things in it, so only the mind's own places can be read.
_STATE = re.compile(r"(?:memory|data|deadletter|tracker)(?:/[^./][^/]*)*|[^./][^/]*\.(?:md|txt)|subconscious\.json")


class Query(Arguments):
    query: str = Field(min_length=1, max_length=400)


class Place(Arguments):
    path: str = Field(max_length=400)
    line: int = Field(default=1, ge=1)


def tools(tool_context: ToolContext) -> dict[str, Tool]:
    return {
        "recall": Tool(
            "Search the project's memory, decisions, issues and comments.", Query, partial(_recall, tool_context)
        ),
        "read-file": Tool(
            "Read a file or folder of the memory or the repository.", Place, partial(_read_file, tool_context)
        ),
    }


def recalled(tool_context: ToolContext, query: str, limit: int = _HITS) -> list[tuple[Evidence, str]]:
    with closing(
        SearchIndex.open(tool_context.state.committed(), tool_context.settings.zone, tool_context.now)
    ) as search_index:
        found = search_index.search(query, limit, FROM_OUTSIDE)
    return [(_cited(tool_context, passage), _shown(passage)) for passage in found]


def _recall(tool_context: ToolContext, asked: Query) -> Result:
    found = recalled(tool_context, asked.query)
    text = "\n".join(f"[{source.label}] {text}" for source, text in found)
    return Result(text or "Nothing found.", [source for source, _ in found])


def _shown(passage: Passage) -> str:
    told = ", ".join(filter(None, [passage.speaker if passage.kind != "note" else "", passage.date]))
    return shorten(one_line(passage.text), 400) + f" ({told})" * bool(told)


def _cited(tool_context: ToolContext, passage: Passage) -> Evidence:
    if passage.kind in ("report", "signal") and (signal := tool_context.world.log.get(passage.id)):
        return tool_context.world.cite(signal)
    if passage.source.startswith("http"):
        return tool_context.source(
            f"decision of {passage.date}" if passage.kind == "decision" else passage.id, passage.source
        )
    file, _, line = passage.source.partition("#")[0].partition(":")
    label = passage.id if passage.id.startswith("fact-") else f"{file}:{line}" if line else file
    return tool_context.source(label, _page(tool_context.backends.state_page, file, line))


def _page(base: str, path: str, line: object = "") -> str:
    return base and f"{base}/{quote(path)}" + f"?plain=1#L{line}" * bool(line)


def _read_file(tool_context: ToolContext, asked: Place) -> Result:
    path = PurePosixPath(asked.path)
    if path.is_absolute() or ".." in path.parts or re.search(r"[\\\0]", asked.path) or is_secret_file(asked.path):
        raise Invalid("That file may not be read")
    name, checkout, backends = "/".join(path.parts), tool_context.backends.checkout, tool_context.backends
    tracked = [file for file in checkout.tracked() if not is_secret_file(file)] if checkout else []
    # The state's README is only the brief, and whoever asks for one means the project's.
    in_state = _STATE.fullmatch(name) and not (name == "README.md" and name in tracked)
    if in_state and tool_context.state.lazy_files:
        tool_context.state.prefetch(
            [file for file in tool_context.state.lazy_files.absent if f"{file}/".startswith(f"{name}/")]
        )
    if in_state and (file := _inside(tool_context.state.root, name)):
        if file.is_dir():
            return _listing(
                tool_context.source(name, _page(backends.state_page, name)),
                [entry.name + "/" * entry.is_dir() for entry in file.iterdir() if entry.name[0] != "."],
            )
        return _part(file, asked, tool_context.source(name, _page(backends.state_page, name)))
    if checkout and name in tracked and (file := _inside(checkout.folder, name)) and file.is_file():
        return _part(
            file, asked, tool_context.source(name, _page(backends.page and f"{backends.page}/blob/HEAD", name))
        )
    below = [file.removeprefix(f"{name}/") for file in tracked if not name or file.startswith(f"{name}/")]
    if not below:
        raise Invalid("There is no such file in the memory or among the repository's tracked files")
    folder = tool_context.source(name or "the top folder", _page(backends.page and f"{backends.page}/tree/HEAD", name))
    return _listing(folder, ["".join(file.partition("/")[:2]) for file in below])


def _inside(root: Path, name: str) -> Path | None:
    """A link is refused wherever it leads, and at any step of the path."""
    path = root.resolve() / name
    try:
        return path if path.resolve(strict=True) == path and (path.is_file() or path.is_dir()) else None
    except (OSError, RuntimeError):
        return None


def _listing(folder: Evidence, names: list[str]) -> Result:
    return Result("\n".join([f"[{folder.label}]", *sorted(set(names))]), [folder])


def _part(file: Path, asked: Place, source: Evidence) -> Result:
    if file.stat().st_size > _LARGEST_FILE or "\0" in (text := decode(file.read_bytes())):
        raise Invalid("That file is too large, or is not text")
    # Masked before it is cut, or a key could be read in halves.
    lines = redact(text).split("\n")[asked.line - 1 :]
    shown = "\n".join(lines)[: LONGEST_RESULT - 500]
    whole_lines = max(1, shown.count("\n"))
    more = f"\n(It goes on from line {asked.line + whole_lines}.)" * (len(shown) < len("\n".join(lines)))
    return Result(f"[{source.label}]\n{shown}{more}", [source])
