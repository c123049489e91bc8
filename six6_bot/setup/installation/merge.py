"""Carries the changes between two versions of a workflow over to its owner's edited copy, with `git merge-file`."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from six6_bot.protocol.errors import Six6Error, UsageError
from six6_bot.store.branch.git import Git, error_message

_SPACER = "\x1f\n"
"""Goes after each line, or git would take changes to two neighbouring lines for a conflict. No workflow holds it."""
_LINES = r"(?:(?![<|=>]{7}).*\n)*+"
_CONFLICT = re.compile(rf"(?m)^<{{7}} .*\n(?P<owners>{_LINES})\|{{7}} .*\n{_LINES}={{7}}\n(?P<new>{_LINES})>{{7}} .*\n")


@dataclass(frozen=True)
class Conflict:
    """Lines that both the owner and this version have changed. The owner's stay. Either text may be empty."""

    owners: str
    new: str


def merge_workflow(git: Git, name: str, *, old: str, new: str, edited: str) -> tuple[str, list[Conflict]]:
    """Returns `edited`, a copy of `old`, with the changes from `old` to `new`, and those that were left out.

    Raises UsageError if the result would not be a valid file.
    """
    with tempfile.TemporaryDirectory() as folder:
        paths = []
        for index, text in enumerate((edited, old, new)):
            path = Path(folder, str(index))
            path.write_bytes("".join(f"{line}\n{_SPACER}" for line in text.removesuffix("\n").split("\n")).encode())
            paths.append(str(path))
        result = git.attempt("merge-file", "--stdout", "--diff3", *paths)
    if not result.stdout:  # The exit status is the number of conflicts.
        raise Six6Error(f"git merge-file failed: {error_message(result)}")
    marked = result.stdout.decode().replace(_SPACER, "")
    conflicts = [Conflict(match["owners"], match["new"]) for match in _CONFLICT.finditer(marked)]
    merged = _without_doubled_keys(_CONFLICT.sub(r"\g<owners>", marked), edited, name)
    return merged, [conflict for conflict in conflicts if conflict.owners != conflict.new]


def _without_doubled_keys(merged: str, edited: str, name: str) -> str:
    """Leaves out each new line whose key the owner has added elsewhere, since GitHub refuses a doubled key."""
    remedy = "Keep a copy, delete it, run `six6 install` again, and make your changes in the new file."
    refusal = UsageError(f"Your changes to {name} cannot be merged with this version's", remedy)
    try:
        root = yaml.compose(merged, Loader=yaml.SafeLoader)
    except yaml.YAMLError:
        raise refusal from None
    lines = merged.split("\n")
    left_out = set()
    for values in _values_of_doubled_keys(root):
        new_value = min(values, key=lambda value: lines[value.start_mark.line] in edited.split("\n"))
        if not isinstance(new_value, yaml.ScalarNode) or new_value.start_mark.line != new_value.end_mark.line:
            raise refusal
        left_out.add(new_value.start_mark.line)
    return "\n".join(line for index, line in enumerate(lines) if index not in left_out)


def _values_of_doubled_keys(node: yaml.Node | None) -> Iterator[list[yaml.Node]]:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _values_of_doubled_keys(item)
    elif isinstance(node, yaml.MappingNode):
        values_by_key = defaultdict(list)
        for key, value in node.value:
            values_by_key[str(key.value)].append(value)
            yield from _values_of_doubled_keys(value)
        yield from (values for values in values_by_key.values() if len(values) > 1)
