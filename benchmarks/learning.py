"""The whole history twice: with nobody to answer, and with a maintainer who refuses one kind and accepts the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.bench import Bench, Row
from benchmarks.judgement import is_about_a_report


class OpenedCounts(NamedTuple):
    """How many of the bot's Issues were questions about reports, and how many were anything else."""

    reports: int
    others: int


def measure(bench: Bench) -> Iterator[Row]:
    """Yields how the answers change the number of Issues of the refused kind, and of the accepted kinds."""
    unanswered = _count_opened(bench)
    answered = _count_opened(bench, "--refuse", "report", "--accept", "recurring,idea")
    yield _row("questions about reports, all refused", unanswered.reports, answered.reports)
    yield _row("notices and ideas, all accepted", unanswered.others, answered.others)


def _count_opened(bench: Bench, *answer_flags: str) -> OpenedCounts:
    opened = bench.replay(bench.folder(bench.busy), "--step", "6h", *answer_flags).report["opened"]
    reports = [issue for issue in opened if is_about_a_report(issue)]
    return OpenedCounts(reports=len(reports), others=len(opened) - len(reports))


def _row(name: str, unanswered: int, answered: int) -> Row:
    return Row(f"Learning: {name}", f"With no answers: {unanswered}", str(answered))
