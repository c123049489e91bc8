"""What the extra `meaning` adds, through the command line: paraphrased questions, notes in other words, and LoCoMo."""

import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks import recall
from benchmarks.bench import SIX6, Bench, Row
from tests.fakes.deployment import CLEAN, WITH_MEANING, records

_DISTRACTORS_OF_EACH_KIND = 150
_FIRST_DAY = date(2026, 1, 1)


def six6(folder: Path, variables: dict[str, str], *arguments: str, typed: str = "") -> str:
    """Runs a command on the mind in a folder, and returns what it printed."""
    command = [*SIX6, *arguments, "--base-dir", str(folder)]
    done = subprocess.run(
        command, input=typed, cwd=folder, env=CLEAN | variables, capture_output=True, text=True, check=True
    )
    return done.stdout


def facts_found(pairs: list[list[str]], titles: list[str], turns: list[str], variables: dict[str, str]) -> int:
    """Returns how many questions have their fact in the top 3. The titles are further facts, and the turns notes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "memory").mkdir()
        (folder / "MEMORY.md").write_text("".join(f"- {text}\n" for text in [fact for fact, _ in pairs] + titles))
        (folder / f"memory/{_FIRST_DAY}.md").write_text("".join(f"- {text}\n" for text in turns))
        typed = "\n".join(question for _, question in pairs)
        results = records(six6(folder, variables, "recall", "-", "--json", "--limit=3", typed=typed))
    return sum(any(fact in hit["text"] for hit in hits) for (fact, _), hits in zip(pairs, results, strict=True))


def waterings(cases: dict[str, Any], variables: dict[str, str]) -> str:
    """Writes each note on a day of its own, and says how many watered their idea, and how many another."""
    notes = [(idea[0], note) for idea in cases["ideas"] for note in idea[1:]]
    notes += [("", note) for note in cases["unrelated"]]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seeds_file = folder / "data/topic-lab-seeds.jsonl"
        for topic, *_ in cases["ideas"]:
            six6(folder, {"SIX6_NOW": f"{_FIRST_DAY}T12:00:00Z"}, "idea", topic)
        meant_by_log = {}
        for days, (topic, note) in enumerate(notes, 1):
            day = _FIRST_DAY + timedelta(days)
            log = f"memory/{day}.md"
            (folder / log).write_text(f"- **[10:00:00]** {note}\n")
            meant_by_log[log] = topic
            if days % 7 == 0 or days == len(notes):  # A note is news for a week.
                six6(folder, variables | {"SIX6_NOW": f"{day}T12:00:00Z"}, "run")
        seeds = records(seeds_file.read_text())
    pairs = [(seed["topic"], meant_by_log[note["url"]]) for seed in seeds for note in seed["growth"].get("water", [])]
    right = sum(topic == meant for topic, meant in pairs)
    unrelated = sum(not meant for _, meant in pairs)
    return f"{right} their own, {len(pairs) - right - unrelated} another, and {unrelated} of the unrelated"


def measure(bench: Bench) -> Iterator[Row]:
    """Yields each figure with words alone, and with the extra. The constants were chosen on other cases than these."""
    cases = tomllib.loads(Path(__file__).with_name("paraphrases.toml").read_text())["held_out"]
    conversations = recall.conversations(bench)[2:]
    titles = [issue["title"] for issue in bench.issues(bench.busy).values()][-_DISTRACTORS_OF_EACH_KIND:]
    turns = [" ".join(turn["text"].split()) for turn in conversations[0]["turns"][:_DISTRACTORS_OF_EACH_KIND]]
    both = [{}, WITH_MEANING]

    found = [str(facts_found(cases["facts"], titles, turns, variables)) for variables in both]
    texts = len(cases["facts"]) + len(titles) + len(turns)
    yield Row(f"The fact in the top 3 of {texts} texts, for {len(cases['facts'])} paraphrased questions", *found)

    notes = f"{2 * len(cases['ideas'])} notes in other words and {len(cases['unrelated'])} unrelated ones"
    yield Row(f"Waterings of {len(cases['ideas'])} ideas by {notes}", *(waterings(cases, each) for each in both))

    shares = [recall.shares_found(conversations, partial(recall.through_six6, variables=each)) for each in both]
    yield Row(f"Evidence in the top 10, {len(shares[0])} questions", *(f"{fmean(each):.2f}" for each in shares))
