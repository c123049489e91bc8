"""The tools `read-issue`, `job-log` and `commit-diff`, which read the repositories that the owner set up."""

import re
from datetime import datetime
from functools import partial
from typing import Annotated

from pydantic import BeforeValidator, Field

from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Tool, ToolContext, ToolResult
from six6_bot.ci.history import workflow_histories
from six6_bot.ci.job_log import download_log
from six6_bot.ci.job_logs.failure import failure_in
from six6_bot.ci.job_logs.steps import failed_step_output
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.forge import Issue, Post
from six6_bot.protocol.ports import Diff, Web
from six6_bot.protocol.signals import thread_subject
from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import outside_line, outside_text
from six6_bot.text.redact import is_secret_file

_ROOM_FOR_A_THREAD = Room(body=1400, posts=6, post=400)

_MOST_JOBS = 2
_LONGEST_JOB_NAME = 60
_ROOM_FOR_LOGS = LONGEST_RESULT - 400  # The rest is for their headings.

_LONGEST_COMMIT_MESSAGE = 400
_ROOM_FOR_PATCHES = LONGEST_RESULT - 800  # The rest is for the message and the paths.
_LEAST_ROOM_PER_PATCH = 300


def _bare_number(value: object) -> str | int:
    """Returns the number in a label such as `[#12]` or `run 34`, which models copy from their evidence."""
    return re.sub(r"^\[?(?:#|run )|\]$", "", str(value).strip()) or 0


Number = Annotated[int, BeforeValidator(_bare_number)]


class ReadIssueArguments(Arguments):
    number: Number = Field(ge=1)
    repo: str = ""


class JobLogArguments(Arguments):
    run: Number = Field(default=0, ge=0)
    repo: str = ""


class CommitDiffArguments(Arguments):
    sha: str = Field(pattern=r"^[0-9a-fA-F]{7,64}$")
    repo: str = ""


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns those of the three tools whose adapters are set up."""
    backends = context.backends
    help_text = "Read an issue or pull request, with its last comments."
    available = {"read-issue": Tool(help_text, ReadIssueArguments, partial(_read_issue, context))}
    if backends.forge and backends.web:
        help_text = "Read the end of the failed jobs' logs in a workflow run. Default: the last run that failed."
        available["job-log"] = Tool(help_text, JobLogArguments, partial(_job_log, context, backends.web))
    if backends.forge or backends.checkout:
        help_text = "Read a commit's message and diff."
        available["commit-diff"] = Tool(help_text, CommitDiffArguments, partial(_commit_diff, context))
    return available


def _choose_repo(context: ToolContext, requested: str, repo_of_run: str = "") -> str:
    """Returns the repository that the model named, or that of the run, or the project. It must be a configured one."""
    default = repo_of_run or context.world.project
    chosen = (requested or default).lower()
    allowed = {repo.lower(): repo for repo in (context.world.project, *context.backends.repos)}
    if chosen not in allowed:
        raise Invalid(f"Only {', '.join(allowed.values())} can be read")
    return allowed[chosen]


def forge_for(context: ToolContext, repo: str) -> Forge:
    """Returns GitHub's client if it may read this repository. Nothing private may end up in a public one."""
    get_forge = context.backends.forge
    if get_forge is None or repo not in context.backends.repos:
        raise Invalid(f"{repo} cannot be read from here")
    if context.backends.public and get_forge().repository(repo).private:
        raise Invalid(f"{repo} is private, and this repository is public")
    return get_forge()


def _read_issue(context: ToolContext, arguments: ReadIssueArguments) -> ToolResult:
    """Returns an issue or pull request with its last comments: from GitHub, or without a token from the signals."""
    repo = _choose_repo(context, arguments.repo)
    subject = thread_subject(repo, arguments.number)
    label = subject.removeprefix(context.world.project)
    item = context.world.thread(subject)
    stored = context.world.cite_thread(item) if item else None
    if context.backends.forge:
        issue, text = _fetch_thread(forge_for(context, repo), repo, arguments.number, label)
        source = stored or context.source(label, issue.html_url, subject, outside_line(issue.title))
        return ToolResult(f"[{label}] {text}", [source])
    if item is None or stored is None:
        raise Invalid(f"{label} has not been read, and there is no token to fetch it with")
    return ToolResult(f"[{label}] {thread_text(context.world, item, _ROOM_FOR_A_THREAD)}", [stored])


