"""Checks that the bot's own workflows still start. The bot cannot restart them, so it tells a person how."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from six6_bot.github.ci import Workflow, WorkflowRun
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.forge import Repository
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import day, listing

WORKFLOWS = "workflows"
"""The name of the health check, and the source of its notice."""
QUIET_REPOSITORY = "quiet repository"
"""The name of the check which says that GitHub is about to switch the schedule off."""
_QUIET_LIMIT = timedelta(days=60)
_WARN_AHEAD = timedelta(days=14)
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


def coming_stop(repository: Repository, last_commit_at: datetime, now: datetime) -> Iterator[Notice]:
    """Yields a warning in the two weeks before GitHub may switch off the schedule of a quiet public repository.

    GitHub does not say what counts as activity, so only a commit to the default branch is relied on. A schedule that
    has outlived its 60 days was enabled again, and gets 60 more. The text names no age, so it is the same in every run.
    """
    if repository.private:
        return
    quiet_since = max(last_commit_at, repository.created_at or last_commit_at)  # A fork is younger than its commits.
    limits_passed = max(0, (now - quiet_since) // _QUIET_LIMIT)
    stops_at = quiet_since + (limits_passed + 1) * _QUIET_LIMIT
    if stops_at - now > _WARN_AHEAD:
        return
    branch = one_line(repository.default_branch)
    message = f"GitHub may switch off the bot's schedule on {day(stops_at)}, after 60 days with no commit to {branch}"
    remedy = "Any commit there puts that off. If it does stop, press Enable workflow under the Actions tab."
    yield Notice(QUIET_REPOSITORY, "warn", message, remedy)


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
