"""The rule `alert`: Dependabot or code scanning has open alerts.

It asks at once if one is high or critical.

Alerts that are first read together are one finding.
"""

from collections import defaultdict
from collections.abc import Iterator

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.signals import Signal
from six6_bot.rules.importance import CRITICAL, NOTABLE
from six6_bot.rules.parts import NO_LONGER_PRESSING, FeedbackKind, Line, Log, Matter, Question
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import BROKEN
from six6_bot.text.phrases import count
from six6_bot.threads.world import World

_MOST_CITED = 10


class _WhileOpen(Question):
    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        if current is None:
            return "The alerts are no longer open"
        if decision.status == "waiting" and not current.ask:
            return NO_LONGER_PRESSING
        return ""


class SecurityAlert(Rule):
    """An alert's signal has its severity as its excerpt."""

    name = "alert"
    line = Line(BROKEN)
    log = Log(ended="No longer open")
    question = _WhileOpen()
    matter = Matter(cannot_recur=True)
    feedback_kinds = (FeedbackKind("alert", "security alerts", always_asked=True),)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        """Yields one finding for the alerts that were first read together, so that a neglected lock file asks once."""
        batches: dict[tuple[str, object], list[list[Signal]]] = defaultdict(list)
        for history in given.world.journal.histories("alert"):
            if history[-1].state == "open":
                batches[history[0].repo, history[0].facts["read_at"]].append(history)
        for histories in batches.values():
            yield self._finding(given, histories)

    def _finding(self, given: RuleInput, histories: list[list[Signal]]) -> Finding:
        alerts = [history[-1] for history in histories]
        # One that has come back needs a new id, since its first question was withdrawn for good.
        endings = [signal.id for history in histories for signal in history if signal.state != "open"]
        grave = [alert for alert in alerts if alert.excerpt in ("critical", "high")]
        critical = [alert for alert in alerts if alert.excerpt == "critical"]
        worst = min(critical or grave or alerts, key=lambda alert: alert.number)
        others = [alert for alert in alerts if alert is not worst]
        summary = f"Security {given.world.label(worst)}{given.in_repo(worst.repo)} ({worst.excerpt}): {worst.title}"
        if others:
            summary += f", and {len(others)} more"
        cited = [worst, *others][:_MOST_CITED]
        return Finding(
            id=self.finding_id(endings[-1] if endings else min(alert.subject for alert in alerts)),
            rule=self.name,
            thread="watcher",
            repo=worst.repo,
            summary=summary,
            reason=f"GitHub lists {count(len(alerts), 'open security alert')}",
            importance=CRITICAL if grave else NOTABLE,
            anchors=[alert.subject for alert in alerts],
            evidence=[given.world.cite(alert, f"{alert.title} ({alert.excerpt})") for alert in cited],
            since=min(alert.at for alert in alerts),
            urgent=bool(grave),
            ask=bool(grave),
        )
