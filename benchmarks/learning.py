"""The whole history twice: with nobody to answer, and with a maintainer who refuses one kind and accepts the rest."""

from collections import Counter
from collections.abc import Iterator

from benchmarks.bench import Bench, Row


def measure(bench: Bench) -> Iterator[Row]:
    counts = []
    for script in ([], ["--refuse", "report", "--accept", "recurring,idea"]):
        opened = bench.replay(bench.folder(bench.busy), "--step", "6h", *script).report["opened"]
        counts.append(Counter(issue["title"].startswith("Who takes") for issue in opened))
    for is_refused, name in (
        (True, "questions about reports, all refused"),
        (False, "notices and ideas, all accepted"),
    ):
        yield Row(f"Learning: {name}", f"With no answers: {counts[0][is_refused]}", str(counts[1][is_refused]))
