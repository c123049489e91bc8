"""Finds and reads the files that configure the bot, and refuses one that is too large before it costs anything."""

import re
from pathlib import Path

import yaml

from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.limits import CONFIG_BYTES, YAML_DEPTH, YAML_VALUES
from six6_bot.store.encoding import NotUnicode, decode

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_PACKAGE = Path(__file__).parent.parent


def read_config(path: Path, name: object) -> str:
    """Returns a file's text, or raises a UsageError that calls the file `name` and gives the line at fault."""
    with path.open("rb") as file:
        data = file.read(CONFIG_BYTES + 1)
    if len(data) > CONFIG_BYTES:
        raise UsageError(f"{name}:1: the file is larger than {CONFIG_BYTES // 1_000_000} MB", "Shorten it.")
    try:
        text = decode(data, name)
    except NotUnicode as error:
        raise UsageError(error.message, error.remedy) from None
    if match := _CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, match.start()) + 1
        raise UsageError(f"{name}:{line}: this holds the control character U+{ord(match[0]):04X}", "Delete it.")
    # Text that was pasted from a web page has no-break spaces, which YAML does not take for spaces.
    return text.replace("\xa0", " ")


def check_yaml_size(text: str, name: object) -> None:
    """Raises a UsageError if the YAML is nested too deeply or has too many values, and YAMLError if it is broken.

    It counts as it parses, so that aliases of aliases are never expanded.
    """
    values = 0
    open_collections: list[tuple[str, int]] = []
    values_by_anchor: dict[str, int] = {}
    for event in yaml.parse(text, Loader=yaml.SafeLoader):
        if isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before = open_collections.pop()
            values_by_anchor[anchor] = values - values_before
            continue
        if isinstance(event, yaml.CollectionStartEvent):
            anchor = event.anchor or ""
            open_collections.append((anchor, values))
            # An alias of a collection inside that collection would expand without end.
            values_by_anchor[anchor] = YAML_VALUES
        if isinstance(event, yaml.AliasEvent):
            values += values_by_anchor.get(event.anchor or "", 1)
        else:
            values += 1
        line = event.start_mark.line + 1 if event.start_mark else 1
        if len(open_collections) > YAML_DEPTH:
            cause = f"this is nested too deeply, past {YAML_DEPTH} levels"
            raise UsageError(f"{name}:{line}: {cause}", "Write the values out.")
        if values > YAML_VALUES:
            raise UsageError(f"{name}:{line}: more than {YAML_VALUES:,} values", "Remove the YAML aliases.")


def bundled(folder: str) -> Path:
    """Returns where a shipped folder such as `prompts` is: in the package in a wheel, and beside it in a clone."""
    in_wheel = _PACKAGE / "bundled" / folder
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / folder
