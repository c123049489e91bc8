"""`read-issue`, `job-log` and `commit-diff`, in the repositories that the owner set up."""

import re
from collections.abc import Callable
from functools import partial
from typing import Annotated

from pydantic import BeforeValidator, Field

from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Result, Tool, ToolContext
from six6_bot.protocol.addresses import may_follow
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.forge import Post
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.signals import Signal, item_subject
from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import one_line, printable
from six6_bot.text.redact import is_secret_file

_COMMENTS = 6
_JOBS = 2
_LARGEST_LOG, _KEPT_OF_LOG = 200_000_000, 400_000
_SECONDS = 30
_TIMESTAMP = re.compile(r"(?m)^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?")
_FAILURE = re.compile(r"\b(?:FAIL(?:ED|URE)?|ERROR|[Ee]rror(?:\[\w+\])?:|panicked|AssertionError)")

Number = Annotated[int, BeforeValidator(lambda value: re.sub(r"^\[?(?:#|run )|\]$", "", str(value).strip()) or 0)]


class Thread(Arguments):
    number: Number = Field(ge=1)
    repo: str = ""


class FailedRun(Arguments):
    run: Number = Field(default=0, ge=0)
    repo: str = ""


class Change(Arguments):
    sha: str = Field(pattern=r"^[0-9a-fA-F]{7,64}$")
    repo: str = ""


def tools(tool_context: ToolContext) -> dict[str, Tool]:
    found = {
        "read-issue": Tool(
            "Read an issue or pull request, with its last comments.", Thread, partial(_issue, tool_context)
        )
    }
    if tool_context.backends.forge and tool_context.backends.web:
        told = "Read the end of the failed jobs' logs in a workflow run. Default: the last run that failed."
        found["job-log"] = Tool(told, FailedRun, partial(_job_log, tool_context))
    if tool_context.backends.forge or tool_context.backends.checkout:
        found["commit-diff"] = Tool("Read a commit's message and diff.", Change, partial(_diff, tool_context))
    return found


def _repo(tool_context: ToolContext, named: str, known: Signal | None = None) -> str:
    """A model can choose only among the configured ones."""
    allowed = {repo.lower(): repo for repo in (tool_context.world.project, *tool_context.backends.repos)}
    if (chosen := (named or (known.repo if known else tool_context.world.project)).lower()) not in allowed:
        raise Invalid(f"Only {', '.join(allowed.values())} can be read")
    return allowed[chosen]


def _forge(tool_context: ToolContext, repo: str) -> Forge:
    get: Callable[[], Forge] | None = tool_context.backends.forge
    if get is None or repo not in tool_context.backends.repos:
        raise Invalid(f"{repo} cannot be read from here")
    if tool_context.backends.public and get().repository(repo).private:
        raise Invalid(f"{repo} is private, and this repository is public")
    return get()


def _issue(tool_context: ToolContext, asked: Thread) -> Result:
    repo = _repo(tool_context, asked.repo)
    subject = item_subject(repo, asked.number)
    label = subject.removeprefix(tool_context.world.project)
    if tool_context.backends.forge:
        forge = _forge(tool_context, repo)
        issue, comments = forge.thread(repo, asked.number)
        posts: list[Post] = [issue, *comments[-_COMMENTS:]]
        if not (outside := [post for post in posts if not forge.is_own(repo, post.body, post.user)]):
            raise Invalid(f"{label} holds nothing but your own words")
        title, state, url = issue.title, issue.state, issue.html_url
        said = [(f"{post.user.login}, {post.author_association.lower()}", post.body) for post in outside]
    elif (item := tool_context.world.item(subject)) and item.opening:
        title, state, url = item.title, "closed" if item.closed else "open", item.opened.url
        said = [(f"{s.actor}, {s.trust}", s.excerpt) for s in [item.opened, *item.comments[-_COMMENTS:]]]
    else:
        raise Invalid(f"{label} has not been read, and there is no token to fetch it with")
    lines = [f"({who}) {excerpt(text, 400 if place else 1400)}" for place, (who, text) in enumerate(said)]
    source = tool_context.source(label, url, subject, one_line(title))
    return Result("\n".join([f"[{label}] {source.note} ({state})", *lines]), [source])


