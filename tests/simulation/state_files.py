"""Reads the state's records from outside, even where a hand edit has damaged a file and no run has repaired it."""

import json
from contextlib import suppress


def intact_records(text):
    """Parses JSON Lines, and skips any line that is broken. That the state validates is a promise of its own."""
    records = []
    for line in text.removeprefix("\ufeff").split("\n"):
        with suppress(json.JSONDecodeError):
            records.append(json.loads(line))
    return records


def records_in(state, *patterns):
    """Returns the records of the files that match, in a clone of the state branch."""
    paths = [path for pattern in patterns for path in sorted(state.glob(pattern))]
    return [record for path in paths for record in intact_records(path.read_text())]
