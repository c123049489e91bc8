"""Writes the Issue for a ripe seed: the idea, who asked and where, how it grew, and a first step."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.modules.topic_lab import related_issues
from six6_bot.modules.topic_lab.growth import describe_water
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.policy.refusals import decided_before
from six6_bot.project.item import TrackerItem
from six6_bot.project.troubles import most_central, reporters
from six6_bot.project.world import World
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.seeds import IDEA, Seed
from six6_bot.protocol.signals import Signal
from six6_bot.text import phrases
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline
from six6_bot.text.templates import render
from six6_bot.text.wording import key_terms

_MOST_REPORTS_LISTED = 12
_LONGEST_QUOTE = 300
_NEAR_CLOSING = timedelta(hours=1)
_COURTESIES = "duplicate search closed closing thanks sorry fixed"
_FEWEST_TERMS_IN_ANSWER = 2

# What makes a comment a good answer to quote, in points.
_MOST_POINTS_FOR_TOPIC = 3
_POINTS_FOR_CENTRAL_REPORT = 2
_POINTS_FOR_CLOSING_COMMENT = 2
_POINTS_FOR_MAINTAINER = 1
_PENALTY_FOR_INCOMPLETE = 3


@dataclass(frozen=True)
class QuotedAnswer:
    """The comment that the Issue quotes as the likely remedy."""

    evidence: Evidence
    by_maintainer: bool
    text: str


def issue_for(lab: Lab, seed: Seed, decisions: list[Decision]) -> Action:
    """Returns the action that opens a seed's Issue."""
    access = lab.context.access
    return Action(
        verb="open_issue",
        repo=access.home,
        title=f"[topic-lab] {headline(seed.topic)}",
        body=_body(lab, seed, decisions),
        labels=[IDEA],
        assignees=list(access.deciders),
    )


def _body(lab: Lab, seed: Seed, decisions: list[Decision]) -> str:
    context = lab.context
    growth = lab.growth_of(seed)
    reports = related_issues.linked_to(context.world, seed)
    listed_reports = reports[-_MOST_REPORTS_LISTED:]
    linked_subjects = seed.threads or []
    other_sources = [citation for citation in seed.citations or [] if citation.subject not in linked_subjects]
    cited_ids = {citation.id for citation in other_sources}
    later = [each for each in growth.water if each.subject not in linked_subjects and each.id not in cited_ids]
    period = ""
    answer = None
    if reports:
        period = phrases.span(reports[-1].opened.at - reports[0].opened.at)
        if seed.origin == "rules":
            answer = _best_answer(context.world, reports)
    return render(
        "idea",
        seed=seed,
        growth=growth,
        reports=[context.world.cite_item(report) for report in listed_reports],
        unlisted=len(reports) - len(listed_reports),
        people=len(reporters(reports)),
        period=period,
        sources=other_sources,
        later=later[-_MOST_REPORTS_LISTED:],
        answer=answer,
        watered_by=describe_water(growth.water),
        earlier_decisions=decided_before(seed.as_finding(context.now), decisions),
        zone=context.settings.zone,
        links=Links.for_issue(context.access.home),
    )


def _best_answer(world: World, reports: list[TrackerItem]) -> QuotedAnswer | None:
    """Returns the comment that most likely holds the remedy. Of two with the same score, the later one wins."""
    title_terms = key_terms(" ".join(report.title for report in reports))
    central_report = most_central(world, reports)
    best = None
    best_rank: tuple[int, datetime] | None = None
    for report in reports:
        for comment in _possible_answers(report):
            score = _score(comment, report, title_terms, is_central=report is central_report)
            rank = (score, comment.at)
            if best_rank is None or rank > best_rank:
                best = comment
                best_rank = rank
    if best is None:
        return None
    text = shorten(best.excerpt, _LONGEST_QUOTE)
    return QuotedAnswer(evidence=world.cite(best), by_maintainer=best.by_maintainer, text=text)


def _score(comment: Signal, report: TrackerItem, title_terms: frozenset[str], *, is_central: bool) -> int:
    """Scores a comment. The remedy is mostly among the last words on the report that the others are like."""
    score = min(_MOST_POINTS_FOR_TOPIC, len(key_terms(comment.excerpt) & title_terms))
    if is_central:
        score += _POINTS_FOR_CENTRAL_REPORT
    if report.last_state is not None and abs(report.last_state.at - comment.at) <= _NEAR_CLOSING:
        score += _POINTS_FOR_CLOSING_COMMENT
    if comment.by_maintainer:
        score += _POINTS_FOR_MAINTAINER
    points_elsewhere = bool(comment.refs) or "://" in comment.excerpt
    if points_elsewhere or len(comment.excerpt) > _LONGEST_QUOTE:
        score -= _PENALTY_FOR_INCOMPLETE
    return score


def _possible_answers(report: TrackerItem) -> list[Signal]:
    """Returns the maintainers' comments, or else the reporter's, without questions and mere courtesies."""
    comments = [comment for comment in report.comments if comment.by_maintainer]
    if not comments:
        comments = [comment for comment in report.comments if comment.actor == report.opened.actor]
    return [comment for comment in comments if _says_something(comment)]


def _says_something(comment: Signal) -> bool:
    if "?" in comment.excerpt:
        return False
    return len(key_terms(comment.excerpt) - key_terms(_COURTESIES)) >= _FEWEST_TERMS_IN_ANSWER
