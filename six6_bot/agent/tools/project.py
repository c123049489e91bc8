"""The tools `read-issue`, `job-log` and `commit-diff`, which read the repositories that the owner set up."""

import re
from functools import partial
from typing import Annotated

from pydantic import BeforeValidator, Field

from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Tool, ToolContext, ToolResult
from six6_bot.protocol.addresses import may_follow
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.forge import Issue, Post
from six6_bot.protocol.ports import Diff, Forge
from six6_bot.protocol.signals import Signal, item_subject
from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import one_line, printable
from six6_bot.text.redact import is_secret_file

_ROOM_FOR_A_THREAD = Room(body=1400, posts=6, post=400)

_MOST_JOBS = 2
_LONGEST_JOB_NAME = 60
_LARGEST_LOG_BYTES = 200_000_000
_KEPT_END_OF_LOG = 400_000
_DOWNLOAD_SECONDS = 30
_ROOM_FOR_LOGS = LONGEST_RESULT - 400  # The rest is for their headings.
_LONGEST_FAILURE_LINE = 200
_TIMESTAMP = re.compile(r"(?m)^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?")
_FAILURE = re.compile(r"\b(?:FAIL(?:ED|URE)?|ERROR|[Ee]rror(?:\[\w+\])?:|panicked|AssertionError)")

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
        available["job-log"] = Tool(help_text, JobLogArguments, partial(_job_log, context))
    if backends.forge or backends.checkout:
        help_text = "Read a commit's message and diff."
        available["commit-diff"] = Tool(help_text, CommitDiffArguments, partial(_commit_diff, context))
    return available


def _choose_repo(context: ToolContext, requested: str, known_run: Signal | None = None) -> str:
    """Returns the repository that the model named, or that of the run, or the project. It must be a configured one."""
    default = known_run.repo if known_run else context.world.project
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


def _known_runs(context: ToolContext) -> list[Signal]:
    return [run for history in context.world.histories("run") for run in history]


def _read_issue(context: ToolContext, arguments: ReadIssueArguments) -> ToolResult:
    """Returns an issue or pull request with its last comments: from GitHub, or without a token from the signals."""
    repo = _choose_repo(context, arguments.repo)
    subject = item_subject(repo, arguments.number)
    label = subject.removeprefix(context.world.project)
    item = context.world.item(subject)
    stored = context.world.cite_item(item) if item and item.opening else None
    if context.backends.forge:
        issue, text = _fetch_thread(forge_for(context, repo), repo, arguments.number, label)
        source = stored or context.source(label, issue.html_url, subject, one_line(issue.title))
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
    return issue, "\n".join([f"{one_line(issue.title)} ({issue.state})", *lines])


def _job_log(context: ToolContext, arguments: JobLogArguments) -> ToolResult:
    """Returns the end of the logs of a workflow run's failed jobs."""
    known_run = _latest_failed_run(context, arguments.run)
    if arguments.run:
        run_number = arguments.run
    elif known_run:
        run_number = known_run.number
    else:
        raise Invalid("No failed run is known")
    repo = _choose_repo(context, arguments.repo, known_run)
    forge = forge_for(context, repo)
    failed_jobs = [job for job in forge.jobs(repo, run_number) if job.conclusion in ("failure", "timed_out")]
    if not failed_jobs:
        raise Invalid(f"Run {run_number} has no failed job")

    shown_jobs = failed_jobs[:_MOST_JOBS]
    room_per_job = _ROOM_FOR_LOGS // len(shown_jobs)
    sections = []
    sources = []
    for job in shown_jobs:
        job_name = one_line(job.name)[:_LONGEST_JOB_NAME]
        source = context.source(f"log of {job_name}", job.html_url, f"{repo}:job:{job.id}")
        log = _download_log(context, forge, repo, job.id)
        sections.append(f"[{source.label}] in run {run_number}\n{log_tail(log, room_per_job)}")
        sources.append(source)
    if len(failed_jobs) > _MOST_JOBS:
        sections.append(f"{len(failed_jobs) - _MOST_JOBS} more jobs failed.")
    return ToolResult("\n".join(sections), sources)


def _latest_failed_run(context: ToolContext, number: int) -> Signal | None:
    """Returns the latest known failure of the run with this number, or of any run if the number is 0."""
    failed_runs = [run for run in _known_runs(context) if run.state == "failure"]
    if number:
        failed_runs = [run for run in failed_runs if run.number == number]
    return max(failed_runs, key=lambda run: run.at, default=None)


def _download_log(context: ToolContext, forge: Forge, repo: str, job_id: int) -> str:
    """Returns a job's log. GitHub usually names the storage that holds it, which is read without the token."""
    text, url = forge.job_log(repo, job_id)
    web = context.backends.web
    if not url or web is None:
        return text
    seconds = min(_DOWNLOAD_SECONDS, context.deadline.left)
    download = web.get(url, lambda hop: may_follow(hop, url), _LARGEST_LOG_BYTES, seconds, tail=_KEPT_END_OF_LOG)
    return download.body.decode(errors="replace")


def log_tail(log: str, room: int) -> str:
    """Returns about `room` characters of a log: earlier lines that report a failure, and then its end."""
    log = _TIMESTAMP.sub("", log[-_KEPT_END_OF_LOG:]).replace("\r\n", "\n")
    log = printable(_up_to_last_error(log)).rstrip()
    room_for_failures = room // 4
    room_for_tail = room - room_for_failures
    earlier = log[:-room_for_tail]
    tail = log[-room_for_tail:]
    if not earlier:
        return tail
    failure_lines = [line.strip()[:_LONGEST_FAILURE_LINE] for line in earlier.split("\n") if _FAILURE.search(line)]
    failures = "\n".join(dict.fromkeys(failure_lines))
    return f"{failures[:room_for_failures]}\n…\n{tail}".lstrip("\n")


def _up_to_last_error(log: str) -> str:
    """Returns the log without what follows its last error line, since that is only clean-up steps."""
    error_start = log.rfind("##[error]")
    if error_start < 0:
        return log
    error_line, _, _ = log[error_start:].partition("\n")
    return log[:error_start] + error_line


def _commit_diff(context: ToolContext, arguments: CommitDiffArguments) -> ToolResult:
    """Returns a commit's message and patches: from the checkout if that has the commit, or else from GitHub."""
    sha = arguments.sha.lower()
    repo = _choose_repo(context, arguments.repo, _run_of_commit(context, sha))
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


def _run_of_commit(context: ToolContext, sha: str) -> Signal | None:
    """Returns a workflow run on this commit, which tells in which repository the commit is."""
    for run in _known_runs(context):
        if str(run.facts["sha"]).startswith(sha):
            return run
    return None


def _shown_patches(diff: Diff) -> list[str]:
    """Returns each file's patch under its path, all cut to the same length. A file of secrets is only named."""
    equal_share = _ROOM_FOR_PATCHES // max(1, len(diff.patches))
    room_per_patch = max(_LEAST_ROOM_PER_PATCH, equal_share)
    sections = []
    for path, patch in diff.patches.items():
        text = "(not shown)" if is_secret_file(path) else printable(patch)[:room_per_patch]
        sections.append(f"--- {path}\n{text}")
    return sections
