"""Is what it says worth the interruption? Replays with no model, scored against what the projects then did."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import combinations
from typing import Any

from benchmarks.baselines import Issues, has_keyword
from benchmarks.bench import Bench, Row
from six6_bot.protocol.forge import MEMBER_ASSOCIATIONS

_WEEK = timedelta(days=7)


def measure(bench: Bench) -> Iterator[Row]:
    """Yields how often and how aptly the bot interrupts."""
    issues = bench.issues(bench.busy)
    in_period = {number: issue for number, issue in issues.items() if bench.in_period(issue)}
    period_report = bench.period().report
    yield _issues_opened("the busy project", period_report)
    yield Row("Replay of the busy project's period", "", f"{bench.period().seconds:.0f} s")
    yield _issues_opened("the quiet project", bench.replay(bench.folder(bench.quiet)).report)
    yield _needless_questions(bench, issues, period_report)
    positions = [_position_in_brief(bench, in_period[number]) for number in bench.dropped if number in in_period]
    yield Row("Dropped reports in the brief of their third day", "", ", ".join(positions))


def is_about_a_report(opened: dict[str, Any]) -> bool:
    """Returns whether an Issue that the bot opened asks who takes a report."""
    return opened["title"].startswith("Who takes")


def _issues_opened(project: str, report: dict[str, Any]) -> Row:
    """Counts the Issues that the bot opened: in all, in its busiest week, and about the same thing."""
    opened = report["opened"]
    times = [datetime.fromisoformat(issue["at"]) for issue in opened]
    busiest = 0
    for start in times:
        within_a_week = [at for at in times if start <= at <= start + _WEEK]
        busiest = max(busiest, len(within_a_week))
    twins = [pair for pair in combinations(opened, 2) if _are_twins(*pair)]
    kinds = Counter(issue["kind"] for issue in opened)
    counts = f"{kinds['decision']} questions and {kinds['idea']} ideas"
    result = f"{counts}, at most {busiest} in 7 days, {len(twins)} twins"
    return Row(f"Issues opened for {project} in {report['days']} days", "", result)


def _are_twins(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Returns whether two Issues have the same title, or half of the one's evidence is in the other."""
    if one["title"] == other["title"]:
        return True
    left = set(one["evidence"])
    right = set(other["evidence"])
    smaller = min(len(left), len(right))
    return smaller > 0 and len(left & right) >= smaller / 2


def _was_in_hand(issue: dict[str, Any], by: datetime) -> bool:
    """Returns whether, by this time, a maintainer had written or answered an issue, or it had been closed."""
    posts = [issue, *issue["comment_data"]]
    times = [post["created_at"] for post in posts if post["author_association"] in MEMBER_ASSOCIATIONS]
    times.append(issue["closed_at"])
    return any(datetime.fromisoformat(at) <= by for at in times if at)


def _needless_questions(bench: Bench, issues: Issues, report: dict[str, Any]) -> Row:
    """Counts the questions about a report that the maintainers had already taken up."""
    with_keyword = [issue for issue in issues.values() if bench.in_period(issue) and has_keyword(issue)]
    needless_by_keyword = 0
    for issue in with_keyword:
        if _was_in_hand(issue, by=datetime.fromisoformat(issue["created_at"]) + timedelta(days=1)):
            needless_by_keyword += 1
    questions = [opened for opened in report["opened"] if is_about_a_report(opened)]
    needless_by_bot = 0
    for question in questions:
        if _was_in_hand(issues[question["evidence"][0]], by=datetime.fromisoformat(question["at"])):
            needless_by_bot += 1
    baseline = f"Asking on every keyword: {needless_by_keyword} of {len(with_keyword)} within a day"
    return Row("Questions about a report that was in hand", baseline, f"{needless_by_bot} of {len(questions)}")


def _position_in_brief(bench: Bench, issue: dict[str, Any]) -> str:
    """Says which line of the brief was about an issue, on the last morning before it was three days old."""
    number = issue["number"]
    third_day = datetime.fromisoformat(issue["created_at"]) + timedelta(days=3)
    if issue["closed_at"] and datetime.fromisoformat(issue["closed_at"]) <= third_day:
        return f"#{number} was closed by then"
    brief = bench.period().mind / f"briefs/{third_day - timedelta(hours=6):%Y-%m-%d}.md"
    lines = [line for line in brief.read_text().splitlines() if line.startswith("- ")]
    for position, line in enumerate(lines, 1):
        first_reference = re.search(r"#(\d+)", line)
        if first_reference and first_reference[1] == str(number):
            return f"#{number} line {position}"
    return f"#{number} line none"
