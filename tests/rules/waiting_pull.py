"""A sample rule with a question: an outsider's pull request has waited 14 days for a maintainer."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Finding
from six6_bot.protocol.outbox import Action
from six6_bot.rules.importance import SEVERE
from six6_bot.rules.offers import Offer
from six6_bot.rules.parts import Facts, FeedbackKind, Line, Question
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import YOUR_TURN, BriefClock
from six6_bot.threads.world import World

_PATIENCE = timedelta(days=14)


class WaitingPullFacts(Facts):
    author: str


class WhoReviews(Question):
    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        pull = finding.evidence[0]
        review_it = Option(
            effect="write",
            name="Review it",
            done=f"I assigned {pull.label} to you",
            actions=[Action(verb="assign", repo=finding.repo, number=pull.number or 0)],
        )
        return Offer(f"Who reviews {pull.label}?", [review_it] if finding.repo == access.writable else [])

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        return "" if current else "The pull request has had a maintainer's reaction"

    def notes(self, finding: Finding, clock: BriefClock) -> list[str]:
        return [f"by {WaitingPullFacts.of(finding).author}"]


class WaitingPull(Rule):
    name = "waiting-pull"
    line = Line(YOUR_TURN)
    question = WhoReviews()
    feedback_kinds = (FeedbackKind("waiting-pull", "waiting pull requests"),)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        for pull in given.world.open_threads():
            if pull.is_pull and not pull.is_handled and given.has_reached(pull.opened.at + _PATIENCE):
                yield Finding(
                    id=self.finding_id(pull.subject),
                    rule=self.name,
                    thread="watcher",
                    repo=pull.repo,
                    summary=f"{given.label(pull)} {pull.title} waits for a review",
                    importance=SEVERE,
                    anchors=[f"{pull.subject}:review"],
                    evidence=[given.world.cite_thread(pull)],
                    since=pull.opened.at,
                    ask=True,
                    facts=WaitingPullFacts(author=pull.opened.actor).as_stored(),
                )
