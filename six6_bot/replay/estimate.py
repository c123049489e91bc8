"""What a replay is likely to cost with a model, worked out from the history's traffic before anything is spent."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.agent.budget import SHARES
from six6_bot.agent.providers import dollars
from six6_bot.modules.tick import BATCHES_TO_WAIT
from six6_bot.protocol.jobs import JOBS, THINKING_THREADS, Pace
from six6_bot.protocol.settings import Settings
from six6_bot.sources.registry import kind_of
from six6_bot.text.phrases import listing
from six6_bot.threads.event import News

_NEW_ISSUES_PER_ESCALATION = 100  # About what the busy project of the benchmarks gives.
# As `python -m benchmarks DATA cost` measures them, which also checks this estimate.
_INPUT_TOKENS_PER_CALL = 2330
_OUTPUT_TOKENS_PER_CALL = 90


@dataclass(frozen=True)
class CostEstimate:
    """What `--estimate --json` prints."""

    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    most_tokens: int
    """What the budget allows, however much the model thinks."""
    model: str


def estimate_cost(
    signals: list[News], run_times: list[datetime], settings: Settings, models: Mapping[str, str]
) -> CostEstimate:
    """Returns the cost of the calls that the history would cause, as far as the budget allows them.

    `models` has the model of each persona that has one. With none at all, the estimate is for one model that does
    everything.
    """
    budget = settings.budget
    days = (run_times[-1] - run_times[0]).days + 1
    months = len({(at.year, at.month) for at in run_times})
    share = SHARES["thinking"]
    allowed_tokens = int(share * min(budget.daily_tokens * days, budget.monthly_tokens * months))
    calls_by_model: Counter[str] = Counter()
    for persona, persona_calls in _calls_by_persona(signals, run_times, settings.tick.batch_every).items():
        if persona in models or not models:
            calls_by_model[models.get(persona, "")] += persona_calls
    calls = min(
        calls_by_model.total(),
        math.ceil(share * budget.daily_calls) * days,
        allowed_tokens // (_INPUT_TOKENS_PER_CALL + _OUTPUT_TOKENS_PER_CALL),
    )
    return CostEstimate(
        calls=calls,
        input_tokens=calls * _INPUT_TOKENS_PER_CALL,
        output_tokens=calls * _OUTPUT_TOKENS_PER_CALL,
        dollars=_price(calls_by_model, calls, settings),
        most_tokens=allowed_tokens,
        model=listing(sorted(calls_by_model)),
    )


def _calls_by_persona(signals: list[News], run_times: list[datetime], batch_every: timedelta) -> dict[str, int]:
    """Counts a call for each batch in which a thread has something to read, each night with news, and each question."""
    start = run_times[0]
    end = run_times[-1]
    step = run_times[1] - start if len(run_times) > 1 else timedelta()
    in_period = [signal for signal in signals if start <= signal.at <= end]
    nights = {signal.at.date() for signal in in_period if signal.kind in ("issue", "comment")}
    new_issues = [signal for signal in in_period if signal.kind == "issue"]

    def calls(persona: str, pace: Pace) -> int:
        if pace == "night":
            return len(nights)
        if pace == "question":
            return math.ceil(len(new_issues) / _NEW_ISSUES_PER_ESCALATION)
        batch_length = max(BATCHES_TO_WAIT.get(persona, 1) * batch_every, step)
        read = [signal for signal in in_period if _is_read_by(persona, signal)]
        return len({(signal.at - start) // batch_length for signal in read})

    return {persona: calls(persona, pace) for job in JOBS for persona, pace in job.personas.items()}


def _is_read_by(persona: str, news: News) -> bool:
    """A thinking thread reads the kinds that name it. Any other persona with batches reads exchanges."""
    if persona in THINKING_THREADS:
        return persona in kind_of(news).seen_by
    return news.kind in ("comment", "review")


def _price(calls_by_model: Counter[str], allowed_calls: int, settings: Settings) -> float | None:
    """Returns the dollars for the allowed calls, shared out among the models, or None if a price is unknown."""
    total = 0.0
    for model, calls in calls_by_model.items():
        price_of_a_call = dollars(model, _INPUT_TOKENS_PER_CALL, _OUTPUT_TOKENS_PER_CALL, settings.models.prices)
        if price_of_a_call is None:
            return None
        total += price_of_a_call * calls
    return total * allowed_calls / max(1, calls_by_model.total())
