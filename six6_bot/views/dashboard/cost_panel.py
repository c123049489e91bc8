"""The dashboard's panel on what the models have cost. Its chart and its table cover the same days."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from six6_bot.agent.ledger import MODEL_STATE, USAGE, Breaker, Usage
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.views.dashboard.charts import BarChart, bar_chart
from six6_bot.views.usage import rows_by_persona, total_of, usage_report

_DAYS = 30


@dataclass(frozen=True)
class CostPanel:
    """`rows` and `total` are as in `six6 usage`, and `report` is its report on today and this month."""

    chart: BarChart
    rows: list[dict[str, Any]]
    total: dict[str, Any]
    report: dict[str, Any]
    last_failure: Usage | None
    resting: list[Breaker]
    """The models that are not called for now, because they kept failing."""

    @property
    def unpriced(self) -> list[str]:
        """The models that have used tokens and have no price."""
        used = [row for row in self.rows if row["input_tokens"] or row["output_tokens"]]
        return sorted({row["model"] for row in used if row["dollars"] is None})


def cost_panel(store: Store, settings: Settings, now: datetime) -> CostPanel:
    """Returns the calls of the last 30 days, and how today and this month stand against the budget."""
    today = now.astimezone(settings.zone).date()
    calls_by_day: dict[date, list[Usage]] = {today - timedelta(days=days_ago): [] for days_ago in range(_DAYS)}
    archives = [USAGE.archive(month) for month in {f"{day:%Y-%m}" for day in calls_by_day}]
    for ledger in [*archives, USAGE]:
        for call in ledger.view(store):
            day = call.at.astimezone(settings.zone).date()
            if day in calls_by_day:
                calls_by_day[day].append(call)
    calls = sorted((call for its_calls in calls_by_day.values() for call in its_calls), key=lambda call: call.at)
    rows = rows_by_persona(calls, settings)
    breakers = MODEL_STATE.view(store).breakers.values()
    return CostPanel(
        chart=bar_chart({day: _tokens(its_calls) for day, its_calls in calls_by_day.items()}),
        rows=rows,
        total=total_of(rows),
        report=usage_report(store, settings, now),
        last_failure=next((call for call in reversed(calls) if call.error), None),
        resting=[breaker for breaker in breakers if breaker.open_until and breaker.open_until > now],
    )


def _tokens(calls: list[Usage]) -> dict[str, int]:
    return {"input": sum(call.input_tokens for call in calls), "output": sum(call.output_tokens for call in calls)}
