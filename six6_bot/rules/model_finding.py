"""The rule `idea`: a model has found something.

It asks when that is grave and no maintainer has reacted. In a small project one report is enough.

The tick makes these findings, so this rule looks for nothing itself. Switched off, they go only to the log.
"""

from dataclasses import replace

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.jobs import THINKING_THREADS
from six6_bot.protocol.subconscious import Entry
from six6_bot.rules.importance import CRITICAL, MODEL_LEADS_FROM
from six6_bot.rules.offers import INVESTIGATE, NOTE_IT, Offer, is_out_of_reach, reply_there
from six6_bot.rules.parts import FeedbackKind, Line, Matter, Question
from six6_bot.rules.rule import Rule
from six6_bot.rules.sections import FROM_A_MODEL, WARNINGS, SectionKind


class _ModelsLine(Line):
    def section_of(self, finding: Finding) -> SectionKind | None:
        is_warning = finding.importance >= MODEL_LEADS_FROM and finding.thread != "dreamer"
        return WARNINGS if is_warning else FROM_A_MODEL


class _ModelsQuestion(Question):
    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        """In a watched project it offers no new issue, which would duplicate the report that the finding rests on."""
        offer = super().offer(finding, access)
        threads = [piece for piece in finding.evidence if piece.number]
        if not threads or not is_out_of_reach(finding, access):
            return offer
        report = next((piece for piece in threads if piece.thread_kind != "pull"), threads[0])
        return replace(offer, options=[reply_there(report, f"Reply to {report.label} yourself"), NOTE_IT, INVESTIGATE])


def _found_by(persona: str) -> FeedbackKind:
    """Returns the kind for one thinking thread's findings, since the model of each earns its own trust."""
    description = f"what the {persona.title()}'s model finds"
    return FeedbackKind(persona, description, covers=lambda finding: finding.thread == persona)


class ModelFinding(Rule):
    name = "idea"
    line = _ModelsLine(FROM_A_MODEL)
    question = _ModelsQuestion()
    matter = Matter(is_opinion=True)
    feedback_kinds = tuple(map(_found_by, THINKING_THREADS))


def finding_of(entry: Entry) -> Finding:
    """Returns a model's thought as a finding. The entry must have evidence."""
    return Finding(
        id=str(entry.id),
        rule=ModelFinding.name,
        thread=entry.source or "",
        repo=entry.repo or "",
        origin="model",
        summary=entry.summary,
        importance=min(entry.importance, CRITICAL),
        anchors=entry.anchors,
        evidence=entry.evidence,
        since=min(piece.at for piece in entry.evidence),
    )
