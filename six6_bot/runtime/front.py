"""The one owner of `data/front.json` and its history. It notes what the front shows once the modules have run."""

from dataclasses import replace
from datetime import date, datetime, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.findings import Thought
from six6_bot.rules import rule_of
from six6_bot.rules.policy.matters import cited_subjects
from six6_bot.store.files import DECISIONS, FINDINGS, HEALTH
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.views.brief_lines import BriefLine, LineWriter
from six6_bot.views.front import Layout, lay_out
from six6_bot.views.front_file import FRONT, FRONT_HISTORY, Front, Place, Settled, Settlement, Showing

_SETTLED_KEPT_FOR = timedelta(weeks=5)
_GONE_KEPT_FOR = timedelta(weeks=2)
"""A line that is back so soon, as after a rebase, is no news, and its days on the front still count."""
_MOST_SHOWINGS = 600
_SHOWINGS_AFTER_A_CUT = 500


def record_front(context: Context) -> list[Thought]:
    """Saves the record along with the run's other changes. Alone, it is worth a commit only if a line has moved."""
    store = context.store
    now = context.now
    stored = FRONT.view(store)
    today = context.today
    if context.is_idle and any(today in place.days for place in stored.places.values()):
        return []  # Today's front is chosen already.
    layout = lay_out(store, now, context.settings.zone, HEALTH.view(store).own_checks())
    if context.is_idle and not _has_a_line_moved(layout, stored):
        return []

    gone = {key: place for key, place in stored.places.items() if key not in layout.places}
    settled = _newly_settled(context, gone)
    places = layout.places | {key: _as_gone(place) for key, place in gone.items()}
    _note_showings(context, layout, places, today)
    for key in gone:
        showing = places[key].showing
        if showing is None or now - (showing.until or now) > _GONE_KEPT_FOR:
            del places[key]
    replaced = layout.places.keys() | {each.key for each in settled}
    kept = [each for each in stored.settled if each.key not in replaced and _stays_settled(context, each)]
    kept = [_as_it_ended(context, each) for each in kept]
    if places != stored.places or kept + settled != stored.settled or not store.exists(FRONT.name):
        FRONT.hand_over(store, stored.model_copy(update={"places": places, "settled": kept + settled}))
    return [Thought("Lines have moved between the front and the fold").as_bookkeeping()] if context.is_idle else []


def _as_gone(place: Place) -> Place:
    return place.model_copy(update={"version": "", "version_when_gone": place.version or place.version_when_gone})


def _has_a_line_moved(layout: Layout, stored: Front) -> bool:
    front = {entry.key for entry in layout.front}
    return any(place.is_on_the_front != (key in front) for key, place in stored.places.items() if key in layout.places)


def _note_showings(context: Context, layout: Layout, places: dict[str, Place], today: date) -> None:
    """Gives each place on the front today and its words, and moves the words that no longer stand to the history."""
    now = context.now
    writer = replace(LineWriter.of(context.store, context.settings, now, gives_ages=False), quotes_posts=False)
    lines = {entry.key: writer.line(entry) for entry in layout.front}
    ended = []
    for key, place in places.items():
        line = lines.get(key)
        showing = place.showing
        if showing and showing.until is None and not (line and line.words == showing.words):
            showing = showing.model_copy(update={"until": now})
            ended.append(showing)
        if line and (showing is None or showing.until):
            showing = _showing_of(line, now)
        days = [*place.days, today] if line and today not in place.days else place.days
        if showing is not place.showing or days is not place.days:
            places[key] = place.model_copy(update={"showing": showing, "days": days})
    # A line can come and go within one run, as when its question is posted, and then nobody has seen it.
    FRONT_HISTORY.append(context.store, *[showing for showing in ended if showing.since < now])
    if ended and len(history := FRONT_HISTORY.view(context.store)) > _MOST_SHOWINGS:
        FRONT_HISTORY.save(context.store, history[-_SHOWINGS_AFTER_A_CUT:])


def _showing_of(line: BriefLine, now: datetime) -> Showing:
    about = line.evidence[0] if line.evidence else None
    return Showing(id=line.id, section=line.section.title, words=line.words, about=about, since=now)


def _newly_settled(context: Context, gone: dict[str, Place]) -> list[Settled]:
    """Returns the lines that have stood on the front and have now left the brief because someone dealt with them."""
    settled = []
    for key, place in gone.items():
        showing = place.showing
        if not place.version or showing is None or showing.about is None:
            continue
        if how := _how_settled(context, key, showing, place.changed_at):
            settled.append(Settled(key=key, about=showing.about, how=how, at=context.now))
    return settled


def _how_settled(context: Context, key: str, showing: Showing, since: datetime) -> Settlement | None:
    """Says what was done about a line since it last changed. What only aged or was muted has no answer here."""
    answers = [decision.answer for decision in DECISIONS.view(context.store) if decision.id == showing.id]
    if any(answer and answer.at >= since for answer in answers):
        return "decided"
    item = context.world.thread(key)
    if item is None or item.is_gone:
        return None
    if item.closed and item.last_state and item.last_state.at >= since:
        return "merged" if item.is_merged else "closed"
    # Its line may be muted, or have become part of one about several threads.
    citing = [finding for finding in FINDINGS.view(context.store).open if key in cited_subjects(finding)]
    is_still_found = any(finding.id == showing.id or rule_of(finding).needs_every_comment for finding in citing)
    is_still_owed = is_still_found or whose_turn(item, context.world).whose == "maintainers"
    return "answered" if not is_still_owed and _has_answer(item, since) else None


def _stays_settled(context: Context, settled: Settled) -> bool:
    """Says whether it is recent, and has not become the maintainers' turn again. That may have no line yet."""
    if context.now - settled.at >= _SETTLED_KEPT_FOR:
        return False
    item = None if context.is_idle else context.world.thread(settled.key)
    return item is None or settled.how == "decided" or whose_turn(item, context.world).whose != "maintainers"


def _as_it_ended(context: Context, settled: Settled) -> Settled:
    """Returns the record with the thread's end, if it was only answered at first."""
    item = context.world.thread(settled.key) if settled.how == "answered" and not context.is_idle else None
    if item is None or item.is_open or item.is_gone:
        return settled
    return settled.model_copy(update={"how": "merged" if item.is_merged else "closed"})


def _has_answer(item: Thread, since: datetime) -> bool:
    """Says whether a maintainer has written in the thread since then, other than to command the bot."""
    return any(item.people.is_by_maintainer(post) and post.at >= since for post in Exchange(item).posts)
