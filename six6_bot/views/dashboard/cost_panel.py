"""The dashboard's panel on what the models have cost. It covers the calendar month, as `six6 usage` does."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from six6_bot.agent.ledger import MODEL_STATE, Breaker, Usage
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.views.dashboard.charts import BarChart, bar_chart
from six6_bot.views.usage import calls_this_month, usage_report


@dataclass(frozen=True)
class CostPanel:
    """`report` is that of `six6 usage`."""

    report: dict[str, Any]
    chart: BarChart
    last_failure: Usage | None
    resting: list[Breaker]
    """The models that are not called for now, because they kept failing."""

    @property
    def unpriced(self) -> list[str]:
        """The models that have used tokens and have no price."""
        used = [row for row in self.report["by_persona"] if row["input_tokens"] or row["output_tokens"]]
        return sorted({row["model"] for row in used if row["dollars"] is None})


def cost_panel(store: Store, settings: Settings, now: datetime) -> CostPanel:
    """Returns this month's calls, and how today and this month stand against the budget."""
    today = now.astimezone(settings.zone).date()
    calls = calls_this_month(store, settings, now)
    tokens_by_day = {today.replace(day=day): {"input": 0, "output": 0} for day in range(1, today.day + 1)}
    for call in calls:
        if tokens := tokens_by_day.get(call.at.astimezone(settings.zone).date()):
            tokens["input"] += call.input_tokens
            tokens["output"] += call.output_tokens
    breakers = MODEL_STATE.view(store).breakers.values()
    return CostPanel(
        report=usage_report(store, settings, now),
        chart=bar_chart(tokens_by_day),
        last_failure=next((call for call in reversed(calls) if call.error), None),
        resting=[breaker for breaker in breakers if breaker.open_until and breaker.open_until > now],
    )
