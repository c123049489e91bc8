"""Model use over the busy period, with hourly runs and an endpoint that returns ordinary findings."""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Any

from benchmarks.bench import Bench, Row
from tests.fakes.deployment import records
from tests.fakes.model import ScriptedModel, completion, finding, persona_of

_CHARACTERS_A_TOKEN = 4
_EVIDENCE = re.compile(r"(?m)^\[([^\]]+)\] \([^)]*\) (.{1,160})(?: |$)")
_EDITORS_LINE = re.compile(r"(?m)^\[(#\d+)\]")


def ordinary_reply(request: dict[str, Any]) -> Any:
    """Returns a reply with one or two remarks on the evidence in a request.

    It is billed for the whole request, with its tools and its schema.
    """
    answer = _answer(request)
    sent = "".join(message["content"] for message in request["messages"])
    sent += json.dumps([request.get("tools"), request.get("response_format")])
    input_tokens = len(sent) // _CHARACTERS_A_TOKEN
    output_tokens = len(json.dumps(answer)) // _CHARACTERS_A_TOKEN
    return completion(answer, usage=(input_tokens, output_tokens))


def _answer(request: dict[str, Any]) -> dict[str, Any]:
    """Returns what the request's persona answers. The same evidence always gets the same answer."""
    persona = persona_of(request)
    if persona == "judge":
        return {"reason": "The evidence bears it out, and nobody has replied.", "verdict": "ask"}
    if persona == "matcher":
        return {"matches": []}
    if persona == "editor":
        labels = _EDITORS_LINE.findall(request["messages"][1]["content"])
        said = {"owes": "maintainers", "sentence": "A maintainer must read the last comment, and reply."}
        return {"threads": [{"thread": label, **said} for label in labels]}
    if persona == "archivist":
        return {"closes": []}
    evidence = _EVIDENCE.findall(request["messages"][1]["content"])
    rng = random.Random(str(evidence))
    picked = rng.sample(evidence, min(len(evidence), 2))
    if persona == "meditation":
        return {"operations": [{"op": "add", "text": text, "evidence": [label]} for label, text in picked[:1]]}
    if persona == "daydream":
        labels = [label for label, _ in picked]
        return {"seeds": [{"topic": text[:60], "evidence": labels} for _, text in picked[:1]]}
    findings = [finding(text, label, importance=rng.choice([3, 4, 5, 5, 6, 7])) for label, text in picked]
    count = rng.choice([1, 2])
    return {"findings": findings[:count], "suggested_focus": "recent reports"}


def measure(bench: Bench) -> Iterator[Row]:
    """Yields the model use a day, and how near `replay --estimate` comes to it."""
    model = ScriptedModel()
    model.always(ordinary_reply)
    estimate = bench.period("--estimate").report
    replayed = bench.period(**model.variables)
    model.stop()

    calls: Counter[date] = Counter()
    tokens: Counter[date] = Counter()
    input_tokens: Counter[date] = Counter()
    for path in replayed.mind.glob("memory/**/usage*.jsonl"):
        for usage in records(path.read_text()):
            day = datetime.fromtimestamp(usage["ts"], UTC).date()
            calls[day] += 1
            tokens[day] += usage["input_tokens"] + usage["output_tokens"]
            input_tokens[day] += usage["input_tokens"]
    days = replayed.report["days"]
    mean = f"{calls.total() / days:.0f} calls and {input_tokens.total() / days:,.0f} input tokens"
    yield Row("Model use a day", "", f"{mean}. The most: {max(calls.values())} and {max(input_tokens.values()):,}")
    estimated = estimate["input_tokens"] + estimate["output_tokens"]
    yield Row("`replay --estimate` for that period", f"Spent: {tokens.total():,} tokens", f"{estimated:,}")
