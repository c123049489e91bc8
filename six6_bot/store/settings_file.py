"""Reads `.github/six6.yml`, and says where and why it is wrong."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.settings import Settings
from six6_bot.store.config_files import check_yaml_size, read_config
from six6_bot.text.phrases import listing
from six6_bot.text.spelling import nearest

SETTINGS_FILE = ".github/six6.yml"
KeyPath = tuple[str | int, ...]
"""The keys and list indexes that lead to a value."""


def load_settings(checkout: Path, rule_names: Collection[str] = (), built_in: Collection[str] = ()) -> Settings:
    """Returns a checkout's settings, or the defaults if it has none."""
    path = checkout / SETTINGS_FILE
    if not path.exists():
        path = path.with_suffix(".yaml")
    if not path.exists():
        return Settings()
    file_name = path.relative_to(checkout).as_posix()
    return parse_settings(read_config(path, file_name), file_name, rule_names, built_in)


def parse_settings(
    text: str, file_name: str = SETTINGS_FILE, rule_names: Collection[str] = (), built_in: Collection[str] = ()
) -> Settings:
    """Returns the settings in a YAML text. Raises `UsageError` with the line and cause of each mistake.

    `rule_names` may stand in `rules.disabled`, and no rule of one's own may have a name that is `built_in`.
    The rules are a layer above, so the caller passes their names. If it passes none, that check is skipped.
    """
    context = {"rule_names": rule_names, "names_in_use": dict.fromkeys(built_in, "a built-in rule")}
    reader = _YamlReader(file_name)
    try:
        check_yaml_size(text, file_name)
        root = yaml.compose(text, Loader=yaml.SafeLoader)
        values = reader.value(root, ()) if root is not None else None
        return Settings.model_validate(values or {}, context=context)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        raise UsageError(
            f"{file_name}:{line}: this is not valid YAML: {getattr(error, 'problem', error)}",
            "Indent with spaces, and put quotes around a value that starts with *, @ or { or holds a colon.",
        ) from None
    except ValidationError as error:
        raise UsageError("\n".join(reader.explain(mistake) for mistake in error.errors())) from None


def setting_names(section: type[BaseModel] = Settings, prefix: str = "") -> Iterator[str]:
    """Yields the dotted name of every section and setting."""
    for name, field in section.model_fields.items():
        yield prefix + name
        for field_type in (field.annotation, *get_args(field.annotation)):
            if isinstance(field_type, type) and issubclass(field_type, BaseModel):
                yield from setting_names(field_type, f"{prefix}{name}.")


class _YamlReader:
    """Turns YAML nodes into plain values, and remembers the line of each.

    It leaves every scalar as text for pydantic to convert, since YAML would read `NO` as false and `12:30` as 750.
    """

    def __init__(self, file_name: str) -> None:
        self._file_name = file_name
        self._lines: dict[KeyPath, int] = {(): 1}
        self._known_names = set(setting_names())

    def value(self, node: yaml.Node, path: KeyPath) -> object:
        self._lines.setdefault(path, node.start_mark.line + 1)
        if path[-1:] == ("extra_body",):  # This setting goes to a model's provider, and pydantic knows no types for it.
            return _as_json(node)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(child, (*path, index)) for index, child in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, path)
        return None if node.tag.endswith(":null") else node.value

    def explain(self, mistake: ErrorDetails) -> str:
        """Returns one of pydantic's errors as "file:line: cause"."""
        name = _dotted(mistake["loc"])
        if mistake["type"] == "extra_forbidden":
            cause = f"unknown setting `{name}`. Did you mean `{_suggestion(name)}`?"
            if any(isinstance(step, int) for step in mistake["loc"]):
                cause += f" The keys here are {listing(_last_part(other) for other in _neighbours(name))}"
        elif mistake["type"] == "missing":
            section, _, key = name.rpartition(".")
            cause = f"`{section}` lacks `{key}`. Add it"
        elif mistake["type"] == "list_type":
            cause = f"`{name}` should be a list. Start each entry with `- `"
        elif mistake["type"] == "string_type" and isinstance(mistake["input"], dict):
            cause = f"`{name}` should be a text. Put quotes around one that starts with {{ or holds a colon"
        elif mistake["type"] == "model_type":
            cause = f"`{name or 'the file'}` should hold `name: value` lines"
            if keys := [_last_part(other) for other in _neighbours(f"{name}.")]:
                cause += f", with names such as {listing(keys[:3], 'or')}"
        elif mistake["type"] == "bool_parsing":
            cause = f"`{name}` should be true or false"
        elif mistake["type"] == "string_type" and isinstance(mistake["input"], list):
            cause = f"`{name}` takes one text and no list. Put quotes around one that starts with ["
        else:
            cause = f"`{name}`: {mistake['msg'].removeprefix('Value error, ')}"
        return f"{self._file_name}:{self._line_of(mistake['loc'])}: {cause}"

    def _mapping(self, node: yaml.MappingNode, path: KeyPath) -> dict[str, object]:
        values: dict[str, object] = {}
        keys = set()
        for key_node, value_node in node.value:
            key = str(key_node.value).lower()
            line = key_node.start_mark.line + 1
            if key in keys:
                raise UsageError(f"{self._file_name}:{line}: `{key}` is set twice", "Keep one of them.")
            keys.add(key)
            key_path = (*path, key)
            self._lines[key_path] = line
            value = self.value(value_node, key_path)
            # A known key with no value takes its default. An unknown one must still be reported.
            if value is not None or _dotted(key_path) not in self._known_names:
                values[key] = value
        return values

    def _line_of(self, path: KeyPath) -> int:
        """Returns the line of a value, or of the nearest value around it that stands in the file."""
        while path not in self._lines:
            path = path[:-1]
        return self._lines[path]


def _as_json(node: yaml.Node) -> object:
    """Returns a value that is passed on to a provider. Its keys keep their case, and its scalars get JSON's types."""
    if isinstance(node, yaml.SequenceNode):
        return [_as_json(child) for child in node.value]
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): _as_json(child) for key, child in node.value}
    if node.tag.endswith(":null"):
        return None
    if node.tag.endswith((":bool", ":int", ":float")):
        with suppress(ValueError):  # JSON has no `off` and no `12:30`, so they stay text.
            return json.loads(node.value.lower())
    return node.value


def _suggestion(unknown_name: str) -> str:
    """Returns the setting that was probably meant.

    That is a neighbour which differs only in its ending, one with the same last part elsewhere, or the nearest.
    """
    names = list(setting_names())
    neighbours = _neighbours(unknown_name)
    other_endings = [name for name in neighbours if name.removesuffix("s") == unknown_name.removesuffix("s")]
    misplaced = [name for name in names if _last_part(name) == _last_part(unknown_name)]
    return nearest(unknown_name, other_endings or misplaced or names)


def _neighbours(name: str) -> list[str]:
    """Returns the settings in the same section."""
    section = name.rpartition(".")[0]
    return [other for other in setting_names() if other.rpartition(".")[0] == section]


def _last_part(name: str) -> str:
    return name.rpartition(".")[2]


def _dotted(path: KeyPath) -> str:
    return ".".join(step for step in path if isinstance(step, str))
