"""Writes a sample of a replay's front lines for a judge, each with its thread's raw history up to that morning.

Run it as `python -m benchmarks.sheets BACKUP HOW_MANY REPLAY_FOLDER ...`, on daily replays. A sheet says nothing of
the rules.
"""

import json
import random
import re
import sys
from collections import Counter
from datetime import date
from pathlib import Path

from benchmarks.turns import Record, read_fronts, thread_of

_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_QUOTED_LINE = re.compile(r"^>.*$", re.MULTILINE)
_LONGEST_POST = 600
_LATEST_ENTRIES = 14
_UNTOLD_EVENTS = ("mentioned", "subscribed", "unsubscribed", "referenced")
_MORNINGS_TO_SETTLE = 7
_MOST_OF_ONE_THREAD = 2


def draw(minds: list[Path], size: int) -> list[tuple[date, str]]:
    """Draws from all lines of all mornings after a replay's first week, so that one which stands longer is likelier."""
    fronts = [front for mind in minds for front in list(read_fronts(mind).items())[_MORNINGS_TO_SETTLE:]]
    lines = [(day, line) for day, front in fronts for line in front]
    random.Random(0).shuffle(lines)
    times: Counter[int | str] = Counter()
    drawn = []
    for day, line in lines:
        subject = thread_of(line) or line
        times[subject] += 1
        if times[subject] <= _MOST_OF_ONE_THREAD:
            drawn.append((day, line))
    return drawn[:size]


def _sheet(backup: Path, day: date, line: str) -> str:
    numbers = dict.fromkeys(re.findall(r"\[#(\d+)\]", line))
    paths = [path for number in numbers for path in backup.glob(f"*/{number}.json")]
    histories = [raw_history(path, str(day)) for path in paths[:4]]
    words = _LINK.sub(r"\1", line)
    return "\n".join([f"## {backup.name}, {day:%A %d %B %Y}", f"LINE {words}", *histories, ""])


def raw_history(path: Path, until: str) -> str:
    """Returns a thread's opening and its latest entries before a time."""
    data = json.loads(path.read_bytes())
    thread = data.get("pull") or data.get("issue") or data
    records = []
    for key in ("events", "comments", "comment_data", "comment_regular_data"):
        if isinstance(data.get(key), list):
            records += [record for record in data[key] if record.get("event") not in _UNTOLD_EVENTS]
    entries = [_entry(record) for record in records]
    if thread.get("closed_at"):
        entries.append(f"{thread['closed_at'][:16]} CLOSED")
    earlier = sorted(entry for entry in entries if entry < until)
    heading = f"### {path.parent.name} #{thread['number']}: {thread['title']} ({len(earlier)} entries so far)"
    return "\n".join([heading, _entry(thread), *earlier[-_LATEST_ENTRIES:]])


def _entry(record: Record) -> str:
    at = record.get("submitted_at") or record.get("created_at") or (record.get("committer") or {}).get("date") or "?"
    login = (record.get("user") or record.get("actor") or {}).get("login", "")
    what = [record.get("event"), (record.get("label") or {}).get("name"), record.get("author_association")]
    if record.get("event") == "reviewed":
        what.append(record.get("state"))
    text = " ".join(_QUOTED_LINE.sub("", record.get("body") or "").split())
    if len(text) > _LONGEST_POST:
        text = f"{text[: _LONGEST_POST // 2]} […] {text[-_LONGEST_POST // 2 :]}"
    return f"{at[:16]} {login} ({', '.join(filter(None, what))}) {text}"


if __name__ == "__main__":
    backup, size, *minds = sys.argv[1:]
    for day, line in draw(list(map(Path, minds)), int(size)):
        print(_sheet(Path(backup), day, line))
