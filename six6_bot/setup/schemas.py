"""Generates the JSON Schemas in `protocol/`. Run it with `make schemas`."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel

from six6_bot.protocol.inbox import DeadLetter
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.subconscious import Change
from six6_bot.runtime.state_files import BY_SCHEMA

RECORDS: dict[str, type[BaseModel]] = {name: file.record for name, file in BY_SCHEMA.items()}
RECORDS |= {"change": Change, "dead-letter": DeadLetter, "settings": Settings}


def schemas() -> dict[str, str]:
    """Returns the text of each schema, by its file name."""
    texts = {}
    for name, record in RECORDS.items():
        schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **record.model_json_schema()}
        texts[f"{name}.schema.json"] = json.dumps(schema, indent=1) + "\n"
    return texts


if __name__ == "__main__":
    for file, text in schemas().items():
        (Path(sys.argv[1]) / file).write_text(text, encoding="utf-8")
