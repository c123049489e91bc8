"""Is what it says worth the interruption? Replays with no model, scored against what the projects then did."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from statistics import fmean
from typing import Any

from benchmarks.baselines import Issues, has_keyword, tf_idf, twins
from benchmarks.bench import Bench, Row

_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")
_DUPLICATE = re.compile(r"(?i)duplicate of:? (?:#|\S+/issues/)(\d+)")
_time = datetime.fromisoformat


def measure(bench: Bench) -> Iterator[Row]:
    issues, report = bench.issues(bench.busy), bench.period().report
    yield _severe(bench, issues, report, f"{bench.first} to {bench.last}", inside=True)
    whole = bench.replay(bench.folder(bench.busy), "--step", "6h").report
    if not all(map(bench.in_period, issues.values())):
        yield _severe(bench, issues, whole, "the other months", inside=False)
    yield _duplicates(issues, whole)
    yield _opened("the busy project", report)
    yield _opened("the quiet project", bench.replay(bench.folder(bench.quiet)).report)
    yield _in_hand(bench, issues, report)
    yield _dropped(bench, issues)


def _severe(bench: Bench, issues: Issues, report: dict[str, Any], when: str, *, inside: bool) -> Row:
    scored = {number: issue for number, issue in issues.items() if bench.in_period(issue) == inside}
    severe = {n for n, issue in scored.items() if bench.severe_labels & {label["name"] for label in issue["labels"]}}

    def score(flagged: set[int]) -> str:
        right = len(flagged & severe)
        return f"F1 {2 * right / max(1, len(flagged) + len(severe)):.2f} ({right} right of {len(flagged)})"

    plain, ours = {n for n, issue in scored.items() if has_keyword(issue)}, scored.keys() & set(report["flagged"])
    return Row(
        f"Severe reports, {when}: {len(severe)} of {len(scored):,}", f"Title keywords: {score(plain)}", score(ours)
    )


def _duplicates(issues: Issues, report: dict[str, Any]) -> Row:
    originals: dict[int, int] = {}
    for number, issue in issues.items():
        for named in (int(n) for comment in issue["comment_data"] for n in _DUPLICATE.findall(comment["body"] or "")):
            if named in issues and named < number:
                originals.setdefault(number, named)
    plain, ours = (
        fmean([original in ranked(number) for number, original in originals.items()] or [0])
        for ranked in (tf_idf(issues), lambda number: report["related"].get(str(number), []))
    )
    return Row(f"Original in the top 5, for {len(originals)} duplicates", f"TF-IDF: {plain:.2f}", f"{ours:.2f}")


def _opened(project: str, report: dict[str, Any]) -> Row:
    opened, times = report["opened"], [_time(issue["at"]) for issue in report["opened"]]
    busiest = max((sum(start <= at <= start + timedelta(days=7) for at in times) for start in times), default=0)
    kinds = Counter(issue["kind"] for issue in opened)
    told = (
        f"{kinds['decision']} questions and {kinds['idea']} ideas, at most {busiest} in 7 days, {twins(opened)} twins"
    )
    return Row(f"Issues opened for {project} in {report['days']} days", "", told)


def _taken_up(issue: dict[str, Any]) -> datetime | None:
    """When a maintainer wrote or answered it, or it was closed."""
    posts = [post for post in [issue, *issue["comment_data"]] if post["author_association"] in _MAINTAINERS]
    return min(map(_time, filter(None, [issue["closed_at"], *(post["created_at"] for post in posts)])), default=None)


def _in_hand(bench: Bench, issues: Issues, report: dict[str, Any]) -> Row:
    def was_in_hand(issue: dict[str, Any], by: datetime) -> bool:
        return (at := _taken_up(issue)) is not None and at <= by

    hits = [issue for issue in issues.values() if bench.in_period(issue) and has_keyword(issue)]
    plain = sum(was_in_hand(issue, _time(issue["created_at"]) + timedelta(days=1)) for issue in hits)
    asked = [issue for issue in report["opened"] if issue["title"].startswith("Who takes")]
    ours = sum(was_in_hand(issues[issue["evidence"][0]], _time(issue["at"])) for issue in asked)
    baseline = f"Asking on every keyword: {plain} of {len(hits)} within a day"
    return Row("Questions about a report that was in hand", baseline, f"{ours} of {len(asked)}")


def _dropped(bench: Bench, issues: Issues) -> Row:
    places = []
    for issue in (issues[n] for n in bench.dropped if n in issues and bench.in_period(issues[n])):
        third_day = _time(issue["created_at"]) + timedelta(days=3)
        if issue["closed_at"] and _time(issue["closed_at"]) <= third_day:
            places.append(f"#{issue['number']} was closed by then")
            continue
        # The last morning before the three days are up.
        brief = bench.period().mind / f"briefs/{third_day - timedelta(hours=6):%Y-%m-%d}.md"
        leading = [re.findall(r"#(\d+)", line)[:1] for line in brief.read_text().splitlines() if line.startswith("- ")]
        place = leading.index([str(issue["number"])]) + 1 if [str(issue["number"])] in leading else "none"
        places.append(f"#{issue['number']} line {place}")
    return Row("Dropped reports in the brief of their third day", "", ", ".join(places))
