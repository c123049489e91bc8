"""The tool `job-log`, which reads why a workflow run failed."""

from datetime import datetime
from functools import partial

from pydantic import Field

from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Number, Tool, ToolContext, ToolResult
from six6_bot.ci.history import workflow_histories
from six6_bot.ci.job_logs.download import download_log
from six6_bot.ci.job_logs.failure import failure_in
from six6_bot.ci.job_logs.steps import failed_step_output
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.ports import Web
from six6_bot.text.inert import outside_line

_MOST_JOBS = 2
_LONGEST_JOB_NAME = 60
_ROOM_FOR_LOGS = LONGEST_RESULT - 400  # The rest is for their headings.


class JobLogArguments(Arguments):
    run: Number = Field(default=0, ge=0)
    repo: str = ""


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns `job-log` where a project can be read on GitHub."""
    web = context.backends.web
    repos = [repo for repo in context.repos_with_code if repo in context.repos_on_github]
    if not (repos and web):
        return {}
    help_text = "Read the end of the failed jobs' logs in a workflow run. Default: the last run that failed."
    return {"job-log": Tool(help_text, JobLogArguments, partial(_job_log, context, web), repos)}


def _job_log(context: ToolContext, web: Web, arguments: JobLogArguments) -> ToolResult:
    """Returns the end of the logs of a workflow run's failed jobs."""
    repo_of_run, run_number = _latest_failed_run(context, arguments.run)
    if not run_number:
        raise Invalid("No failed run is known")
    repo = context.code_of(arguments.repo or repo_of_run).repo
    forge = context.forge_for(repo)
    failed_jobs = [job for job in forge.ci.jobs(repo, run_number).items if job.has_failed]
    if not failed_jobs:
        raise Invalid(f"Run {run_number} has no failed job")

    shown_jobs = failed_jobs[:_MOST_JOBS]
    room_per_job = _ROOM_FOR_LOGS // len(shown_jobs)
    sections = []
    sources = []
    for job in shown_jobs:
        job_name = outside_line(job.name)[:_LONGEST_JOB_NAME]
        source = context.source(
            context.world.label_in(repo, f"log of {job_name}"), job.html_url, f"{repo}:job:{job.id}"
        )
        log = download_log(forge.ci, web, repo, job.id, context.deadline)
        sections.append(f"[{source.label}] in run {run_number}\n{log_tail(log, room_per_job, job.failed_at)}")
        sources.append(source)
    if len(failed_jobs) > _MOST_JOBS:
        sections.append(f"{len(failed_jobs) - _MOST_JOBS} more jobs failed.")
    return ToolResult("\n".join(sections), sources)


def _latest_failed_run(context: ToolContext, number: int) -> tuple[str, int]:
    """Returns a run's repository, if that is known, and its number. The number 0 asks for the last that failed."""
    histories = workflow_histories(context.world.store)
    runs = [(history.repo, run) for history in histories for run in history.runs if run.result != "passed"]
    failed = [(run.at, repo, run.id) for repo, run in runs if number in (0, run.id)]
    return max(failed)[1:] if failed else ("", number)


def log_tail(log: str, room: int, ended_at: datetime | None = None) -> str:
    """Returns about `room` characters of the failed step: earlier lines that report a failure, and then its end."""
    output = failed_step_output(log, ended_at)
    text = "\n".join(output).rstrip()
    if len(text) <= room:
        return text
    room_for_failures = room // 4
    tail = text[room_for_failures - room :]
    failures = "\n".join(line for line in failure_in(output).lines if line not in tail)
    return f"{failures[:room_for_failures]}\n…\n{tail}".lstrip("\n")
