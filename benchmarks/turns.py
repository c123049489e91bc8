"""Does the front name the pull requests that were dropped, and leave out those that were their author's turn?

All is scored against the raw backups and the briefs' text, with none of the bot's own reasoning.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from benchmarks.bench import Bench, Row
from six6_bot.protocol.forge import MEMBER_ASSOCIATIONS

Record = dict[str, Any]
Stretch = tuple[datetime, datetime]

_DROPPED_AFTER = timedelta(days=14)
_DORMANT_AFTER = timedelta(days=180)
_MORNINGS_NEEDED = 3
_MORNING = time(6, tzinfo=UTC)
_FOREVER = datetime.max.replace(tzinfo=UTC)
_WAITING_LABEL = "Waiting for author"
_THREAD_LINK = re.compile(r"\]\(\S+?/(?:issues|pull|discussions)/(\d+)")


def measure(bench: Bench) -> Iterator[Row]:
    """Yields the dropped pull requests that were shown, the front's size and variety, and the lines out of place."""
    fronts = read_fronts(bench.period().mind)
    yield dropped_pulls(bench.folder(bench.busy), fronts)
    yield repetition(fronts)
    quiet = bench.folder(bench.quiet)
    yield dormant_lines(quiet, read_fronts(bench.replay(quiet).mind))
    reviewed = bench.folder(bench.reviewed)
    unlabelled = without_labels(reviewed, bench.scratch / "unlabelled")
    yield lines_out_of_turn(reviewed, read_fronts(bench.replay(unlabelled, "--step", "6h").mind))


def read_fronts(mind: Path) -> dict[date, list[str]]:
    """Returns the list lines of each morning's front."""
    fronts = {}
    for path in sorted(mind.glob("briefs/*.md")):
        front = path.read_text(encoding="utf-8").partition("<details>")[0]
        fronts[date.fromisoformat(path.stem)] = [line for line in front.splitlines() if line.startswith("- ")]
    return fronts


def thread_of(line: str) -> int | None:
    """Returns the number of the thread that a line names first."""
    link = _THREAD_LINK.search(line)
    return int(link[1]) if link else None


def dropped_pulls(backup: Path, fronts: dict[date, list[str]]) -> Row:
    """Counts the dropped pull requests that were on the front for three mornings during their wait."""
    mornings = _mornings_by_thread(fronts)
    first, last = _morning_of(min(fronts)), _morning_of(max(fronts))
    shown = []
    missed = []
    for pull in _records(backup / "pulls"):
        waits = [wait for wait in _waits(pull) if min(wait[1], last) - max(wait[0], first) >= _DROPPED_AFTER]
        if waits:
            times = sum(_is_within(morning, waits) for morning in mornings[pull["number"]])
            (shown if times >= _MORNINGS_NEEDED else missed).append(pull["number"])
    result = f"{len(shown)} of {len(shown) + len(missed)}"
    if missed:
        result += f". Missed: {', '.join(f'#{number}' for number in sorted(missed))}"
    return Row("Dropped pull requests on the front for three mornings", "", result)


def repetition(fronts: dict[date, list[str]]) -> Row:
    """Gives the longest front, the longest that a thread stood there, and how often a front repeated the last."""
    threads = [{thread_of(line) for line in lines} - {None} for lines in fronts.values()]
    longest_stay = 0
    for number in set().union(*threads):
        stays = [len(list(days)) for is_there, days in groupby(number in front for front in threads) if is_there]
        longest_stay = max(longest_stay, *stays)
    repeated = sum(yesterday == today for yesterday, today in pairwise(threads))
    result = f"At most {max(map(len, fronts.values()))} lines, and {longest_stay} mornings running for a thread."
    return Row(f"The front on {len(fronts)} mornings", "", f"{result} {repeated} named the same threads as the last")


def dormant_lines(backup: Path, fronts: dict[date, list[str]]) -> Row:
    """Counts the front lines about a thread in which no person had written for 180 days."""
    mornings = _mornings_by_thread(fronts)
    dormant = 0
    for thread in [*_records(backup / "issues"), *_records(backup / "pulls")]:
        posts = [*(thread.get("comment_data") or []), *(thread.get("comment_regular_data") or [])]
        written = [_time(post["created_at"]) for post in [thread, *(post for post in posts if not _is_by_bot(post))]]
        awake = [(at, at + _DORMANT_AFTER) for at in written]
        dormant += sum(not _is_within(morning, awake) for morning in mornings[thread["number"]])
    lines = sum(map(len, fronts.values()))
    result = f"{dormant / max(1, lines):.1%} ({dormant} of {lines:,})"
    return Row(f"Front lines of {backup.name} about dormant threads", "", result)


