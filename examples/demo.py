"""Writes a small made-up history, in the form that github-backup gives, ending today.

The project, its threads and its accounts are all invented. `make demo` replays it.
"""

import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

REPO = "https://example.invalid/made-up/teapot"
MAINTAINER = "maintainer"


class MadeUpReply(NamedTuple):
    """A comment, some hours after its issue was opened."""

    hours_later: int
    author: str
    text: str


class MadeUpIssue(NamedTuple):
    """An issue with its comments. With `closed_as`, it is closed for that reason along with its last comment."""

    days_ago: float
    author: str
    title: str
    body: str
    replies: tuple[MadeUpReply, ...] = ()
    closed_as: str = ""


class MadeUpPull(NamedTuple):
    """An open pull request. With `approved_after`, the maintainer approved it that many hours after it was opened."""

    days_ago: float
    author: str
    title: str
    body: str
    approved_after: int = 0


ISSUES = [
    MadeUpIssue(
        days_ago=20,
        author="user-1",
        title="Support Fahrenheit in the status line",
        body="It shows Celsius only.",
        replies=(MadeUpReply(hours_later=5, author=MAINTAINER, text="Good idea, a patch is welcome."),),
    ),
    MadeUpIssue(
        days_ago=19,
        author="user-2",
        title="Crash in steep_timer_reset when the lid opens",
        body="Segmentation fault in steep_timer_reset.",
        replies=(MadeUpReply(hours_later=3, author=MAINTAINER, text="Fixed on main."),),
        closed_as="completed",
    ),
    MadeUpIssue(
        days_ago=15,
        author="user-13",
        title="steep_timer_reset: segfault after a power cut",
        body="Segmentation fault in steep_timer_reset.",
        replies=(MadeUpReply(hours_later=6, author=MAINTAINER, text="Fixed, I hope for good."),),
        closed_as="completed",
    ),
    MadeUpIssue(
        days_ago=12,
        author="user-3",
        title="Brewing schedule is an hour late after the clock change",
        body="Since daylight saving ended, the brewing schedule starts an hour late.",
        replies=(
            MadeUpReply(
                hours_later=2,
                author=MAINTAINER,
                text="The schedule caches its offset. Save it once more, and it runs on time again.",
            ),
        ),
        closed_as="completed",
    ),
    MadeUpIssue(
        days_ago=9,
        author="user-4",
        title="Document the descaling command",
        body="The manual does not mention it.",
    ),
    MadeUpIssue(
        days_ago=6,
        author="user-5",
        title="Schedule starts an hour late",
        body="My brewing schedule is an hour late since the clock change.",
        replies=(MadeUpReply(hours_later=1, author=MAINTAINER, text="Duplicate of #4"),),
        closed_as="duplicate",
    ),
    MadeUpIssue(
        days_ago=5,
        author="user-6",
        title="Crash in steep_timer_reset with two pots",
        body="A segmentation fault in steep_timer_reset, every time.",
        replies=(
            MadeUpReply(hours_later=20, author="user-7", text="Same here."),
            MadeUpReply(hours_later=30, author="user-8", text="Here too, on the latest version."),
        ),
    ),
    MadeUpIssue(
        days_ago=4.5,
        author="user-14",
        title="Water level reads empty with a full tank",
        body="The level reads empty, but the tank is full.",
        replies=(MadeUpReply(hours_later=2, author=MAINTAINER, text="Wipe the sensor."),),
        closed_as="not_planned",
    ),
    MadeUpIssue(
        days_ago=4,
        author="user-9",
        title="Tea is brewed an hour late",
        body="The schedule says 7:00, and brewing starts an hour late.",
        replies=(MadeUpReply(hours_later=2, author=MAINTAINER, text="Duplicate of #4"),),
        closed_as="duplicate",
    ),
    MadeUpIssue(
        days_ago=2,
        author="user-10",
        title="Wrong schedule time since daylight saving ended",
        body="Brewing is an hour late every morning.",
        replies=(MadeUpReply(hours_later=1, author=MAINTAINER, text="Duplicate of #4"),),
        closed_as="duplicate",
    ),
    MadeUpIssue(
        days_ago=1.8,
        author="user-15",
        title="Full tank, but the water level reads empty",
        body="It reads empty although the water tank is full.",
        replies=(MadeUpReply(hours_later=2, author=MAINTAINER, text="Limescale on the sensor. Wipe it."),),
        closed_as="not_planned",
    ),
    MadeUpIssue(
        days_ago=1.5,
        author="user-16",
        title="Water level stuck on empty",
        body="The tank is full and the water level reads empty.",
        replies=(
            MadeUpReply(hours_later=1, author="user-17", text="Mine too."),
            MadeUpReply(hours_later=2, author=MAINTAINER, text="Please wipe the sensor."),
        ),
        closed_as="not_planned",
    ),
    MadeUpIssue(
        days_ago=1,
        author="user-11",
        title="Saved recipes: data loss when the disk is full",
        body="The recipe file is left empty.",
    ),
    MadeUpIssue(
        days_ago=0.1,
        author="user-12",
        title="Crash when the water tank is removed",
        body="It exits at once.",
        replies=(MadeUpReply(hours_later=1, author=MAINTAINER, text="Thanks, I am looking into it."),),
    ),
]

