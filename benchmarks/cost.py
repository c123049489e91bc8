"""Model use over the busy period, with hourly runs and an endpoint that returns ordinary findings."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from benchmarks.bench import Bench, Row
from tests.fakes.deployment import records
from tests.fakes.model import ScriptedModel, completion, finding, persona_of

_CHARACTERS_A_TOKEN = 4
_EVIDENCE = re.compile(r"(?m)^\[([^\]]+)\] \([^)]*\) (?:.* \| )?(.{1,160})(?: |$)")


def ordinary(request: dict[str, Any]) -> Any:
    """One or two remarks on what it was shown. It is billed for the whole request, with its tools and its schema."""
    shown = _EVIDENCE.findall(request["messages"][1]["content"])
    chance = random.Random(str(shown))
    picked = chance.sample(shown, min(len(shown), 2))
    findings = [finding(text, label, importance=chance.choice([3, 4, 5, 5, 6, 7])) for label, text in picked]
    reply = {
        "judge": {"reason": "The evidence bears it out, and nobody has replied.", "verdict": "ask"},
        "meditation": {"operations": [{"op": "add", "text": text, "evidence": [label]} for label, text in picked[:1]]},
        "daydream": {
            "seeds": [{"topic": text[:60], "evidence": [label for label, _ in picked]} for _, text in picked[:1]]
        },
    }.get(persona_of(request), {"findings": findings[: chance.choice([1, 2])], "suggested_focus": "recent reports"})
    sent = "".join(message["content"] for message in request["messages"])
    sent += json.dumps([request.get("tools"), request.get("response_format")])
    return completion(reply, usage=(len(sent) // _CHARACTERS_A_TOKEN, len(json.dumps(reply)) // _CHARACTERS_A_TOKEN))


def measure(bench: Bench) -> Iterator[Row]:
    model = ScriptedModel()
    model.always(ordinary)
    estimate, (report, mind, _) = bench.period("--estimate").report, bench.period(**model.variables)
    model.stop()
    calls, tokens = Counter[Any](), Counter[Any]()
    for line in (line for path in mind.glob("memory/**/usage*.jsonl") for line in records(path.read_text())):
        day = datetime.fromtimestamp(line["ts"], UTC).date()
        calls[day], tokens[day] = calls[day] + 1, tokens[day] + line["input_tokens"] + line["output_tokens"]
    days = report["days"]
    mean = f"{calls.total() / days:.0f} calls and {tokens.total() / days:,.0f} tokens"
    yield Row("Model use a day", "", f"{mean}. The most: {max(calls.values())} and {max(tokens.values()):,}")
    likely = estimate["input_tokens"] + estimate["output_tokens"]
    yield Row("`replay --estimate` for that period", f"Spent: {tokens.total():,} tokens", f"{likely:,}")
