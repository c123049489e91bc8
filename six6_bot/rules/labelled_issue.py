"""The rule `label`: a maintainer has put `needs-decision` on an issue, so the question is asked there."""

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import SEVERE
from six6_bot.rules.offers import Offer, action_on, label_and_title
from six6_bot.rules.parts import NO_LINE, Matter, Question
from six6_bot.rules.quoting import Quotation
from six6_bot.rules.rule import Rule
from six6_bot.text.excerpt import shorten
from six6_bot.threads.event import News
from six6_bot.threads.troubles import earlier_alike
from six6_bot.threads.world import World

_MOST_RELATED = 5


class _GoAhead(Question):
    template = "questions/labelled"
    is_about_one_thread = True
    is_asked_on_its_thread = True

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        issue = finding.evidence[0]
        go_ahead = Option(
            effect="remember",
            name="Go ahead",
            detail="I record the decision and remove the label, and this stays open",
            done="The decision to go ahead is on record",
        )
        close = Option(
            effect="write",
            name="Close this as not planned",
            done="I closed this as not planned",
            actions=[action_on(issue, "close", reason="not_planned")],
        )
        return Offer(f"Go ahead with {label_and_title(issue, issue.note)}?", [go_ahead, close])

    def quotations(self, finding: Finding, world: World) -> list[Quotation]:
        issue = world.thread(finding.evidence[0].subject)
        return [Quotation("The issue begins", shorten(issue.opened.excerpt, 400) if issue else "")]


class LabelledIssue(Rule):
    name = "label"
    can_be_disabled = False
    line = NO_LINE
    question = _GoAhead()
    matter = Matter(is_opinion=True, go_aheads=("remember",))

    def finding_for(self, labelling: News, reason: str, world: World) -> Finding:
        """Returns the finding for one labelling, with the earlier issues that are like the labelled one."""
        thread = world.thread(labelling.subject)
        related = earlier_alike(world, thread)[:_MOST_RELATED] if thread else []
        opening = thread.opened if thread else labelling
        return Finding(
            id=self.finding_id(labelling.id),
            rule=self.name,
            thread="librarian",
            repo=labelling.repo,
            origin="person",
            summary=f"{world.label(labelling)} {opening.title}".strip(),
            reason=reason,
            importance=SEVERE,
            anchors=[labelling.id],
            evidence=[world.cite(opening, opening.title or "this Issue"), *map(world.cite_thread, related)],
            since=labelling.at,
        )
