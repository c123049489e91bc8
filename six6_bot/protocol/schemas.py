"""Generates the JSON Schemas in `protocol/`. Run it with `make schemas`."""

import json
import sys
from pathlib import Path

from pydantic import BaseModel

from six6_bot.protocol.base import Format
from six6_bot.protocol.boilerplate import Boilerplates
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.edits import Edits
from six6_bot.protocol.feedback import Feedback
from six6_bot.protocol.findings import Findings
from six6_bot.protocol.front import Front, Showing
from six6_bot.protocol.health import Health
from six6_bot.protocol.inbox import DeadLetter, Task
from six6_bot.protocol.ledger import ModelState, Usage
from six6_bot.protocol.memory import Dreaming, Fact, Meditation
from six6_bot.protocol.outbox import Write
from six6_bot.protocol.reminders import Reminders
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import Cursors, Positions, Signal
from six6_bot.protocol.status import StatusIssue
from six6_bot.protocol.subconscious import Change, Subconscious

RECORDS: dict[str, type[BaseModel]] = {
    "boilerplate": Boilerplates,
    "change": Change,
    "cursors": Cursors,
    "daydream": Dreaming,
    "dead-letter": DeadLetter,
    "decision": Decision,
    "edits": Edits,
    "fact": Fact,
    "feedback": Feedback,
    "findings": Findings,
    "format": Format,
    "front": Front,
    "health": Health,
    "inbox": Task,
    "meditation": Meditation,
    "models": ModelState,
    "outbox": Write,
    "positions": Positions,
    "reminders": Reminders,
    "seed": Seed,
    "settings": Settings,
    "showing": Showing,
    "signal": Signal,
    "status": StatusIssue,
    "subconscious": Subconscious,
    "usage": Usage,
}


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
