"""What rules can sow: a repeated cost. They can count, quote and pick a stock remedy, and cannot invent a feature."""

from collections import Counter
from collections.abc import Iterator

from six6_bot.modules.daydream.seed_store import SeedStore
from six6_bot.project.troubles import TROUBLE_SPAN, cost_of, reporters, troubles
from six6_bot.project.world import TrackerItem, World
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.limits import REPORTS_WEIGHED
from six6_bot.protocol.seeds import Seed
from six6_bot.store.files import advance_reader, reader_position
from six6_bot.text.excerpt import shorten
from six6_bot.text.terms import terms, words
from six6_bot.text.wording import key_terms


def sow(seed_store: SeedStore) -> Iterator[Thought]:
    """A cost shows when a report is closed, so only that is looked at. History alone sows nothing."""
    store, world, people = (
        seed_store.context.store,
        seed_store.context.world,
        seed_store.context.settings.rules.recurring_people,
    )
    new = world.log.after(reader_position(store, "daydream"))
    if not new:
        return
    advance_reader(store, "daydream", world.log.head)
    ended = [
        signal
        for signal in new
        if not signal.background and (signal.kind == "closed" or "duplicate_of" in signal.facts)
    ]
    items = [item for signal in ended if (item := world.item(signal.subject)) and item.is_issue]
    for members in troubles(
        world, [item for item in items if not item.opened.background][-REPORTS_WEIGHED:], TROUBLE_SPAN, people
    ):
        closed = [item for item in members if item.closed]
        if (
            len(reporters(closed)) >= people
            and (seed := _seed(seed_store, members))
            and not (seed_store.twin(seed) or seed_store.is_refused(seed))
        ):
            seed_store.sow(seed)
            yield Thought(f"Sown: {seed.topic}", seed.evidence, "rules", seed.id)


def _seed(seed_store: SeedStore, members: list[TrackerItem]) -> Seed | None:
    world = seed_store.context.world
    title, cost = shorten(_plainest_title(members).rstrip("."), 90), cost_of(members)
    if cost == "fault":
        topic = f'Add a regression test for "{title}"'
        description = "This fault was closed as fixed more than once, and came back."
        step = "Turn the clearest of these reproductions into a test, so that it cannot return unseen."
    elif cost == "question":
        topic = f'Document the answer to "{title}"'
        description = (
            "People keep reporting this, and each report is closed in turn. A search of open issues finds none."
        )
        step = "Put the answer where people look before they report: the FAQ, the install page or the issue form."
    else:
        return None
    seed = seed_store.seed(
        digest(members[0].subject, length=8), topic, description, "rules", [*map(world.cite_item, members)]
    )
    seed.threads, seed.first_step, seed.reason = [item.subject for item in members], step, _reason(world, members)
    return seed


def _plainest_title(members: list[TrackerItem]) -> str:
    """The one that says the most of what they share, in the fewest words."""
    named = Counter(term for item in members for term in key_terms(item.title))
    titles = [item.title for item in members]
    return max(titles, key=lambda title: sum(named[term] - 1 for term in key_terms(title)) / (len(title) + 20))


def _reason(world: World, members: list[TrackerItem]) -> str:
    named = Counter(term for item in members for term in key_terms(item.title))
    shared = [term for term, titles in named.items() if titles == len(members)]
    rarest = max(sorted(shared), key=lambda term: world.index.vector(members[0].subject).get(term, 0), default=None)
    word = next((word for word in words(members[0].title) if terms(word)[:1] == [rarest]), "")
    because = f'that have "{word}" in their titles, and whose text agrees' if word else "whose titles and text agree"
    return f"reports {because}" + ", or that were called duplicates" * any(item.duplicate_of for item in members)
