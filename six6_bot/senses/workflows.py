"""Whether the bot's own workflows still start. There is no keepalive: it says so, and how to start them again."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from six6_bot.protocol.errors import Notice
from six6_bot.protocol.forge import Run, Workflow
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import day, listing

WORKFLOWS = "workflows"
_LONGEST_GAP = timedelta(hours=24)
_OPTIONAL = ("six6 fleet", "six6 pages")
_ENABLE = "Open each under the Actions tab, and press Enable workflow."


def is_ours(name: str) -> bool:
    return name.lower().startswith("six6") and name.lower() not in _OPTIONAL


def gaps(runs: list[Run], now: datetime) -> Iterator[Notice]:
    """Cron runs are often late or dropped, so only a whole day without one counts."""
    own = [run for run in runs if is_ours(run.name)]
    scheduled = [run.created_at for run in own if run.event == "schedule"]
    last = max(scheduled, default=min((run.created_at for run in own), default=now))
    if now - last > _LONGEST_GAP:
        remedy = "What was missed is caught up. If this lasts, check the Actions tab, and the account's minutes."
        yield Notice("schedule", "warn", f"No scheduled run has finished since {day(last)}", remedy)


def disabled(workflows: list[Workflow]) -> Iterator[Notice]:
    """One that a person switched off is their choice, as long as another still runs."""
    own = [workflow for workflow in workflows if is_ours(workflow.name) and workflow.state != "deleted"]
    none_left = all(workflow.state != "active" for workflow in own)
    off = [w for w in own if w.state != "active" and (none_left or w.state != "disabled_manually")]
    if off:
        why = " after 60 quiet days" * any(workflow.state == "disabled_inactivity" for workflow in off)
        yield Notice(WORKFLOWS, "warn", f"Switched off{why}: {one_line(listing(w.name for w in off))}", _ENABLE)
