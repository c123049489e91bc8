"""A maintainer for a replay, who always answers a kind of Issue in the same way, a day after it was opened."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from six6_bot.protocol.errors import UsageError
from six6_bot.protocol.signals import LOCAL, Signal, thread_subject
from six6_bot.reading import Reading
from six6_bot.rules.policy.feedback import feedback_kinds
from six6_bot.text.phrases import listing
from six6_bot.threads.intake import Intake
from six6_bot.threads.timeline import step

_DELAY = timedelta(days=1)


@dataclass
class ScriptedMaintainer:
    """A sense that gives the maintainer's answers as they fall due."""

    accepts_by_kind: dict[str, bool]
    """Any other kind gets no answer."""
    _pending_answers: list[Signal] = field(default_factory=list)

    @classmethod
    def from_options(cls, accept: str, refuse: str) -> "ScriptedMaintainer":
        """Returns the maintainer that `--accept` and `--refuse` describe. A kind in both is refused."""
        accepted = dict.fromkeys(_parse_kinds(accept), True)
        refused = dict.fromkeys(_parse_kinds(refuse), False)
        return cls(accepted | refused)

    def plan_answer(self, kind: str, number: int, opened_at: datetime, *, is_idea: bool) -> None:
        """Schedules the answer to an Issue that the bot has just opened. An idea is accepted by completing it."""
        if kind not in self.accepts_by_kind:
            return
        subject = thread_subject(LOCAL, number)
        answer = Signal(
            id=f"{subject}:command:script",
            kind="command",
            at=opened_at + _DELAY,
            repo=LOCAL,
            subject=subject,
            number=number,
            actor="the script",
            trust="writer",
        )
        if not self.accepts_by_kind[kind]:
            answer.state = "reject"
        elif is_idea:
            answer.kind = "closed"
            answer.state = "completed"
        else:
            answer.state = "approve"
        self._pending_answers.append(answer)

    def read(self, reading: Reading) -> None:
        """Adds the answers that are due to the reading."""
        for answer in (answer for answer in self._pending_answers if answer.at <= reading.now):
            if answer.kind == "command":
                reading.signals.append(answer)
            elif issue := reading.world.own_thread(answer.subject):
                closing = replace(step("closed", answer.at, answer.state), actor=answer.actor, trust="writer")
                intake = Intake(reading.world, LOCAL, reading.now, answer.at, answer.at)
                reading.added += intake.take([replace(issue, events=[*map(replace, issue.events), closing])])
        self._pending_answers = [answer for answer in self._pending_answers if answer.at > reading.now]


def _parse_kinds(text: str) -> list[str]:
    kinds = text.lower().replace(",", " ").split()
    known = [kind.name for kind in feedback_kinds()]
    for kind in kinds:
        if kind not in known:
            raise UsageError(f"`{kind}` is no kind of Issue", f"The kinds are {listing(known)}.")
    return kinds
