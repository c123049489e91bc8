"""The rule `idea`: a model has found something.

It asks when that is grave and several people wait.

The tick makes these findings, so this rule looks for nothing itself. Switched off, they go only to the log.
"""

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import MODEL_LEADS_FROM
from six6_bot.rules.rule import Facts, FeedbackKind, Rule
from six6_bot.rules.sections import FROM_A_MODEL, WARNINGS, SectionKind

_THREADS = ("watcher", "librarian", "oracle", "dreamer")


class ModelFinding(Rule[Facts]):
    name = "idea"
    section = FROM_A_MODEL
    feedback_kinds = tuple(FeedbackKind(thread, f"what the {thread.title()}'s model finds") for thread in _THREADS)
    is_opinion = True

    def section_of(self, finding: Finding) -> SectionKind | None:
        is_warning = finding.importance >= MODEL_LEADS_FROM and finding.thread != "dreamer"
        return WARNINGS if is_warning else FROM_A_MODEL

    def feedback_kind(self, finding: Finding) -> FeedbackKind | None:
        """Returns the kind of the thread that found it, since each thread's model earns its own trust."""
        return next((kind for kind in self.feedback_kinds if kind.name == finding.thread), None)
