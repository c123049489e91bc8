"""Sows a seed when the same trouble keeps costing maintainers time.

This needs no model. Rules can count, quote and pick a stock remedy, but cannot invent a feature.
"""

from collections import Counter
from dataclasses import dataclass

from six6_bot.modules import Context
from six6_bot.modules.daydream.seed_store import SeedStore, seed_id
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.limits import REPORTS_WEIGHED
from six6_bot.protocol.seeds import Seed
from six6_bot.rules.policy.ripeness import people_behind_an_idea
from six6_bot.store.files import advance_reader, reader_position
from six6_bot.text.excerpt import shorten
from six6_bot.text.terms import terms, words
from six6_bot.text.wording import key_terms
from six6_bot.threads.event import Event, News
from six6_bot.threads.thread import Thread
from six6_bot.threads.troubles import TROUBLE_SPAN, cost_of, reporters, troubles
from six6_bot.threads.world import World

_READER = "daydream"
_FEWEST_REPORTERS = 2
_LONGEST_TITLE = 90
_TITLE_PADDING = 20
"""Is added to each title's length, so that a very short title does not win by its shortness alone."""


@dataclass(frozen=True)
class _StockIdea:
    """The wording of a seed for one kind of cost. `topic` has a placeholder for a report's title."""

    topic: str
    description: str
    first_step: str


_IDEA_FOR_COST = {
    "fault": _StockIdea(
        topic='Add a regression test for "{title}"',
        description="This fault was closed as fixed more than once, and came back.",
        first_step="Turn the clearest of these reproductions into a test, so that it cannot return unseen.",
    ),
    "question": _StockIdea(
        topic='Document the answer to "{title}"',
        description=(
            "People keep reporting this, and each report is closed in turn. A search of open issues finds none."
        ),
        first_step="Put the answer where people look before they report: the FAQ, the install page or the issue form.",
    ),
}


def sow(seed_store: SeedStore) -> list[Thought]:
    """Sows a seed for each trouble that has just had a report closed, and whose closed reports have enough authors."""
    context = seed_store.context
    new_signals = _take_new_signals(context)
    if not new_signals:
        return []
    just_closed = _closed_reports(context.world, new_signals)
    if not just_closed:
        return []
    people_needed = max(_FEWEST_REPORTERS, people_behind_an_idea(context.store, context.settings))
    thoughts = []
    for reports in troubles(context.world, just_closed, TROUBLE_SPAN, people_needed):
        closed = [report for report in reports if report.closed]
        if len(reporters(closed)) < people_needed:
            continue
        seed = _seed_for(seed_store, reports)
        if seed is None or seed_store.similar_seed(seed) or seed_store.is_refused(seed):
            continue
        seed_store.sow(seed)
        thoughts.append(Thought(f"Sown: {seed.topic}", seed.evidence, origin="rules", id=seed.id))
    return thoughts


def _take_new_signals(context: Context) -> list[News]:
    """Returns the signals that daydream has not read yet, and marks them as read."""
    log = context.world.journal
    new_signals = context.world.news(reader_position(context.store, _READER))
    if log.head > reader_position(context.store, _READER):
        advance_reader(context.store, _READER, log.head)
    return new_signals


def _closed_reports(world: World, signals: list[News]) -> list[Thread]:
    """Returns the issues that these signals close or mark as duplicates, which is when a cost shows.

    What happened before the bot was installed sows nothing by itself.
    """
    reports = []
    for signal in signals:
        ends_a_report = signal.kind == "closed" or (isinstance(signal, Event) and signal.original)
        if signal.background or not ends_a_report:
            continue
        item = world.thread(signal.subject)
        if item and item.is_issue and not item.opened.background:
            reports.append(item)
    return reports[-REPORTS_WEIGHED:]


def _seed_for(seed_store: SeedStore, reports: list[Thread]) -> Seed | None:
    """Returns a seed with the stock remedy for these reports, or None if they show no repeated cost."""
    world = seed_store.context.world
    cost = cost_of(reports)
    if cost is None:
        return None
    idea = _IDEA_FOR_COST[cost]
    title = shorten(_most_typical_title(reports).rstrip("."), _LONGEST_TITLE)
    seed = seed_store.new_seed(
        id=seed_id(reports[0].subject),
        topic=idea.topic.format(title=title),
        description=idea.description,
        origin="rules",
        citations=[world.cite_thread(report) for report in reports],
    )
    seed.threads = [report.subject for report in reports]
    seed.first_step = idea.first_step
    seed.reason = _why_grouped(world, reports)
    return seed


def _count_titles_by_term(reports: list[Thread]) -> Counter[str]:
    return Counter(term for report in reports for term in key_terms(report.title))


def _most_typical_title(reports: list[Thread]) -> str:
    """Returns the title that says the most of what the reports share, in the fewest words."""
    titles_with_term = _count_titles_by_term(reports)

    def typicality(title: str) -> float:
        uses_in_other_titles = sum(titles_with_term[term] - 1 for term in key_terms(title))
        return uses_in_other_titles / (len(title) + _TITLE_PADDING)

    return max((report.title for report in reports), key=typicality)


def _why_grouped(world: World, reports: list[Thread]) -> str:
    """Returns the phrase that tells a reader why these reports were taken for one trouble."""
    if word := _rarest_shared_word(world, reports):
        reason = f'reports that have "{word}" in their titles, and whose text agrees'
    else:
        reason = "reports whose titles and text agree"
    if any(report.original for report in reports):
        reason += ", or that were called duplicates"
    return reason


def _rarest_shared_word(world: World, reports: list[Thread]) -> str:
    """Returns the most distinctive word that is in every title, as the first report spells it. It may be empty."""
    titles_with_term = _count_titles_by_term(reports)
    shared_terms = sorted(term for term, titles in titles_with_term.items() if titles == len(reports))
    if not shared_terms:
        return ""
    first_report = reports[0]
    weights = world.index.vector(first_report.subject)
    rarest = max(shared_terms, key=lambda term: weights.get(term, 0))
    for word in words(first_report.title):
        word_terms = terms(word)
        if word_terms and word_terms[0] == rarest:
            return word
    return ""
