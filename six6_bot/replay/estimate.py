"""What a replay is likely to cost with a model, worked out from the history's traffic before anything is spent."""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.agent.providers import dollars
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import Signal

# As `python -m benchmarks DATA cost` measures them, which also checks this estimate.
_THREADS_A_BATCH, _CALLS_A_NIGHT = 3, 2
_TOKENS_IN, _TOKENS_OUT = 1500, 90


@dataclass(frozen=True)
class Cost:
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    most_tokens: int
    """What the budget allows, however much the model thinks."""
    model: str


def likely_cost(signals: list[Signal], times: list[datetime], settings: Settings, model: str) -> Cost:
    start, budget = times[0], settings.budget
    pace = max(settings.tick.batch_every, times[:2][-1] - start)
    talk = [signal.at for signal in signals if signal.kind in ("issue", "comment") and start <= signal.at <= times[-1]]
    batches, nights = len({(at - start) // pace for at in talk}), len({at.date() for at in talk})
    days, months = (times[-1] - start).days + 1, len({(at.year, at.month) for at in times})
    most = min(budget.daily_tokens * days, budget.monthly_tokens * months)
    wanted = _THREADS_A_BATCH * batches + _CALLS_A_NIGHT * nights
    calls = min(wanted, budget.daily_calls * days, most // (_TOKENS_IN + _TOKENS_OUT))
    tokens = calls * _TOKENS_IN, calls * _TOKENS_OUT
    return Cost(calls, *tokens, dollars(model, *tokens), most, model)
