"""Reads the thumbs on the bot's own Issues. They fire no event and move no `updated_at`, so they are polled."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Gone
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.signals import Cursor
from six6_bot.reading.kinds import SignalKind
from six6_bot.reading.reading import Reading
from six6_bot.sources import payloads

KINDS = (SignalKind(name="reactions", noun="change of thumbs"),)

_MOST_LOOKUPS = 10
_VOTES = {"+1": 1, "-1": -1}


class _ThumbCount(NamedTuple):
    """What the cursor holds for one Issue."""

    up: int
    down: int
    leaning: int
    """1 if the people with write access are mostly for it, -1 if they are against it, and 0 if neither."""


@dataclass(frozen=True)
class ThumbsReader:
    """Reads the thumbs in one repository."""

    forge: Forge
    repo: str

    def read(self, reading: Reading, label: str, numbers: set[int]) -> None:
        """Adds a signal for each of these Issues whose thumbs have changed. One request lists them by their label."""
        reading.count_request()
        cursor = reading.cursor(self.repo, f"{label} thumbs")
        cursor.seen = {key: counts for key, counts in cursor.seen.items() if int(key) in numbers}
        for issue in self.forge.labelled(self.repo, label).items:
            if issue.number in numbers:
                self._add_if_changed(reading, cursor, issue)

    def _add_if_changed(self, reading: Reading, cursor: Cursor, issue: Issue) -> None:
        """Asks who gave the thumbs only when the counts have moved, since that costs requests."""
        key = str(issue.number)
        last = _ThumbCount(*map(int, cursor.seen.get(key, "0 0 0").split()))
        up = int(issue.reactions.get("+1") or 0)
        down = int(issue.reactions.get("-1") or 0)
        if up == last.up and down == last.down:
            return
        leaning = self._writers_leaning(reading, issue.number)
        facts = {"up": up, "down": down, "swing": leaning - last.leaning}
        reading.signals.append(payloads.reactions_signal(self.repo, issue, reading.now, facts))
        cursor.seen[key] = f"{up} {down} {leaning}"

    def _writers_leaning(self, reading: Reading, number: int) -> int:
        """Returns 1, -1 or 0, as the thumbs of the people with write access add up."""
        total = 0
        reading.count_request()
        with suppress(Gone):
            thumbs = [reaction for reaction in self.forge.reactions(self.repo, number) if reaction.content in _VOTES]
            for thumb in thumbs[:_MOST_LOOKUPS]:
                reading.count_request()
                if self.forge.access_of(self.repo, thumb.user.login) == "write":
                    total += _VOTES[thumb.content]
        if total == 0:
            return 0
        return 1 if total > 0 else -1
