"""What a replay is likely to cost with a model, worked out from the history's traffic before anything is spent."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.agent.providers import dollars
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import Signal

# As `python -m benchmarks DATA cost` measures them, which also checks this estimate.
_CALLS_PER_BATCH = 3
_CALLS_PER_NIGHT = 2
_INPUT_TOKENS_PER_CALL = 1500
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


def estimate_cost(signals: list[Signal], run_times: list[datetime], settings: Settings, model: str) -> CostEstimate:
    """Returns the cost of the calls that the history would cause, as far as the budget allows them."""
    budget = settings.budget
    days = (run_times[-1] - run_times[0]).days + 1
    months = len({(at.year, at.month) for at in run_times})
    allowed_tokens = min(budget.daily_tokens * days, budget.monthly_tokens * months)
    calls = min(
        _calls_without_budget(signals, run_times, settings.tick.batch_every),
        budget.daily_calls * days,
        allowed_tokens // (_INPUT_TOKENS_PER_CALL + _OUTPUT_TOKENS_PER_CALL),
    )
    input_tokens = calls * _INPUT_TOKENS_PER_CALL
    output_tokens = calls * _OUTPUT_TOKENS_PER_CALL
    return CostEstimate(
        calls=calls,
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        dollars=dollars(model, input_tokens, output_tokens),
        most_tokens=allowed_tokens,
        model=model,
    )


def _calls_without_budget(signals: list[Signal], run_times: list[datetime], batch_every: timedelta) -> int:
    """Counts calls for each batch of the tick, and for each night, that has an issue or a comment to read."""
    start = run_times[0]
    end = run_times[-1]
    step = run_times[1] - start if len(run_times) > 1 else timedelta()
    batch_length = max(batch_every, step)
    post_times = [signal.at for signal in signals if signal.kind in ("issue", "comment") and start <= signal.at <= end]
    batches = {(at - start) // batch_length for at in post_times}
    nights = {at.date() for at in post_times}
    return _CALLS_PER_BATCH * len(batches) + _CALLS_PER_NIGHT * len(nights)
