"""`six6 usage`: what the models have cost, against the budget."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from six6_bot.agent.budget import day_and_month, spent
from six6_bot.agent.providers import dollars
from six6_bot.protocol.ledger import Usage
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import MODEL_STATE, USAGE


def usage_report(store: Store, settings: Settings, now: datetime) -> dict[str, Any]:
    day, month = day_and_month(now, settings)
    groups: dict[tuple[str, str], list[Usage]] = defaultdict(list)
    for line in USAGE.load(store):
        if line.at >= month:
            groups[line.model, line.persona or ""].append(line)
    rows = []
    for (model, persona), lines in sorted(groups.items()):
        tokens_in, tokens_out = sum(line.input_tokens for line in lines), sum(line.output_tokens for line in lines)
        rows.append(
            {
                "model": model,
                "persona": persona,
                "calls": len(lines),
                "failed": sum(bool(line.error) for line in lines),
                "input_tokens": tokens_in,
                "output_tokens": tokens_out,
                "dollars": dollars(model, tokens_in, tokens_out),
            }
        )
    state = MODEL_STATE.load(store)
    return {
        "today": spent(store, day).model_dump(include={"calls", "tokens"}),
        "month": spent(store, month).model_dump(include={"calls", "tokens"}),
        "reserved_tokens": sum(item.tokens for item in state.reservations.values() if item.at >= month),
        "budget": settings.budget.model_dump(),
        "by_persona": rows,
        "paused": [
            {"until": breaker.open_until.isoformat(), "why": breaker.message}
            for breaker in state.breakers.values()
            if breaker.open_until and breaker.open_until > now
        ],
    }
