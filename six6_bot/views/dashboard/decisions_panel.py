"""The dashboard's panel on the questions that were asked, and on what is snoozed or muted."""

from dataclasses import dataclass
from datetime import datetime

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.outbox import Receipt
from six6_bot.protocol.settings import Settings
from six6_bot.rules.mute_or_pause import MuteOrPause
from six6_bot.rules.policy.feedback import FeedbackWeights
from six6_bot.rules.policy.mutes import mutes_in_force, name_of_mute
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS
from six6_bot.views.brief import what_it_learned
from six6_bot.views.dashboard.pulls import pulls_opened

_MOST_DECISIONS = 1000


@dataclass(frozen=True)
class DecisionsPanel:
    """`total` counts all questions, even if there are more than the page holds."""

    questions: list[Decision]
    total: int
    pulls: dict[str, Receipt]
    """The draft pull request that an answer has opened, by the decision's id."""
    snoozed: list[Decision]
    mutes: list[tuple[str, Decision]]
    """Each mute in force, after its name."""
    learned: list[str]
    """Sentences on what the answers have taught the bot."""


def decisions_panel(store: Store, settings: Settings, now: datetime) -> DecisionsPanel:
    """Returns the open questions and then the settled ones, archived or not, each newest first."""
    decisions = DECISIONS.with_archived(store)
    questions = [each for each in decisions if each.finding.rule != MuteOrPause.name]
    questions.sort(key=lambda decision: (decision.pending, decision.raised_at), reverse=True)
    return DecisionsPanel(
        questions=questions[:_MOST_DECISIONS],
        total=len(questions),
        pulls=pulls_opened(store, {question.id: question.options for question in questions}),
        snoozed=[asked for asked in decisions if asked.pending and (asked.snoozed_until or now) > now],
        mutes=[(name_of_mute(mute), mute) for mute in mutes_in_force(decisions)],
        learned=what_it_learned(FeedbackWeights.of(store, settings, now)),
    )
