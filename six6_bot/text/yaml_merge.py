"""Carries the changes between two versions of a YAML file over to somebody's edited copy.

It compares values and edits lines. So the copy keeps its comments and its layout, and a line that its owner has
already added by hand is not added twice, as it would be by a merge of text.
"""

import re
import textwrap
from dataclasses import dataclass, field

import yaml

Place = tuple[str, ...]
"""The keys that lead to an entry. An item of a list is given by its name."""

_NAMING_KEYS = ("id", "uses", "name")


@dataclass(frozen=True)
class SkippedChange:
    """A change that was not carried over, because the owner has changed the same entry."""

    place: Place
    new_text: str
    """The entry in the new version. It is empty if that version has none."""


@dataclass(frozen=True)
class Merged:
    text: str
    skipped: list[SkippedChange]


def merge_yaml(old: str, new: str, edited: str) -> Merged:
    """Returns `edited`, a copy of `old`, with the changes from `old` to `new`. Each must be a valid YAML mapping."""
    merge = _Merge()
    merge.mappings((), _root(old), _root(new), _root(edited))
    edits_in_order = sorted(merge.edits, key=lambda edit: (edit.start, edit.end))
    text = edited
    for edit in reversed(edits_in_order):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return Merged(text, merge.skipped)


@dataclass(frozen=True)
class _Entry:
    """A key and its value, and where they stand in a file's text."""

    source: str
    key: yaml.Node
    node: yaml.Node

    @property
    def start(self) -> int:
        return int(self.key.start_mark.index)

    @property
    def column(self) -> int:
        return int(self.key.start_mark.column)

    @property
    def end(self) -> int:
        """Where its last line ends, before the line break. Comments and blank lines after that are not its own."""
        blank_or_comment = r"\n *(?:#.*)?(?=\n)"
        nested = rf"\n {{{self.column}}}(?: +[^\s#]|- ).*"
        match = re.match(rf".*(?:(?:{blank_or_comment})*+{nested})*+", self.source[self.start :])
        return self.start + (match.end() if match else 0)

    @property
    def starts_its_line(self) -> bool:
        """False for the first entry of an item in a list, which follows the dash."""
        return not self.source[self.start - self.column : self.start].strip()

    def text_at(self, column: int) -> str:
        """Returns its text for a key in this column. The first line is not indented."""
        flush = textwrap.dedent(" " * self.column + self.source[self.start : self.end])
        return textwrap.indent(flush, " " * column).lstrip()


_Mapping = dict[str, _Entry]


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    text: str


@dataclass
class _Merge:
    """Walks the three files together, and collects the edits to the owner's."""

    edits: list[_Edit] = field(default_factory=list)
    skipped: list[SkippedChange] = field(default_factory=list)

    def mappings(self, place: Place, old: _Mapping, new: _Mapping, edited: _Mapping) -> None:
        for key in new | old:
            old_value = _value(old.get(key))
            new_value = _value(new.get(key))
            edited_value = _value(edited.get(key))
            if new_value == old_value == edited_value:
                self._update_comments(old[key], new[key], edited[key])
            elif new_value in (old_value, edited_value):
                continue
            elif key not in old and key not in edited:
                self._add(key, new, edited)
            elif self._merges_inside((*place, key), old.get(key), new.get(key), edited.get(key)):
                continue
            elif edited_value == old_value and key in new:
                self._replace(edited[key], new[key])
            elif edited_value == old_value and edited[key].starts_its_line:
                self._remove(edited[key])
            else:
                self._skip((*place, key), new.get(key))

    def _update_comments(self, old: _Entry, new: _Entry, edited: _Entry) -> None:
        """Gives an entry whose value stays its new comments, unless the owner has touched it."""
        if edited.text_at(0) == old.text_at(0) != new.text_at(0):
            self._replace(edited, new)

    def _merges_inside(self, place: Place, old: _Entry | None, new: _Entry | None, edited: _Entry | None) -> bool:
        """Merges three values part by part, and says whether their form allowed that."""
        if old is None or new is None or edited is None:
            return False
        if edited.node.start_mark.index < edited.start:  # An alias, whose text stands elsewhere.
            return False
        if all(_is_block_mapping(entry.node) for entry in (old, new, edited)):
            self.mappings(place, *(_entries(entry.source, entry.node) for entry in (old, new, edited)))
            return True
        old_items = _items(old)
        new_items = _items(new)
        edited_items = _items(edited)
        if not old_items or old_items.keys() != new_items.keys() or not old_items.keys() <= edited_items.keys():
            return False
        for name in new_items:
            self.mappings((*place, name), old_items[name], new_items[name], edited_items[name])
        return True

    def _add(self, key: str, new: _Mapping, edited: _Mapping) -> None:
        """Adds an entry after the nearest one that comes before it in the new version, or else at the end."""
        keys = list(new)
        earlier = [edited[other] for other in keys[: keys.index(key)] if other in edited]
        neighbour = (earlier or list(edited.values()))[-1]
        text = "\n" + " " * neighbour.column + new[key].text_at(neighbour.column)
        self.edits.append(_Edit(neighbour.end, neighbour.end, text))

    def _replace(self, entry: _Entry, replacement: _Entry) -> None:
        self.edits.append(_Edit(entry.start, entry.end, replacement.text_at(entry.column)))

    def _remove(self, entry: _Entry) -> None:
        line_break_before = max(0, entry.start - entry.column - 1)
        self.edits.append(_Edit(line_break_before, entry.end, ""))

    def _skip(self, place: Place, new: _Entry | None) -> None:
        self.skipped.append(SkippedChange(place, new.text_at(0) if new else ""))


def _root(text: str) -> _Mapping:
    node = yaml.compose(text, Loader=yaml.SafeLoader)
    return _entries(text, node) if node else {}


def _entries(source: str, mapping: yaml.Node) -> _Mapping:
    return {str(key.value): _Entry(source, key, node) for key, node in mapping.value}


def _is_block_mapping(node: yaml.Node) -> bool:
    return isinstance(node, yaml.MappingNode) and not node.flow_style


def _items(entry: _Entry) -> dict[str, _Mapping]:
    """Returns a list's items by name, as far as they have one. A step keeps its name when its action's pin moves."""
    if not isinstance(entry.node, yaml.SequenceNode):
        return {}
    items: dict[str, _Mapping] = {}
    for node in filter(_is_block_mapping, entry.node.value):
        item = _entries(entry.source, node)
        if names := [str(item[key].node.value) for key in _NAMING_KEYS if key in item]:
            items.setdefault(names[0].partition("@")[0], item)
    return items


def _value(entry: _Entry | None) -> object:
    return _plain(entry.node) if entry else None


def _plain(node: yaml.Node) -> object:
    """Returns a node's value with every scalar as text, so that quoting makes no difference."""
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): _plain(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_plain(item) for item in node.value]
    return node.value
