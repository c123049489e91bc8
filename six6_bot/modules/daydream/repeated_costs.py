"""Sows a seed when the same trouble keeps costing maintainers time.

This needs no model. Rules can count, quote and pick a stock remedy, but cannot invent a feature.
"""

from six6_bot.modules import Context
from six6_bot.modules.daydream import sowing
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.limits import REPORTS_WEIGHED
from six6_bot.protocol.seeds import Idea, Seed
from six6_bot.rules.policy.ripeness import people_behind_an_idea
from six6_bot.store.files import advance_reader, reader_position
from six6_bot.text.excerpt import shorten
from six6_bot.threads.event import Event
from six6_bot.threads.thread import Thread
from six6_bot.threads.troubles import TROUBLE_SPAN, cost_of, most_central, reporters, troubles

_READER = "daydream"
_FEWEST_REPORTERS = 2
_LONGEST_TITLE = 90
_IDEA_FOR_COST = {
    "fault": Idea(
        topic='Add a regression test for "{title}"',
        description="This fault was closed as fixed more than once, and came back.",
        first_step="Turn the clearest of these reproductions into a test, so that it cannot return unseen.",
    ),
    "question": Idea(
        topic='Document the answer to "{title}"',
        description=(
            "People keep reporting this, and each report is closed in turn. A search of open issues finds none."
        ),
        first_step="Put the answer where people look before they report: the FAQ, the install page or the issue form.",
    ),
}


def sow(context: Context) -> list[Thought]:
    """Sows a seed for each trouble that has just had a report closed, and whose closed reports have enough authors."""
    just_closed = _take_closed_reports(context)
    if not just_closed:
        return []
    people_needed = max(_FEWEST_REPORTERS, people_behind_an_idea(context.store, context.settings))
    thoughts = []
    for reports in troubles(context.world, just_closed, TROUBLE_SPAN, people_needed):
        cost = cost_of(reports)
        if cost is None or len(reporters(report for report in reports if report.closed)) < people_needed:
            continue
        seed = _seed_for(context, _IDEA_FOR_COST[cost], reports)
        if not sowing.why_not_new(context, seed):
            thoughts.append(sowing.sow(context, seed))
    return thoughts


def _take_closed_reports(context: Context) -> list[Thread]:
    """Returns the issues that were closed or called duplicates since the last call, which is when a cost shows.

    What happened before the bot was installed sows nothing by itself.
    """
    world = context.world
    position = reader_position(context.store, _READER)
    if position >= world.journal.head:
        return []
    advance_reader(context.store, _READER, world.journal.head)
    events = [news for news in world.news(position) if isinstance(news, Event) and not news.background]
    ended = [event.thread for event in events if event.kind == "closed" or event.original]
    reports = [thread for thread in ended if thread.is_issue and not thread.is_own and not thread.opened.background]
    return reports[-REPORTS_WEIGHED:]


def _seed_for(context: Context, stock_idea: Idea, reports: list[Thread]) -> Seed:
    """Returns a seed with the stock remedy, named after the report that the others are most like."""
    title = shorten(most_central(context.world, reports).title.rstrip("."), _LONGEST_TITLE)
    seed = sowing.new_seed(context, stock_idea, "rules", "daydream", id_from=[reports[0].subject])
    seed.topic = stock_idea.topic.format(title=title)
    seed.citations = [context.world.cite_thread(report) for report in reports]
    seed.threads = [report.subject for report in reports]
    seed.reason = "reports whose titles and text agree, or that were called duplicates"
    return seed