def without_labels(backup: Path, copy: Path) -> Path:
    """Copies a backup in github-metadata-backup's form without its labels and their events, and returns the copy."""
    for path in backup.glob("*/*.json"):
        data = json.loads(path.read_bytes())
        (data.get("pull") or data["issue"])["labels"] = []
        data["events"] = [event for event in data["events"] if event["event"] not in ("labeled", "unlabeled")]
        target = copy / path.relative_to(backup)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(json.dumps(data), encoding="utf-8")
    return copy


def lines_out_of_turn(backup: Path, fronts: dict[date, list[str]]) -> Row:
    """Counts the lines about a pull request whose author owed the next step. The baseline is all that were open."""
    mornings = _mornings_by_thread(fronts)
    every_morning = [_morning_of(day) for day in fronts]
    lines = []
    open_pulls = []
    for data in _records(backup / "pulls"):
        pull = data["pull"]
        owed = _labelled_as_waiting(data) + _unanswered_requests(data)
        while_open = [(_time(pull["created_at"]), _time(pull.get("closed_at")))]
        lines += [_is_within(morning, owed) for morning in mornings[pull["number"]]]
        open_pulls += [_is_within(morning, owed) for morning in every_morning if _is_within(morning, while_open)]
    baseline = f"Every open pull request: {sum(open_pulls) / max(1, len(open_pulls)):.1%}"
    result = f"{sum(lines) / max(1, len(lines)):.1%} ({sum(lines)} of {len(lines):,})"
    return Row("Lines about a pull request while its author owed the next step", baseline, result)


def _waits(pull: Record) -> list[Stretch]:
    """Returns the stretches in which the author had the last word, if it is an outsider's and was merged in the end."""
    if pull["author_association"] in MEMBER_ASSOCIATIONS or not pull.get("merged_at") or _is_by_bot(pull):
        return []
    comments = [*(pull.get("comment_data") or []), *(pull.get("comment_regular_data") or [])]
    posts = [post for post in [pull, *comments] if not _is_by_bot(post) and post["created_at"] <= pull["merged_at"]]
    posts.sort(key=lambda post: post["created_at"])
    ends = [post["created_at"] for post in posts[1:]] + [pull["merged_at"]]
    return [
        (_time(post["created_at"]), _time(end))
        for post, end in zip(posts, ends, strict=True)
        if _login(post) == _login(pull)
    ]


def _labelled_as_waiting(data: Record) -> list[Stretch]:
    changes = [event for event in data["events"] if (event.get("label") or {}).get("name") == _WAITING_LABEL]
    return [
        (_time(change["created_at"]), _time(following.get("created_at")))
        for change, following in pairwise([*changes, {}])
        if change["event"] == "labeled"
    ]


def _unanswered_requests(data: Record) -> list[Stretch]:
    """Returns the time from each request for changes until the author next wrote or pushed."""
    author = _login(data["pull"])
    answers = []
    for event in data["events"] + data["comments"]:
        if event.get("event") == "committed":
            answers.append(_time(event["committer"]["date"]))
        elif _login(event) == author and event.get("event") in (None, "commented", "reviewed", "head_ref_force_pushed"):
            answers.append(_time(event.get("submitted_at") or event.get("created_at")))
    reviews = [event for event in data["events"] if event["event"] == "reviewed"]
    requests = [_time(review["submitted_at"]) for review in reviews if review["state"].lower() == "changes_requested"]
    return [(asked, min((answer for answer in answers if answer > asked), default=_FOREVER)) for asked in requests]


def _mornings_by_thread(fronts: dict[date, list[str]]) -> dict[int | None, list[datetime]]:
    mornings = defaultdict(list)
    for day, lines in fronts.items():
        for line in lines:
            mornings[thread_of(line)].append(_morning_of(day))
    return mornings


def _records(folder: Path) -> Iterator[Record]:
    return (json.loads(path.read_bytes()) for path in folder.glob("*.json"))


def _morning_of(day: date) -> datetime:
    return datetime.combine(day, _MORNING)


def _is_within(moment: datetime, stretches: list[Stretch]) -> bool:
    return any(start <= moment < end for start, end in stretches)


def _time(text: str | None) -> datetime:
    """Reads a time. What has none has not happened yet."""
    return datetime.fromisoformat(text) if text else _FOREVER


def _login(post: Record) -> str:
    return (post.get("user") or post.get("actor") or {}).get("login", "")


def _is_by_bot(post: Record) -> bool:
    return (post.get("user") or {}).get("type") == "Bot" or _login(post).endswith("[bot]")
