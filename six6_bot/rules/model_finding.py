"""The rule `idea`: a model has found something.

It asks when that is grave and no maintainer has reacted. In a small project one report is enough.

The tick makes these findings, so this rule looks for nothing itself. Switched off, they go only to the log.
"""

from six6_bot.protocol.findings import Finding
from six6_bot.protocol.jobs import THINKING_THREADS
from six6_bot.rules.importance import MODEL_LEADS_FROM
from six6_bot.rules.parts import FeedbackKind, Line, Matter
from six6_bot.rules.rule import Rule
from six6_bot.rules.sections import FROM_A_MODEL, WARNINGS, SectionKind


class _ModelsLine(Line):
    def section_of(self, finding: Finding) -> SectionKind | None:
        is_warning = finding.importance >= MODEL_LEADS_FROM and finding.thread != "dreamer"
        return WARNINGS if is_warning else FROM_A_MODEL


def _found_by(thread: str) -> FeedbackKind:
    """Returns one thread's kind, since each thread's model earns its own trust."""
    description = f"what the {thread.title()}'s model finds"
    return FeedbackKind(thread, description, covers=lambda finding: finding.thread == thread)


class ModelFinding(Rule):
    name = "idea"
    line = _ModelsLine(FROM_A_MODEL)
    matter = Matter(is_opinion=True)
    feedback_kinds = tuple(map(_found_by, THINKING_THREADS))