def _job_log(tool_context: ToolContext, asked: FailedRun) -> Result:
    failures = [run for runs in tool_context.world.histories("run") for run in runs if run.state == "failure"]
    known = max((run for run in failures if asked.run in (0, run.number)), key=lambda run: run.at, default=None)
    if not (asked.run or known):
        raise Invalid("No failed run is known")
    repo, run = _repo(tool_context, asked.repo, known), asked.run or (known.number if known else 0)
    forge = _forge(tool_context, repo)
    failed = [job for job in forge.jobs(repo, run) if job.conclusion in ("failure", "timed_out")]
    if not failed:
        raise Invalid(f"Run {run} has no failed job")
    shown, texts, sources = failed[:_JOBS], [], []
    for job in shown:
        sources.append(tool_context.source(f"log of {one_line(job.name)[:60]}", job.html_url, f"{repo}:job:{job.id}"))
        room = (LONGEST_RESULT - 400) // len(shown)
        texts.append(
            f"[{sources[-1].label}] in run {run}\n{log_tail(_download(tool_context, forge, repo, job.id), room)}"
        )
    return Result("\n".join(texts) + f"\n{len(failed) - _JOBS} more jobs failed." * (len(failed) > _JOBS), sources)


def _download(tool_context: ToolContext, forge: Forge, repo: str, job: int) -> str:
    """GitHub names the storage that holds the log, and that gets no token."""
    text, url = forge.job_log(repo, job)
    if not url or tool_context.backends.web is None:
        return text
    seconds = min(_SECONDS, tool_context.deadline.left)
    log = tool_context.backends.web.get(url, lambda hop: may_follow(hop, url), _LARGEST_LOG, seconds, tail=_KEPT_OF_LOG)
    return log.body.decode(errors="replace")


def log_tail(log: str, room: int) -> str:
    """What led up to the last error, since clean-up steps follow it, after any earlier lines that tell of a failure."""
    log = _TIMESTAMP.sub("", log[-_KEPT_OF_LOG:]).replace("\r\n", "\n")
    if (error := log.rfind("##[error]")) >= 0:
        log = log[:error] + log[error:].partition("\n")[0]
    log = printable(log).rstrip()
    before, tail = log[: -room * 3 // 4], log[-room * 3 // 4 :]
    failures = "\n".join(dict.fromkeys(line.strip()[:200] for line in before.split("\n") if _FAILURE.search(line)))
    return f"{failures[: room // 4]}\n…\n{tail}".lstrip("\n") if before else tail


def _diff(tool_context: ToolContext, asked: Change) -> Result:
    sha, backends = asked.sha.lower(), tool_context.backends
    runs = (run for runs in tool_context.world.histories("run") for run in runs)
    known = next((run for run in runs if str(run.facts["sha"]).startswith(sha)), None)
    repo = _repo(tool_context, asked.repo, known)
    diff = backends.checkout.diff(sha) if backends.checkout and not asked.repo else None
    url = backends.page and f"{backends.page}/commit/{sha}"
    if diff is None:
        diff = _forge(tool_context, repo).diff(repo, sha)
        url = diff.url
    share = max(300, (LONGEST_RESULT - 800) // max(1, len(diff.patches)))
    patches = [
        f"--- {path}\n{'(not shown)' if is_secret_file(path) else printable(patch)[:share]}"
        for path, patch in diff.patches.items()
    ]
    source = tool_context.source(sha[:7], url, f"{repo}:commit:{sha[:12]}")
    return Result("\n".join([f"[{source.label}] {excerpt(diff.message, 400)}", *patches]), [source])
