"""Does it learn a project? Each one's past is known with its labels, and the months that follow are scored."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Any

from benchmarks.baselines import Issues, chances, has_keyword, labels_of, tf_idf
from benchmarks.bench import Bench, Row

_DUPLICATE = re.compile(r"(?i)duplicate of:? (?:#|\S+/issues/)(\d+)")
_FEWEST_USES_OF_AN_AREA = 8
_NO_AREA = re.compile(
    r"(?i)bug|enhancement|feature|question|security|refactor|needs|status|priority|closed|has:|complexity"
    r"|duplicate|invalid|wontfix|blocked|backport|good first|help wanted|[BCEIP]-|metabug|regression"
)
"""Types, statuses, priorities and reasons for closing, as the benchmarks' projects name them."""


@dataclass(frozen=True)
class Trial:
    """A project, the days that are scored, and the patterns of its severe labels."""

    project: str
    first: str
    last: str
    severe_labels: set[str]

    def __str__(self) -> str:
        return f"{self.project}, {self.first[:7]} to {self.last[:7]}"

    def scores(self, issue: dict[str, Any]) -> bool:
        return bool(self.first <= issue["created_at"][:10] <= self.last)


def trials(bench: Bench) -> list[Trial]:
    rust = Trial("rust", "2014-07-01", "2014-12-31", {"I-ICE", "I-crash", "I-unsound", "regression-*"})
    return [Trial(bench.busy, bench.first, bench.last, bench.severe_labels), rust]


def measure(bench: Bench) -> Iterator[Row]:
    """Yields how well the bot picks out severe reports, originals and labels in each of two projects."""
    for trial in trials(bench):
        issues = bench.issues(trial.project)
        past = {number: issue for number, issue in issues.items() if issue["created_at"] < trial.first}
        future = {number: issue for number, issue in issues.items() if trial.scores(issue)}
        folder = bench.folder(trial.project)
        report = bench.replay(folder, "--from", trial.first, "--to", trial.last, "--step", "1d").report
        yield _severe_reports(trial, past, future, report)
        yield _first_labels(trial, past, future, report)
        yield _duplicates(trial.project, issues, bench.replay(folder, "--step", "1d").report)


def _severe_reports(trial: Trial, past: Issues, future: Issues, report: dict[str, Any]) -> Row:
    """Scores the reports that the bot flagged against those that the maintainers labelled as severe."""
    in_use = {label for issue in (past | future).values() for label in labels_of(issue)}
    severe_labels = {label for label in in_use if any(fnmatch(label, pattern) for pattern in trial.severe_labels)}
    severe = {number for number, issue in future.items() if labels_of(issue) & severe_labels}

    def f1(flagged: set[int]) -> str:
        return f"{2 * len(flagged & severe) / max(1, len(flagged) + len(severe)):.2f}"

    by_keyword = {number for number, issue in future.items() if has_keyword(issue)}
    scores = chances(past, future, {"severe": severe_labels})
    by_classifier = {number for number in future if scores[number]["severe"] >= 0.5}
    by_bot = future.keys() & set(report["flagged"])
    return Row(
        f"Severe reports, F1: {trial}, {len(severe)} of {len(future):,}",
        f"Title keywords: {f1(by_keyword)}. Logistic regression: {f1(by_classifier)}",
        f"{f1(by_bot)} ({len(by_bot & severe)} right of {len(by_bot)})",
    )


def _first_labels(trial: Trial, past: Issues, future: Issues, report: dict[str, Any]) -> Row:
    """Scores the first area that is proposed. The classifier answers for as many issues, where it is surest."""
    uses = Counter(label for issue in past.values() for label in labels_of(issue))
    areas = {label for label, count in uses.items() if count >= _FEWEST_USES_OF_AN_AREA and not _NO_AREA.match(label)}
    scored = {number: issue for number, issue in future.items() if labels_of(issue) & areas}
    by_bot = {}
    for number in scored:
        if proposed := [label for label in report["labels"].get(str(number), []) if label in areas]:
            by_bot[number] = proposed[0]
    scores = chances(past, scored, {area: {area} for area in areas})
    surest = sorted(scored, key=lambda number: -max(scores[number].values()))[: len(by_bot)]
    by_classifier = {number: max(areas, key=scores[number].__getitem__) for number in surest}

    def share_right(first_labels: dict[int, str]) -> str:
        right = [number for number, label in first_labels.items() if label in labels_of(scored[number])]
        return f"{len(right) / max(1, len(first_labels)):.2f}, on {len(first_labels) / len(scored):.0%}"

    name = f"First label right: {trial}, {len(scored):,} issues"
    return Row(name, f"Logistic regression: {share_right(by_classifier)}", share_right(by_bot))


def _duplicates(project: str, issues: Issues, report: dict[str, Any]) -> Row:
    """Scores how often a duplicate's original is among the five issues that are offered as related."""
    originals = _originals(issues)

    def share_found(related_to: Callable[[int], list[int]]) -> str:
        hits = [number for number, original in originals.items() if original in related_to(number)]
        return f"{len(hits) / max(1, len(originals)):.2f}"

    baseline = share_found(tf_idf(issues))
    by_bot = share_found(lambda number: report["related"].get(str(number), []))
    return Row(f"Original in the top 5: {project}, {len(originals)} duplicates", f"TF-IDF: {baseline}", by_bot)


def _originals(issues: Issues) -> dict[int, int]:
    """Returns, for each duplicate, the first earlier issue that a comment names as its original."""
    originals: dict[int, int] = {}
    for number, issue in issues.items():
        for comment in issue["comment_data"]:
            for named in map(int, _DUPLICATE.findall(comment["body"] or "")):
                if named in issues and named < number:
                    originals.setdefault(number, named)
    return originals