PULLS = [
    MadeUpPull(days_ago=12, author="user-18", title="Add a Welsh translation", body="All strings.", approved_after=30),
    MadeUpPull(days_ago=8, author="user-4", title="Describe descaling in the manual", body="Fixes #5."),
]


def post_fields(at: datetime, author: str, body: str, url: str) -> dict[str, object]:
    """Returns the fields that an issue and a comment share."""
    return {
        "created_at": at.isoformat(),
        "user": {"login": author},
        "body": body,
        "html_url": url,
        "author_association": "OWNER" if author == MAINTAINER else "NONE",
    }


def issue_fields(number: int, issue: MadeUpIssue, now: datetime) -> dict[str, object]:
    """Returns an issue with its comments, as github-backup stores it."""
    opened_at = now - timedelta(days=issue.days_ago)
    url = f"{REPO}/issues/{number}"
    comments = []
    for reply in issue.replies:
        comment = post_fields(opened_at + timedelta(hours=reply.hours_later), reply.author, reply.text, url)
        comment["id"] = number * 100 + reply.hours_later
        comments.append(comment)
    fields = post_fields(opened_at, issue.author, issue.body, url)
    fields |= {"number": number, "title": issue.title, "comment_data": comments}
    if issue.closed_as:
        fields |= {"state": "closed", "state_reason": issue.closed_as, "closed_at": comments[-1]["created_at"]}
    return fields


def pull_fields(number: int, pull: MadeUpPull, now: datetime) -> dict[str, object]:
    """Returns a pull request with its reviews, as github-backup stores it."""
    opened_at = now - timedelta(days=pull.days_ago)
    url = f"{REPO}/pull/{number}"
    reviews = []
    if pull.approved_after:
        review = post_fields(opened_at + timedelta(hours=pull.approved_after), MAINTAINER, "", url)
        reviews.append(review | {"id": number * 100, "state": "APPROVED"})
    fields = post_fields(opened_at, pull.author, pull.body, url)
    return fields | {"number": number, "title": pull.title, "review_data": reviews}


def milestone_fields(now: datetime) -> dict[str, object]:
    """Returns a milestone that is due soon and less than half done."""
    return {
        "number": 1,
        "title": "2.0",
        "open_issues": 4,
        "closed_issues": 3,
        "html_url": f"{REPO}/milestone/1",
        "due_on": (now + timedelta(days=6)).isoformat(),
        "updated_at": (now - timedelta(days=3)).isoformat(),
    }


def write_history(folder: Path, now: datetime) -> None:
    """Writes one file for the milestone, and one for each issue and pull request."""
    for part in ("issues", "pulls", "milestones"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    (folder / "milestones" / "1.json").write_text(json.dumps(milestone_fields(now)), encoding="utf-8")
    for number, issue in enumerate(ISSUES, 1):
        text = json.dumps(issue_fields(number, issue, now))
        (folder / "issues" / f"{number}.json").write_text(text, encoding="utf-8")
    for number, pull in enumerate(PULLS, len(ISSUES) + 1):
        text = json.dumps(pull_fields(number, pull, now))
        (folder / "pulls" / f"{number}.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_history(Path(sys.argv[1]), datetime.now(UTC).replace(microsecond=0))
    print("This is a made-up history of a made-up project, replayed offline through the real code.\n")
