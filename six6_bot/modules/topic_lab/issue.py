"""The Issue for a ripe seed: the idea, who asked and where, how it grew, and a first step."""

from datetime import datetime, timedelta

from six6_bot.modules.topic_lab.growth import members, tally
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.policy.refusals import decided_before
from six6_bot.project.troubles import central, reporters
from six6_bot.project.world import TrackerItem, World
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.seeds import IDEA, Seed
from six6_bot.protocol.signals import Signal
from six6_bot.text import phrases
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline
from six6_bot.text.templates import render
from six6_bot.text.wording import key_terms

_MOST_LISTED = 12
_LONGEST_QUOTE = 300
_LAST_WORDS = timedelta(hours=1)
_COURTESIES = "duplicate search closed closing thanks sorry fixed"


def issue_for(lab: Lab, seed: Seed, decisions: list[Decision]) -> Action:
    context, growth, zone = lab.context, lab.growth(seed), lab.context.settings.zone
    world, home = context.world, context.access.home
    reports = members(world, seed)
    answer = _best_answer(world, reports) if seed.origin == "rules" and reports else None
    past = decided_before(seed.as_finding(context.now), decisions)
    body = render(
        "idea",
        seed=seed,
        growth=growth,
        reports=[world.cite_item(item) for item in reports[-_MOST_LISTED:]],
        unlisted=max(0, len(reports) - _MOST_LISTED),
        people=len(reporters(reports)),
        period=phrases.span(reports[-1].opened.at - reports[0].opened.at) if reports else "",
        sources=[item for item in seed.citations or [] if item.subject not in (seed.threads or [])],
        answer=answer and (world.cite(answer), answer.by_maintainer, shorten(answer.excerpt, _LONGEST_QUOTE)),
        watered_by=tally(growth.water),
        past=[(phrases.day((other.settled_at or other.raised_at).astimezone(zone)), other) for other in past],
        zone=zone,
        links=Links.for_issue(home),
    )
    title = f"[topic-lab] {headline(seed.topic)}"
    return Action(
        verb="open_issue", repo=home, title=title, body=body, labels=[IDEA], assignees=list(context.access.deciders)
    )


def _best_answer(world: World, reports: list[TrackerItem]) -> Signal | None:
    """The remedy is mostly among the last words on the report that the rest are like."""
    subject, main = key_terms(" ".join(item.title for item in reports)), central(world, reports)

    def weight(item: TrackerItem, comment: Signal) -> tuple[int, datetime]:
        closing = item.last_state is not None and abs(item.last_state.at - comment.at) <= _LAST_WORDS
        is_partial = bool(comment.refs) or "://" in comment.excerpt or len(comment.excerpt) > _LONGEST_QUOTE
        on_topic = min(3, len(key_terms(comment.excerpt) & subject))
        return on_topic + 2 * (item is main) + 2 * closing + comment.by_maintainer - 3 * is_partial, comment.at

    said = [(item, comment) for item in reports for comment in _answers(item)]
    return max(said, key=lambda pair: weight(*pair))[1] if said else None


def _answers(item: TrackerItem) -> list[Signal]:
    """What maintainers said, or else the reporter, short of questions and courtesies."""
    said = [c for c in item.comments if c.by_maintainer] or [c for c in item.comments if c.actor == item.opened.actor]
    return [c for c in said if "?" not in c.excerpt and len(key_terms(c.excerpt) - key_terms(_COURTESIES)) >= 2]
