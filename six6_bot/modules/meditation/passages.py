"""Chooses what the model reads of one day, so that it fits one prompt."""

import re
from dataclasses import dataclass

from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.modules import Context
from six6_bot.modules.meditation.days import Day
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.memory import OPINIONS, Fact
from six6_bot.protocol.signals import LOCAL
from six6_bot.sources.registry import kind_of
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.threads.event import News

_LONGEST_PASSAGE = 400
_ROOM_FOR_TRUSTED = 12_000
_ROOM_FOR_ANY = 6000
"""Strangers' words only fill a prompt up to so many characters."""
_SHORTEST_COMMENT = 30
_SUBSTANTIAL_LENGTH = 200
"""A longer text is read before a shorter one, but length beyond this makes no difference."""
_NAME_WITH_A_NUMBER = re.compile(r"\b[A-Za-z]{2,20}-?\d{1,9}\b")
_ROOM_FOR_A_CLOSED_THREAD = Room(body=0, posts=2)


@dataclass(frozen=True)
class DayPassage:
    """A note or a signal as the model reads it. It is `trusted` if it comes from a maintainer or a daily log."""

    evidence: Evidence
    words: str
    """What its author wrote."""
    trusted: bool
    title: str = ""
    """The title of the thread that it is a comment on, which somebody else may have written."""
    checks: tuple[str, ...] = ()
    """The ids of the facts whose thread this closes. It can retire those, and supports nothing."""
    room: int = _LONGEST_PASSAGE
    """How many of its characters the model reads."""
    names: str = ""
    """The names with a number in its thread's opening, such as "UTF-8". An answer may mean them without saying them."""

    @property
    def text(self) -> str:
        return f"{self.title} | {self.words}" if self.title else self.words

    def as_prompt_line(self) -> str:
        """Returns the text, shortened, after who wrote it and where."""
        if self.checks:
            return self.text
        author = "a maintainer" if self.trusted else "a user"
        if self.evidence.commit:
            author = "a merged commit"  # Maintainers have accepted it, but anybody may have written it.
        return f"({author}, {self.evidence.label}) {shorten(one_line(self.text), self.room)}"


def words_of(passages: list[DayPassage]) -> str:
    """Returns the text against which a model's words are checked. It has the labels, whose numbers they may name."""
    return "\n".join(f"{each.evidence.label} {each.text}" for each in passages)


def of_day(context: Context, memory_file: MemoryFile, day: Day) -> list[DayPassage]:
    """Returns the day's passages that no fact cites yet: people's notes, then maintainers' words, then others'."""
    signals = [signal for signal in day.signals if _is_worth_reading(signal)]
    has_more_than_reports = any(signal.by_maintainer or signal.kind == "comment" for signal in signals)
    closings = _closings_to_check(context, memory_file, day)
    held = memory_file.held()
    # What a writer had remembered is kept already, and is read for what it outdates. One from a log is among the notes.
    told = [fact for fact in held if fact.kind == "note" and context.day_of(fact.at) == day.date]
    told = [fact for fact in told if all(note.id != source.id for note in day.notes for source in fact.evidence)]
    if not day.notes and not told and not closings and not has_more_than_reports:
        return []  # That something was reported is no lasting fact.

    # Notes are read whole, unless the day has so many that the later ones would find no room.
    room = max(_LONGEST_PASSAGE, _ROOM_FOR_TRUSTED // max(1, len(day.notes)))
    zone = context.settings.zone
    passages = [DayPassage(note.as_evidence(zone), note.words, trusted=True, room=room) for note in day.notes]
    passages += from_facts(told).values()
    passages += [from_signal(context, signal) for signal in sorted(signals, key=_reading_order)]
    # A note or a release that the rules have kept is still shown, since it may outdate something else in the memory.
    taken = [fact for fact in memory_file.known() if fact.kind not in ("note", "release") or fact not in held]
    cited_ids = {citation.id for fact in taken for citation in fact.evidence}
    return _as_many_as_fit(closings + [passage for passage in passages if passage.evidence.id not in cited_ids])


def _closings_to_check(context: Context, memory_file: MemoryFile, day: Day) -> list[DayPassage]:
    """Returns a passage for each thread that was closed on this day, and from which a model had taken a fact."""
    world = context.world
    closes = {signal.subject: signal for signal in day.signals if signal.kind == "closed"}
    learned = [fact for fact in memory_file.held() if fact.origin == "model" and fact.kind not in OPINIONS]
    passages = []
    for subject, closing in closes.items():
        facts = [fact for fact in learned if any(evidence.subject == subject for evidence in fact.evidence)]
        item = world.thread(subject)
        if facts and item and item.closed:
            sources = "".join(f"\n  It is the source of {fact.id}: {fact.text}" for fact in facts)
            text = f"A thread was closed: {thread_text(world, item, _ROOM_FOR_A_CLOSED_THREAD)}{sources}"
            checks = tuple(fact.id for fact in facts)
            passages.append(DayPassage(world.cite(closing, item.title), text, trusted=True, checks=checks))
    return passages


def _is_worth_reading(signal: News) -> bool:
    """Says whether a signal may hold a fact. What is said to the bot or in its local tracker mostly echoes the bot."""
    if signal.background or signal.trust == "bot" or signal.repo == LOCAL or signal.is_addressed_to_bot:
        return False
    if signal.kind == "comment" and len(signal.excerpt) < _SHORTEST_COMMENT:
        return False
    return kind_of(signal).read_by_meditation


def _reading_order(signal: News) -> tuple[bool, bool, int]:
    """Returns a sort key: maintainers before others, then commits last, then longer texts first."""
    length = min(len(signal.excerpt), _SUBSTANTIAL_LENGTH)
    return not signal.by_maintainer, signal.kind == "commit", -length


def from_signal(context: Context, signal: News, room: int = _LONGEST_PASSAGE) -> DayPassage:
    """Returns a signal as a passage. The title of an opening, a commit or a release is among its author's words."""
    thread = context.world.thread(signal.subject)
    title = thread.title if thread else signal.title
    return DayPassage(
        evidence=context.world.cite(signal, title),
        words=" | ".join(filter(None, [signal.title, signal.excerpt])),
        trusted=signal.by_maintainer,
        title="" if signal.title else title,
        room=room,
        names=" ".join(_NAME_WITH_A_NUMBER.findall(thread.opened.excerpt)) if thread else "",
    )


def from_facts(facts: list[Fact]) -> dict[str, DayPassage]:
    """Returns those facts that are a writer's own words as passages, by their ids."""
    own_words = [fact for fact in facts if fact.kind == "note" and fact.evidence]
    return {fact.id: DayPassage(fact.evidence[0], fact.text, trusted=True) for fact in own_words}


def _as_many_as_fit(passages: list[DayPassage]) -> list[DayPassage]:
    characters = 0
    for place, passage in enumerate(passages):
        if characters >= (_ROOM_FOR_TRUSTED if passage.trusted else _ROOM_FOR_ANY):
            return passages[:place]
        characters += len(passage.as_prompt_line())
    return passages
