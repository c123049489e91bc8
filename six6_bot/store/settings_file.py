"""Reads `.github/six6.yml`, and says where and why it is wrong."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError

from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.settings import Settings
from six6_bot.store.config_files import check_yaml_size, read_config

SETTINGS_FILE = ".github/six6.yml"
Place = tuple[str | int, ...]


def nearest(word: str, choices: Iterable[str]) -> str:
    from rapidfuzz import fuzz  # Only a mistake needs it.

    return max(choices, key=lambda choice: fuzz.ratio(word.lower(), choice))


def load_settings(checkout: Path) -> Settings:
    path = checkout / SETTINGS_FILE
    if not path.exists() and path.with_suffix(".yaml").exists():
        path = path.with_suffix(".yaml")
    if not path.exists():
        return Settings()
    name = path.relative_to(checkout).as_posix()
    return parse_settings(read_config(path, name), name)


def parse_settings(text: str, name: str = SETTINGS_FILE) -> Settings:
    reader = _Reader(name)
    try:
        check_yaml_size(text, name)
        node = yaml.compose(text, Loader=yaml.SafeLoader)
        return Settings.model_validate({} if node is None else reader.value(node, ()) or {})
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise UsageError(
            f"{name}:{mark.line + 1 if mark else 1}: this is not valid YAML: {getattr(error, 'problem', error)}",
            "Indent with spaces, and put quotes around a value that starts with * or @ or holds a colon.",
        ) from None
    except ValidationError as error:
        raise UsageError("\n".join(reader.explain(item) for item in error.errors())) from None


class _Reader:
    """Leaves every scalar as text for pydantic to type, since YAML would read `NO` as false and `12:30` as 750."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lines: dict[Place, int] = {(): 1}

    def value(self, node: yaml.Node, place: Place) -> object:
        self._lines.setdefault(place, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, object]:
        found: dict[str, object] = {}
        for key_node, value_node in node.value:
            key, line = str(key_node.value).lower(), key_node.start_mark.line + 1
            if key in found:
                raise UsageError(f"{self._name}:{line}: `{key}` is set twice", "Keep one of them.")
            self._lines[(*place, key)] = line
            found[key] = self.value(value_node, (*place, key))
        known = set(setting_names())
        # A known key with no value takes its default; an unknown one must still be reported.
        return {key: value for key, value in found.items() if value is not None or _dotted((*place, key)) not in known}

    def explain(self, error: Any) -> str:
        place: Place = error["loc"]
        line = next(self._lines[place[:end]] for end in range(len(place), -1, -1) if place[:end] in self._lines)
        key = _dotted(place)
        if error["type"] == "extra_forbidden":
            cause = f"unknown setting `{key}`. Did you mean `{_suggestion(key)}`?"
        elif error["type"] == "model_type":
            cause = f"`{key or 'the file'}` should hold `name: value` lines"
        else:
            cause = f"`{key}`: {error['msg'].removeprefix('Value error, ')}"
        return f"{self._name}:{line}: {cause}"


def setting_names(section: type[BaseModel] = Settings, prefix: str = "") -> Iterator[str]:
    for name, field in section.model_fields.items():
        yield prefix + name
        for kind in (field.annotation, *get_args(field.annotation)):
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from setting_names(kind, f"{prefix}{name}.")


def _suggestion(key: str) -> str:
    """The same name in another section, or else the nearest name."""
    names = list(setting_names())
    misplaced = [name for name in names if name.rpartition(".")[2] == key.rpartition(".")[2]]
    return nearest(key, misplaced or names)


def _dotted(place: Place) -> str:
    return ".".join(step for step in place if isinstance(step, str))
