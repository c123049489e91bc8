"""Maintainers' verdicts move a weight for each kind of Issue, and the weight moves the bar for the next one."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from six6_bot.protocol.feedback import KINDS, Feedback, Outcome, Verdict, Weight
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.settings import Settings
from six6_bot.store.disk import Store
from six6_bot.store.files import FEEDBACK
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

_POINTS: dict[Outcome, float] = {"accepted": 1, "liked": 0.5, "ignored": -0.25, "disliked": -0.5, "refused": -1}
_BOUND = 4
_DRIFT = timedelta(days=90)
"""A point fades in this time, or a kind that fell silent could never earn its way back."""
_KEPT, _RATED, _SHOWN = 200, 20, 4
_URGENT = ("ci", "alert")


def feedback_kind(finding: Finding) -> str:
    """Empty for what a person brought up, which says nothing about the bot's judgement."""
    if finding.rule == "seed":
        return {"rules": "idea", "model": "daydream"}.get(finding.origin, "")
    kind = {"rules": finding.rule, "model": finding.thread}.get(finding.origin, "")
    return kind if kind in KINDS else ""


@dataclass(frozen=True)
class FeedbackWeights:
    record: Feedback
    now: datetime
    learns: bool

    @classmethod
    def of(cls, store: Store, settings: Settings, now: datetime) -> Self:
        return cls(FEEDBACK.view(store) if settings.attention.learn else Feedback(), now, settings.attention.learn)

    def weight(self, kind: str) -> float:
        stored = self.record.weights.get(kind, Weight())
        faded = max(0, (self.now - (stored.at or self.now)) // _DRIFT)
        return math.copysign(max(0, min(_BOUND, abs(stored.points)) - faded), stored.points) or 0.0

    def margin(self, kind: str) -> int:
        """What is added to a finding's importance. One verdict is about one case, so the first point moves nothing."""
        whole = math.trunc(self.weight(kind))
        return 0 if kind in _URGENT else whole - (whole > 0) + (whole < 0)

    def quieter(self) -> list[str]:
        return [kind for kind in KINDS if self.margin(kind) < 0]

    def acceptance(self) -> tuple[int, int]:
        """How many of its latest Issues were taken up, and of how many."""
        ended = [v.outcome for v in self.record.verdicts if v.outcome not in ("liked", "disliked")][-_RATED:]
        return ended.count("accepted"), len(ended)

    def track_record(self, thread: str) -> list[str]:
        """The record cut to one thread, as lines for its prompt."""
        own = [verdict for verdict in self.record.verdicts if verdict.thread == thread]
        welcome = sum(_POINTS[verdict.outcome] > 0 for verdict in own)
        lead = f"Maintainers welcomed {welcome} of the {len(own)} things that you raised. Look for more like those:"
        return [lead, *(f"- {v.outcome.capitalize()}: {one_line(v.about)}" for v in own[-_SHOWN:])] if own else []

    def note(self, store: Store, finding: Finding, outcome: Outcome) -> None:
        if not (self.learns and (kind := feedback_kind(finding))):
            return
        points = max(-_BOUND, min(_BOUND, self.weight(kind) + _POINTS[outcome]))
        record = FEEDBACK.load(store)
        record.weights[kind] = Weight(points=points, at=self.now)
        thread = {"idea": "librarian", "daydream": "daydream"}.get(kind, finding.thread)
        verdict = Verdict(at=self.now, kind=kind, thread=thread, outcome=outcome, about=shorten(finding.summary, 90))
        record.verdicts = [*record.verdicts, verdict][-_KEPT:]
        FEEDBACK.save(store, record)
