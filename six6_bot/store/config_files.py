"""Reads the files that a person configures the bot with, and refuses one that is too large before it costs anything."""

import re
from pathlib import Path

import yaml

from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.limits import CONFIG_BYTES, YAML_DEPTH, YAML_VALUES
from six6_bot.store.disk import decode


def read_config(path: Path, name: object) -> str:
    with path.open("rb") as file:
        data = file.read(CONFIG_BYTES + 1)
    if len(data) > CONFIG_BYTES:
        raise UsageError(f"{name}:1: the file is larger than {CONFIG_BYTES // 1_000_000} MB", "Shorten it.")
    text = decode(data)
    if stray := re.search("[\udc80-\udcff]", text):
        line = text.count("\n", 0, stray.start()) + 1
        raise UsageError(f"{name}:{line}: this is not UTF-8", "Save the file as UTF-8.")
    if stray := re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]", text):
        line = text.count("\n", 0, stray.start()) + 1
        raise UsageError(f"{name}:{line}: this holds the control character U+{ord(stray[0]):04X}", "Delete it.")
    # Text that was pasted from a web page has no-break spaces, which YAML does not take for spaces.
    return text.replace("\xa0", " ")


def check_yaml_size(text: str, name: object) -> None:
    """Counts as it parses, so that aliases of aliases are never expanded. Broken YAML raises YAMLError."""
    total, open_nodes = 0, []
    sizes: dict[str, int] = {}
    for event in yaml.parse(text, Loader=yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, total))
            # Until it ends, an alias of it is an alias of itself.
            sizes[event.anchor or ""] = YAML_VALUES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_nodes.pop()
            sizes[anchor or ""] = total - before
            continue
        total += sizes.get(event.anchor or "", 1) if isinstance(event, yaml.AliasEvent) else 1
        place = f"{name}:{event.start_mark.line + 1 if event.start_mark else 1}"
        if len(open_nodes) > YAML_DEPTH:
            raise UsageError(f"{place}: this is nested too deeply, past {YAML_DEPTH} levels", "Write the values out.")
        if total > YAML_VALUES:
            raise UsageError(f"{place}: more than {YAML_VALUES:,} values", "Remove the YAML aliases.")
