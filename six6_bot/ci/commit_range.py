"""Reads the commits between a workflow's last green run and its latest failure."""

from six6_bot.ci.workflows import COMMIT_RANGE_KIND, Streak, commit_of
from six6_bot.github.ci import ComparedCommit, Comparison, WorkflowRun
from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import ForgeError, RateLimited
from six6_bot.protocol.signals import Signal
from six6_bot.reading.kinds import SignalKind
from six6_bot.reading.reading import Reading
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line, outside_line

COMMIT_RANGE = SignalKind(name=COMMIT_RANGE_KIND, noun="commit range")
"""Its excerpt has a line for each commit: the hash, the author and the subject, with tabs between them."""
KINDS = (COMMIT_RANGE,)

_MOST_COMMITS = 8
_LONGEST_SUBJECT = 100
_LONGEST_AUTHOR = 40


def read_commit_range(forge: Forge, reading: Reading, streak: Streak, runs: list[WorkflowRun]) -> None:
    """Adds the signal, unless none of the workflow's `runs` passed before the streak, or GitHub cannot compare them."""
    first = streak[0]
    latest = streak[-1]
    passed = [run for run in runs if run.conclusion == "success" and run.created_at <= first.at]
    if not passed:
        return
    green = passed[-1]
    comparison = _compare(forge, reading, latest, green.head_sha)
    if comparison is None:
        return
    signal = Signal(
        id=f"{latest.id}:commits",
        kind=COMMIT_RANGE.name,
        at=green.created_at,
        repo=latest.repo,
        subject=latest.subject,
        number=latest.number,
        trust="bot",
        url=comparison.html_url or green.html_url,
        title=f"{green.head_sha[:7]}...{commit_of(latest)[:7]}",
        excerpt="\n".join(_commit_line(commit) for commit in comparison.commits[:_MOST_COMMITS]),
        facts={"total": comparison.total_commits, "green_url": green.html_url},
        background=latest.background,
    )
    reading.signals.append(signal)


def _compare(forge: Forge, reading: Reading, failed: Signal, green_commit: str) -> Comparison | None:
    if green_commit == commit_of(failed):
        return Comparison()
    reading.count_request()
    try:
        comparison = forge.ci.compare(failed.repo, green_commit, commit_of(failed), _MOST_COMMITS)
    except RateLimited:
        raise
    except ForgeError:
        return None
    # A branch that was reset to an older commit has no new ones, and has changed nonetheless.
    return comparison if comparison.total_commits else None


def _commit_line(commit: ComparedCommit) -> str:
    author = one_line(commit.author.login or commit.commit.author.name)
    subject = outside_line(commit.commit.message.strip().partition("\n")[0])
    return "\t".join([commit.sha, shorten(author, _LONGEST_AUTHOR), shorten(subject, _LONGEST_SUBJECT)])
