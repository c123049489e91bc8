"""Reads the thumbs on the bot's own Issues. They fire no event and move no `updated_at`, so they are polled."""

from contextlib import suppress

from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Gone
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.seeds import IDEA
from six6_bot.protocol.signals import Signal, SignalKind, thread_subject
from six6_bot.reading import Reading

THUMBS = SignalKind(name="reactions", noun="change of thumbs")
KINDS = (THUMBS,)

_MOST_LOOKUPS = 10
_VOTES = {"+1": 1, "-1": -1}


def read_thumbs(forge: Forge, repo: str, reading: Reading) -> None:
    """Adds a signal for each open idea and question whose thumbs have changed."""
    open_ideas = {idea.number for idea in reading.idea_issues if idea.repo == repo and not idea.fate}
    for label, numbers in {IDEA: open_ideas, NEEDS_DECISION: reading.open_questions}.items():
        if numbers:
            with reading.source(repo, "reactions"):
                _read_labelled(forge, repo, reading, label, numbers)


def _read_labelled(forge: Forge, repo: str, reading: Reading, label: str, numbers: set[int]) -> None:
    """Lists these Issues in one request, and asks who gave the thumbs only where the counts have moved.

    For each Issue the cursor holds its thumbs up, its thumbs down and the writers' leaning.
    """
    reading.count_request()
    cursor = reading.cursor(repo, f"{label} thumbs")
    cursor.seen = {key: counts for key, counts in cursor.seen.items() if int(key) in numbers}
    for issue in forge.labelled(repo, label).items:
        last_up, last_down, last_leaning = map(int, cursor.seen.get(str(issue.number), "0 0 0").split())
        up = int(issue.reactions.get("+1") or 0)
        down = int(issue.reactions.get("-1") or 0)
        if issue.number not in numbers or (up, down) == (last_up, last_down):
            continue
        leaning = _writers_leaning(forge, repo, reading, issue.number)
        subject = thread_subject(repo, issue.number)
        signal = Signal(
            id=f"{subject}:reactions:{reading.now:%Y%m%d%H%M%S}",
            kind=THUMBS.name,
            at=reading.now,
            repo=repo,
            subject=subject,
            number=issue.number,
            url=issue.html_url,
            facts={"up": up, "down": down, "swing": leaning - last_leaning},
        )
        reading.signals.append(signal)
        cursor.seen[str(issue.number)] = f"{up} {down} {leaning}"


def _writers_leaning(forge: Forge, repo: str, reading: Reading, number: int) -> int:
    """Returns 1 if the people with write access are mostly for it, -1 if they are against it, and 0 if neither."""
    total = 0
    reading.count_request()
    with suppress(Gone):
        thumbs = [reaction for reaction in forge.reactions(repo, number) if reaction.content in _VOTES]
        for thumb in thumbs[:_MOST_LOOKUPS]:
            reading.count_request()
            if forge.access_of(repo, thumb.user.login) == "write":
                total += _VOTES[thumb.content]
    return max(-1, min(total, 1))
