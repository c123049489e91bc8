"""The tools `commit-diff` and `list-merged`, which read what has changed in a project's code."""

import re
from datetime import datetime, timedelta
from functools import partial
from itertools import islice

from pydantic import Field

from six6_bot.agent.tools.code import Code
from six6_bot.agent.tools.tool import LONGEST_RESULT, Arguments, Tool, ToolContext, ToolResult, paged
from six6_bot.ci.history import workflow_histories
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.ports import Diff
from six6_bot.text.excerpt import excerpt, shorten
from six6_bot.text.inert import outside_line, outside_text
from six6_bot.text.phrases import count
from six6_bot.text.redact import is_secret_file

_LONGEST_COMMIT_MESSAGE = 400
_ROOM_FOR_PATCHES = LONGEST_RESULT - 800  # The rest is for the message and the paths.
_LEAST_ROOM_PER_PATCH = 300
_MOST_COMMITS = 200
_LONGEST_TITLE = 120
_MERGE_LAG = timedelta(seconds=2)
"""GitHub dates a merge a moment after its commit. Without this, the tagged merge would count as later than its tag."""


class CommitDiffArguments(Arguments):
    sha: str = Field(pattern=r"^[0-9a-fA-F]{7,64}$")
    repo: str = ""


class ListMergedArguments(Arguments):
    since: str = Field(default="", max_length=100)
    line: int = Field(default=1, ge=1)
    repo: str = ""


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns both tools where there is a project's code."""
    repos = context.repos_with_code
    if not repos:
        return {}
    diff_help = "Read a commit's message and diff."
    list_help = "List the merged pull requests and the commits since a tag or YYYY-MM-DD. Default: the last release."
    return {
        "commit-diff": Tool(diff_help, CommitDiffArguments, partial(_commit_diff, context), repos),
        "list-merged": Tool(list_help, ListMergedArguments, partial(_list_merged, context), repos),
    }


def _commit_diff(context: ToolContext, arguments: CommitDiffArguments) -> ToolResult:
    """Returns a commit's message and patches. One that the checkout lacks is fetched from GitHub."""
    sha = arguments.sha.lower()
    histories = workflow_histories(context.state)
    tested_in = (history.repo for history in histories for run in history.runs if run.commit.startswith(sha))
    code = context.code_of(arguments.repo or next(tested_in, ""))
    diff = code.diff(sha) or context.forge_for(code.repo).diff(code.repo, sha)
    source = _commit_source(context, code, sha)
    heading = f"[{source.label}] {excerpt(diff.message, _LONGEST_COMMIT_MESSAGE)}"
    return ToolResult("\n".join([heading, *_shown_patches(diff)]), [source])


def _commit_source(context: ToolContext, code: Code, sha: str) -> Evidence:
    url = f"{code.page}/commit/{sha}" if code.page else ""
    return context.source(context.world.label_in(code.repo, sha[:7]), url, f"{code.repo}:commit:{sha[:12]}")


def _shown_patches(diff: Diff) -> list[str]:
    """Returns each file's patch under its path, all cut to the same length. A file of secrets is only named."""
    equal_share = _ROOM_FOR_PATCHES // max(1, len(diff.patches))
    room_per_patch = max(_LEAST_ROOM_PER_PATCH, equal_share)
    sections = []
    for path, patch in diff.patches.items():
        text = "(not shown)" if is_secret_file(path) else outside_text(patch)[:room_per_patch]
        sections.append(f"--- {path}\n{text}")
    return sections


def _list_merged(context: ToolContext, arguments: ListMergedArguments) -> ToolResult:
    """Returns the pull requests, and then the commits that name none of them, each newest first."""
    world = context.world
    code = context.code_of(arguments.repo)
    start_name, start = _start(context, code, arguments.since)
    lines = []
    sources = []
    numbers = set()
    for pull in reversed(world.last_merged(code.repo, len(world.threads()))):
        if pull.is_merged and pull.last_state and pull.last_state.at > start + _MERGE_LAG:
            numbers.add(str(pull.number))
            sources.append(world.cite_thread(pull))
            facts = f"by {pull.opened.actor}, merged on {pull.last_state.at:%Y-%m-%d}"
            fixes = "".join(f", fixes #{number}" for number in pull.fixes)
            lines.append(f"[{sources[-1].label}] {shorten(pull.title, _LONGEST_TITLE)} ({facts}{fixes})")
    commits = list(islice(code.commits(start), _MOST_COMMITS))
    for commit in commits:
        if commit.at > start and numbers.isdisjoint(re.findall(r"\(#(\d+)\)$", commit.subject)):
            sources.append(_commit_source(context, code, commit.sha))
            subject = shorten(outside_line(commit.subject), _LONGEST_TITLE)
            lines.append(f"[{sources[-1].label}] {subject} (commit of {commit.at:%Y-%m-%d})")
    heading = (
        f"In {code.repo} since {start_name}: {count(len(numbers), 'merged pull request')} among the threads that were"
        f" read, and {count(len(lines) - len(numbers), 'commit')}, some of which may belong to those."
    )
    if len(commits) == _MOST_COMMITS:
        heading += f" Only the newest {_MOST_COMMITS} commits were looked at."
    return paged(heading, lines, arguments.line, sources)


def _start(context: ToolContext, code: Code, since: str) -> tuple[str, datetime]:
    """Returns what to call the start of the list, and its time."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", since):
        try:
            return since, datetime.fromisoformat(since).replace(tzinfo=context.settings.zone)
        except ValueError:
            raise Invalid(f"There is no day {since}") from None
    tag = code.tag(since)
    if tag is None:
        raise Invalid(f"{code.repo} has no {f'tag {since}' if since else 'release'}. Give a tag or a date")
    name, at = tag
    return f"{outside_line(name)} of {at:%Y-%m-%d}", at
