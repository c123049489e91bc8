"""Checks that the bot's own workflows still start. The bot cannot restart them, so it tells a person how."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from six6_bot.protocol.errors import Notice
from six6_bot.protocol.forge import Workflow, WorkflowRun
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import day, listing

WORKFLOWS = "workflows"
"""The name of the health check, and the source of its notice."""
_LONGEST_GAP = timedelta(hours=24)
_OPTIONAL_WORKFLOWS = ("six6 fleet", "six6 pages")


def is_bot_workflow(name: str) -> bool:
    """Says whether a workflow of this name is one that keeps the bot running."""
    return name.lower().startswith("six6") and name.lower() not in _OPTIONAL_WORKFLOWS


def schedule_gaps(runs: list[WorkflowRun], now: datetime) -> Iterator[Notice]:
    """Yields a warning if the schedule has stopped. Cron runs are often late or dropped, so it takes a whole day."""
    bot_runs = [run for run in runs if is_bot_workflow(run.name)]
    if not bot_runs:
        return
    scheduled_times = [run.created_at for run in bot_runs if run.event == "schedule"]
    oldest_time = min(run.created_at for run in bot_runs)
    silent_since = max(scheduled_times, default=oldest_time)
    if now - silent_since > _LONGEST_GAP:
        remedy = "What was missed is caught up. If this lasts, check the Actions tab, and the account's minutes."
        yield Notice("schedule", "warn", f"No scheduled run has finished since {day(silent_since)}", remedy)


def disabled(workflows: list[Workflow]) -> Iterator[Notice]:
    """Yields a warning that names the bot's workflows that are switched off.

    One that a person switched off is their choice, and is left out as long as another still runs.
    """
    bot_workflows = [
        workflow for workflow in workflows if is_bot_workflow(workflow.name) and workflow.state != "deleted"
    ]
    switched_off = [workflow for workflow in bot_workflows if workflow.state != "active"]
    if any(workflow.state == "active" for workflow in bot_workflows):
        switched_off = [workflow for workflow in switched_off if workflow.state != "disabled_manually"]
    if not switched_off:
        return
    lead = "Switched off"
    if any(workflow.state == "disabled_inactivity" for workflow in switched_off):
        lead = "Switched off after 60 quiet days"
    names = one_line(listing(workflow.name for workflow in switched_off))
    yield Notice(WORKFLOWS, "warn", f"{lead}: {names}", "Open each under the Actions tab, and press Enable workflow.")
