"""`six6 usage`: what the models have cost, against the budget."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from six6_bot.agent.budget import day_and_month_starts, spent
from six6_bot.agent.ledger import MODEL_STATE, USAGE, Usage
from six6_bot.agent.providers import dollars
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store


def usage_report(store: Store, settings: Settings, now: datetime) -> dict[str, Any]:
    """Returns today's and this month's spending, as plain data that can be rendered or printed as JSON."""
    day_start, month_start = day_and_month_starts(now, settings)
    state = MODEL_STATE.load(store)
    reservations = [reservation for reservation in state.reservations.values() if reservation.at >= month_start]
    pauses = [(breaker.open_until, breaker.message) for breaker in state.breakers.values()]
    rows = _rows_by_persona(calls_this_month(store, settings, now), settings)
    return {
        "today": spent(store, day_start)._asdict(),
        "month": spent(store, month_start)._asdict(),
        "reserved_tokens": sum(reservation.tokens for reservation in reservations),
        "budget": settings.budget.model_dump(),
        "by_persona": rows,
        "total": _total_of(rows),
        "paused": [{"until": until.isoformat(), "why": why} for until, why in pauses if until and until > now],
    }


def calls_this_month(store: Store, settings: Settings, now: datetime) -> list[Usage]:
    """Returns the model calls since the calendar month began in the configured zone."""
    _, month_start = day_and_month_starts(now, settings)
    return [call for call in USAGE.load(store) if call.at >= month_start]


def _rows_by_persona(calls: list[Usage], settings: Settings) -> list[dict[str, Any]]:
    """Returns a row of totals for each pair of a model and a persona."""
    groups: dict[tuple[str, str], list[Usage]] = defaultdict(list)
    for call in calls:
        groups[call.model, call.persona or ""].append(call)
    return [_row(model, persona, its_calls, settings) for (model, persona), its_calls in sorted(groups.items())]


def _total_of(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Adds rows up. The cost is None if a model that used tokens has no price, since a part would pass for all."""
    total = {key: sum(row[key] for row in rows) for key in ("calls", "failed", "input_tokens", "output_tokens")}
    costs = [row["dollars"] for row in rows if row["input_tokens"] or row["output_tokens"]]
    return total | {"dollars": None if None in costs else float(sum(costs))}


def _row(model: str, persona: str, calls: list[Usage], settings: Settings) -> dict[str, Any]:
    input_tokens = sum(call.input_tokens for call in calls)
    output_tokens = sum(call.output_tokens for call in calls)
    return {
        "model": model,
        "persona": persona,
        "calls": len(calls),
        "failed": sum(bool(call.error) for call in calls),
        "input_tokens": input_tokens,
        "output_tokens": output_tokens,
        "dollars": dollars(model, input_tokens, output_tokens, settings.models.prices),
    }
