"""Writes a small made-up history, in the form that github-backup gives, ending today.

The project, its issues and its accounts are all invented. `make demo` replays it.
"""

import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

REPO = "https://example.invalid/made-up/teapot"
MAINTAINER = "maintainer"

# Days ago, author, title, body, replies as (hours later, author, text), and how it was closed.
ISSUES = [
    (20, "user-1", "Support Fahrenheit in the status line", "It shows Celsius only.",
     [(5, MAINTAINER, "Good idea, a patch is welcome.")], None),
    (19, "user-2", "Crash in steep_timer_reset when the lid opens", "Segmentation fault in steep_timer_reset.",
     [(3, MAINTAINER, "Fixed on main.")], "completed"),
    (15, "user-13", "steep_timer_reset: segfault after a power cut", "Segmentation fault in steep_timer_reset.",
     [(6, MAINTAINER, "Fixed, I hope for good.")], "completed"),
    (12, "user-3", "Brewing schedule is an hour late after the clock change",
     "Since daylight saving ended, the brewing schedule starts an hour late.",
     [(2, MAINTAINER, "The schedule caches its offset. Save it once more, and it runs on time again.")], "completed"),
    (9, "user-4", "Document the descaling command", "The manual does not mention it.", [], None),
    (6, "user-5", "Schedule starts an hour late", "My brewing schedule is an hour late since the clock change.",
     [(1, MAINTAINER, "Duplicate of #4")], "duplicate"),
    (5, "user-6", "Crash in steep_timer_reset with two pots", "A segmentation fault in steep_timer_reset, every time.",
     [(20, "user-7", "Same here."), (30, "user-8", "Here too, on the latest version.")], None),
    (4.5, "user-14", "Water level reads empty with a full tank", "The level reads empty, but the tank is full.",
     [(2, MAINTAINER, "Wipe the sensor.")], "not_planned"),
    (4, "user-9", "Tea is brewed an hour late", "The schedule says 7:00, and brewing starts an hour late.",
     [(2, MAINTAINER, "Duplicate of #4")], "duplicate"),
    (2, "user-10", "Wrong schedule time since daylight saving ended", "Brewing is an hour late every morning.",
     [(1, MAINTAINER, "Duplicate of #4")], "duplicate"),
    (1.8, "user-15", "Full tank, but the water level reads empty", "It reads empty although the water tank is full.",
     [(2, MAINTAINER, "Limescale on the sensor. Wipe it.")], "not_planned"),
    (1.5, "user-16", "Water level stuck on empty", "The tank is full and the water level reads empty.",
     [(1, "user-17", "Mine too."), (2, MAINTAINER, "Please wipe the sensor.")], "not_planned"),
    (1, "user-11", "Saved recipes: data loss when the disk is full", "The recipe file is left empty.", [], None),
    (0.1, "user-12", "Crash when the water tank is removed", "It exits at once.",
     [(1, MAINTAINER, "Thanks, I am looking into it.")], None),
]  # fmt: skip


def post(at: datetime, author: str, body: str, url: str) -> dict[str, object]:
    association = "OWNER" if author == MAINTAINER else "NONE"
    fields = {"created_at": at.isoformat(), "user": {"login": author}, "body": body, "html_url": url}
    return fields | {"author_association": association}


def write_history(folder: Path, now: datetime) -> None:
    for part in ("issues", "milestones"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    milestone = {"number": 1, "title": "2.0", "open_issues": 4, "closed_issues": 3, "html_url": f"{REPO}/milestone/1"}
    dates = {"due_on": (now + timedelta(days=6)).isoformat(), "updated_at": (now - timedelta(days=3)).isoformat()}
    (folder / "milestones" / "1.json").write_text(json.dumps(milestone | dates), encoding="utf-8")
    for number, (days, author, title, body, replies, closed_as) in enumerate(ISSUES, 1):
        opened, url = now - timedelta(days=days), f"{REPO}/issues/{number}"
        comments = [
            post(opened + timedelta(hours=hours), who, text, url) | {"id": number * 100 + hours}
            for hours, who, text in replies
        ]
        issue = post(opened, author, body, url) | {"number": number, "title": title, "comment_data": comments}
        if closed_as:
            issue |= {"state": "closed", "state_reason": closed_as, "closed_at": comments[-1]["created_at"]}
        (folder / "issues" / f"{number}.json").write_text(json.dumps(issue), encoding="utf-8")


if __name__ == "__main__":
    write_history(Path(sys.argv[1]), datetime.now(UTC).replace(microsecond=0))
    print("This is a made-up history of a made-up project, replayed offline through the real code.\n")
