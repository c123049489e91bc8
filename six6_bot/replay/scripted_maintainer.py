"""A maintainer for a replay, who always answers a kind of Issue in the same way, a day after it was opened."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from six6_bot.protocol.signals import LOCAL, Signal, item_subject
from six6_bot.senses.reading import Reading

_DELAY = timedelta(days=1)


@dataclass
class ScriptedMaintainer:
    accepts: dict[str, bool]
    """By kind. Any other kind gets no answer."""
    _answers: list[Signal] = field(default_factory=list)

    def notice(self, kind: str, number: int, at: datetime, *, is_idea: bool) -> None:
        if kind not in self.accepts:
            return
        subject = item_subject(LOCAL, number)
        answer = Signal(id=f"{subject}:command:script", kind="command", at=at + _DELAY, repo=LOCAL, subject=subject)
        answer.number, answer.actor, answer.trust = number, "the script", "writer"
        answer.state = "approve" if self.accepts[kind] else "reject"
        if is_idea and self.accepts[kind]:
            answer.kind, answer.state = "closed", "completed"
        self._answers.append(answer)

    def read(self, reading: Reading) -> None:
        reading.signals += [answer for answer in self._answers if answer.at <= reading.now]
        self._answers = [answer for answer in self._answers if answer.at > reading.now]
