"""Learns from maintainers' answers: each moves a weight for its kind of Issue, which moves the bar for the next one.

A weight runs from -4 to 4, and a point fades in 90 days. A yes gives +1 and a no or a mute -1. A writer's thumb gives
half a point, and silence -0.25. One answer is about one case, so the first point either way moves no bar. When the
attention budget is short, the kind with the higher weight goes first.

To set a weight by hand, edit its `points` in `data/feedback.json`, and drop its `at` to keep it from fading.
"""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, Self

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.settings import Settings
from six6_bot.rules import RULES, rule_of
from six6_bot.rules.parts import FeedbackKind
from six6_bot.store.disk import Store
from six6_bot.store.records import Document
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line

Outcome = Literal["accepted", "refused", "liked", "disliked", "ignored"]

_POINTS: dict[Outcome, float] = {"accepted": 1, "liked": 0.5, "ignored": -0.25, "disliked": -0.5, "refused": -1}
_THUMBS: tuple[Outcome, ...] = ("liked", "disliked")
_MOST_POINTS = 4
_POINT_FADES_IN = timedelta(days=90)
"""Without fading, a kind that is no longer asked about could never get the answers that would bring it back."""
_VERDICTS_KEPT = 200
_VERDICTS_COUNTED_IN_BRIEF = 20
_VERDICTS_SHOWN_TO_A_MODEL = 4


class Weight(Record):
    """How welcome one kind of Issue has been. Above 0 is welcome."""

    points: float = Field(default=0, allow_inf_nan=False, description="From -4 to 4. Set it to 0 to start afresh.")
    at: Time | None = Field(default=None, description="From then on it drifts back to 0. With no time it stays.")


class Verdict(Record):
    """How the maintainers received one question or idea."""

    at: Time
    kind: str = Field(description="The kind of Issue that it was.")
    thread: str
    outcome: Outcome
    about: str = Field(description="What the question or idea was, in words.")


class Feedback(Versioned):
    """`data/feedback.json`: a weight for each kind of Issue, and the latest verdicts."""

    weights: dict[str, Weight] = {}
    verdicts: list[Verdict] = Field(default=[], description="The latest, oldest first.")


FEEDBACK = Document("data/feedback.json", Feedback)


def feedback_kinds() -> list[FeedbackKind]:
    """Returns the kinds of Issue of all the rules, first those whose bar can move."""
    kinds = [kind for rule in RULES for kind in rule.feedback_kinds]
    return sorted(kinds, key=lambda kind: kind.always_asked)


def feedback_kind(finding: Finding) -> str:
    """Returns the name of the kind that an answer about this finding counts for, or nothing."""
    kind = _kind_of(finding)
    return kind.name if kind else ""


def _kind_of(finding: Finding) -> FeedbackKind | None:
    return next((kind for kind in rule_of(finding).feedback_kinds if kind.covers(finding)), None)


@dataclass(frozen=True)
class FeedbackWeights:
    """How welcome each kind of Issue is, at one moment."""

    record: Feedback
    now: datetime
    learns: bool

    @classmethod
    def of(cls, store: Store, settings: Settings, now: datetime) -> Self:
        """Reads the weights. While learning is switched off they are all zero."""
        learns = settings.attention.learn
        return cls(FEEDBACK.view(store) if learns else Feedback(), now, learns)

    def weight(self, kind: str) -> float:
        """Returns the kind's points, from -4 to 4, less those that have faded."""
        stored = self.record.weights.get(kind, Weight())
        age = self.now - (stored.at or self.now)
        faded = max(0, age // _POINT_FADES_IN)
        size = min(_MOST_POINTS, abs(stored.points)) - faded
        return math.copysign(size, stored.points) if size > 0 else 0.0

    def importance_adjustment(self, kind: str) -> int:
        """Returns what is added to the importance of a finding of this kind, before it is held against the bar.

        A single answer is about one case only, so the first point in either direction changes nothing.
        """
        points = math.trunc(self.weight(kind))
        if points == 0 or any(known.name == kind and known.always_asked for known in feedback_kinds()):
            return 0
        return points - 1 if points > 0 else points + 1

    def quieter_kinds(self) -> list[FeedbackKind]:
        """Returns the kinds that now need more evidence before the bot asks."""
        return [kind for kind in feedback_kinds() if self.importance_adjustment(kind.name) < 0]

    def latest_outcomes(self) -> list[Outcome]:
        """Returns how the bot's latest Issues ended."""
        outcomes = [verdict.outcome for verdict in self.record.verdicts if verdict.outcome not in _THUMBS]
        return outcomes[-_VERDICTS_COUNTED_IN_BRIEF:]

    def track_record(self, persona: str) -> list[str]:
        """Returns lines for a thinking thread's prompt on what maintainers made of its findings."""
        verdicts = [verdict for verdict in self.record.verdicts if verdict.thread == persona]
        if not verdicts:
            return []
        welcome = len([verdict for verdict in verdicts if _POINTS[verdict.outcome] > 0])
        lines = [
            f"Maintainers welcomed {welcome} of the {len(verdicts)} things that you raised. Look for more like those:"
        ]
        for verdict in verdicts[-_VERDICTS_SHOWN_TO_A_MODEL:]:
            lines.append(f"- {verdict.outcome.capitalize()}: {one_line(verdict.about)}")
        return lines

    def learn(self, store: Store, finding: Finding, outcome: Outcome) -> None:
        """Stages the new weight of the finding's kind, and the verdict that moved it."""
        kind = _kind_of(finding)
        if kind is None or not self.learns:
            return
        points = self.weight(kind.name) + _POINTS[outcome]
        verdict = Verdict(
            at=self.now,
            kind=kind.name,
            thread=kind.thread or finding.thread,
            outcome=outcome,
            about=shorten(finding.summary, 90),
        )
        record = FEEDBACK.load(store)
        record.weights[kind.name] = Weight(points=max(-_MOST_POINTS, min(_MOST_POINTS, points)), at=self.now)
        record.verdicts = [*record.verdicts, verdict][-_VERDICTS_KEPT:]
        FEEDBACK.save(store, record)