def _fetch_thread(forge: Forge, repo: str, number: int, label: str) -> tuple[Issue, str]:
    """Returns the item as it is on GitHub, and its text without what the bot itself wrote there."""
    issue, comments = forge.thread(repo, number)
    room = _ROOM_FOR_A_THREAD
    posts: list[Post] = [issue, *comments[-room.posts :]]
    lines = []
    for post in posts:
        if not forge.is_own(repo, post):
            text = excerpt(post.body, room.body if post is issue else room.post)
            lines.append(f"({post.user.login}, {post.author_association.lower()}) {text}")
    if not lines:
        raise Invalid(f"{label} holds nothing but your own words")
    return issue, "\n".join([f"{outside_line(issue.title)} ({issue.state})", *lines])


def _job_log(context: ToolContext, web: Web, arguments: JobLogArguments) -> ToolResult:
    """Returns the end of the logs of a workflow run's failed jobs."""
    repo_of_run, run_number = _latest_failed_run(context, arguments.run)
    if not run_number:
        raise Invalid("No failed run is known")
    repo = _choose_repo(context, arguments.repo, repo_of_run)
    forge = forge_for(context, repo)
    failed_jobs = [job for job in forge.ci.jobs(repo, run_number).items if job.has_failed]
    if not failed_jobs:
        raise Invalid(f"Run {run_number} has no failed job")

    shown_jobs = failed_jobs[:_MOST_JOBS]
    room_per_job = _ROOM_FOR_LOGS // len(shown_jobs)
    sections = []
    sources = []
    for job in shown_jobs:
        job_name = outside_line(job.name)[:_LONGEST_JOB_NAME]
        source = context.source(f"log of {job_name}", job.html_url, f"{repo}:job:{job.id}")
        log = download_log(forge.ci, web, repo, job.id, context.deadline)
        ended_at = job.failed_step.completed_at if job.failed_step else None
        sections.append(f"[{source.label}] in run {run_number}\n{log_tail(log, room_per_job, ended_at)}")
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


def _commit_diff(context: ToolContext, arguments: CommitDiffArguments) -> ToolResult:
    """Returns a commit's message and patches: from the checkout if that has the commit, or else from GitHub."""
    sha = arguments.sha.lower()
    repo = _choose_repo(context, arguments.repo, _repo_of_commit(context, sha))
    checkout = context.backends.checkout
    diff = None
    if checkout and not arguments.repo:
        diff = checkout.diff(sha)
    if diff is None:
        diff = forge_for(context, repo).diff(repo, sha)
        url = diff.url
    else:
        url = context.backends.repository_url(f"commit/{sha}")
    source = context.source(sha[:7], url, f"{repo}:commit:{sha[:12]}")
    heading = f"[{source.label}] {excerpt(diff.message, _LONGEST_COMMIT_MESSAGE)}"
    return ToolResult("\n".join([heading, *_shown_patches(diff)]), [source])


def _repo_of_commit(context: ToolContext, sha: str) -> str:
    """Returns the repository that has a known workflow run on this commit, if one has."""
    histories = workflow_histories(context.world.store)
    return next((history.repo for history in histories for run in history.runs if run.commit.startswith(sha)), "")


def _shown_patches(diff: Diff) -> list[str]:
    """Returns each file's patch under its path, all cut to the same length. A file of secrets is only named."""
    equal_share = _ROOM_FOR_PATCHES // max(1, len(diff.patches))
    room_per_patch = max(_LEAST_ROOM_PER_PATCH, equal_share)
    sections = []
    for path, patch in diff.patches.items():
        text = "(not shown)" if is_secret_file(path) else outside_text(patch)[:room_per_patch]
        sections.append(f"--- {path}\n{text}")
    return sections
