"""The one owner of `data/front.json` and its history. It notes what the front shows once the modules have run."""

from dataclasses import replace
from datetime import datetime, timedelta

from six6_bot.modules import Context
from six6_bot.protocol.findings import Thought
from six6_bot.store.files import DECISIONS, FINDINGS, HEALTH
from six6_bot.threads.thread import Thread
from six6_bot.views.brief_lines import BriefLine, LineWriter
from six6_bot.views.front import Layout, lay_out
from six6_bot.views.front_file import FRONT, FRONT_HISTORY, Place, Settled, Settlement, Showing

_SETTLED_KEPT_FOR = timedelta(weeks=5)
_MOST_SHOWINGS = 600
_SHOWINGS_AFTER_A_CUT = 500
_ANSWERS = ("comment", "review", "review_comment")


def record_front(context: Context) -> list[Thought]:
    """Saves the rotation along with the run's other changes. Alone, it is worth a commit only if lines take turns."""
    store = context.store
    layout = lay_out(store, context.now, HEALTH.view(store).own_checks())
    is_idle = context.is_idle
    stood = {key for key, place in layout.stored.places.items() if place.on_since}
    if is_idle and (not layout.rotation.is_crowded or stood == set(layout.rotation.front)):
        return []

    places = dict(layout.rotation.places)
    _note_showings(context, layout, places)
    settled = _newly_settled(context, layout)
    if places != layout.stored.places or settled or not store.exists(FRONT.name):
        kept = [
            earlier
            for earlier in layout.stored.settled
            if context.now - earlier.at < _SETTLED_KEPT_FOR and all(earlier.key != each.key for each in settled)
        ]
        FRONT.hand_over(store, layout.stored.model_copy(update={"places": places, "settled": kept + settled}))
    return [Thought("The lines on the front of the brief took turns").as_bookkeeping()] if is_idle else []


def _note_showings(context: Context, layout: Layout, places: dict[str, Place]) -> None:
    """Gives each place on the front its present words, and moves the words that no longer stand to the history."""
    now = context.now
    writer = replace(LineWriter.of(context.store, context.settings, now, gives_ages=False), quotes_posts=False)
    ended = []
    for key, place in places.items():
        line = writer.line(layout.entries[key]) if place.on_since else None
        showing = place.showing
        if showing and showing.until is None:
            if line and line.words == showing.words:
                continue
            showing = showing.model_copy(update={"until": now})
            ended.append(showing)
        if line:
            showing = _showing_of(line, now)
        if showing is not place.showing:
            places[key] = place.model_copy(update={"showing": showing})
    # A line can come and go within one run, as when its question is posted, and then nobody has seen it.
    FRONT_HISTORY.append(context.store, *[showing for showing in ended if showing.since < now])
    if ended and len(history := FRONT_HISTORY.view(context.store)) > _MOST_SHOWINGS:
        FRONT_HISTORY.save(context.store, history[-_SHOWINGS_AFTER_A_CUT:])


def _showing_of(line: BriefLine, now: datetime) -> Showing:
    about = line.evidence[0] if line.evidence else None
    return Showing(id=line.id, section=line.section.title, words=line.words, about=about, since=now)


def _newly_settled(context: Context, layout: Layout) -> list[Settled]:
    """Returns the lines that have stood on the front and have now left the brief because someone dealt with them."""
    settled = []
    for key, place in layout.stored.places.items():
        showing = place.showing
        if not place.version or key in layout.entries or showing is None or showing.about is None:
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
    is_still_found = FINDINGS.view(context.store).get(showing.id) is not None
    return "answered" if not is_still_found and _has_answer(item, since) else None


def _has_answer(item: Thread, since: datetime) -> bool:
    """Says whether a maintainer has written in the thread since then, other than to command the bot."""
    return any(
        signal.subject == item.subject
        and signal.kind in _ANSWERS
        and signal.at >= since
        and not signal.excerpt.lower().startswith("/six6")
        for signal in item.maintainer_actions
    )
