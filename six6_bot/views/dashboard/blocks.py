"""Takes a fenced block apart into lines, so that the dashboard can colour a diff."""

from typing import Literal, NamedTuple

from six6_bot.text.inert import printable

LineKind = Literal["added", "removed", "heading", "plain"]


class BlockLine(NamedTuple):
    kind: LineKind
    text: str


def is_diff(block: str) -> bool:
    opening_fence = block.partition("\n")[0]
    return opening_fence.endswith("diff")


def block_lines(block: str) -> list[BlockLine]:
    """Returns the lines between a block's fences, exactly as they are, since a yes approves just these."""
    lines = printable(block).split("\n")[1:-1]
    if not is_diff(block):
        return [BlockLine("plain", line) for line in lines]
    return [BlockLine(_kind_in_a_diff(line), line) for line in lines]


def _kind_in_a_diff(line: str) -> LineKind:
    if line.startswith(("+++ b/", "--- a/", "--- /dev/null", "@@", "diff --git")):
        return "heading"
    if line.startswith("+"):
        return "added"
    return "removed" if line.startswith("-") else "plain"
