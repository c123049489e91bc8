"""Thumbs on the bot's own Issues. They fire no event and move no `updated_at`, so the open ones are polled."""

from contextlib import suppress
from dataclasses import dataclass

from six6_bot.protocol.errors import Gone
from six6_bot.protocol.ports import Forge
from six6_bot.senses import payloads
from six6_bot.senses.kind import SignalKind
from six6_bot.senses.reading import Reading

KINDS = (SignalKind(name="reactions", noun="change of thumbs"),)

_MOST_LOOKUPS = 10
_VOTES = {"+1": 1, "-1": -1}


@dataclass(frozen=True)
class Thumbs:
    """For each Issue the cursor holds the thumbs up, the thumbs down, and which way the writers among them lean."""

    forge: Forge
    repo: str

    def read(self, reading: Reading, label: str, numbers: set[int]) -> None:
        """One request lists all that have the label. Who gave a thumb is asked only when the counts have moved."""
        reading.spend()
        cursor = reading.cursor(self.repo, f"{label} thumbs")
        cursor.seen = {key: seen for key, seen in cursor.seen.items() if int(key) in numbers}
        for issue in self.forge.labelled(self.repo, label).items:
            up, down = (int(issue.reactions.get(thumb) or 0) for thumb in _VOTES)
            *counts, leaned = map(int, cursor.seen.get(str(issue.number), "0 0 0").split())
            if issue.number in numbers and counts != [up, down]:
                leaning = self._leaning(reading, issue.number)
                facts = {"up": up, "down": down, "swing": leaning - leaned}
                reading.signals.append(payloads.reactions_signal(self.repo, issue, reading.now, facts))
                cursor.seen[str(issue.number)] = f"{up} {down} {leaning}"

    def _leaning(self, reading: Reading, number: int) -> int:
        total = 0
        reading.spend()
        with suppress(Gone):
            thumbs = [given for given in self.forge.reactions(self.repo, number) if given.content in _VOTES]
            for thumb in thumbs[:_MOST_LOOKUPS]:
                reading.spend()
                total += _VOTES[thumb.content] * self.forge.can_write(self.repo, thumb.user.login)
        return (total > 0) - (total < 0)
