"""Cuts each file that recall searches into passages."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Literal

from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import DROPPED
from six6_bot.protocol.memory import OPINIONS, Fact
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import NOTE, TALK, Signal
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, FACTS, FINDINGS, MEDITATION, MEMORY, SEEDS, THREADS_FOLDER
from six6_bot.store.journal import shards
from six6_bot.store.memory_file import FACT_ID
from six6_bot.store.records import Lines
from six6_bot.text import lazy_re
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import plain
from six6_bot.text.phrases import sentence
from six6_bot.text.redact import mask_secrets
from six6_bot.threads.event import News
from six6_bot.threads.storage import thread_files
from six6_bot.threads.thread import Thread

PassageKind = Literal["fact", "outdated", "note", "thought", "decision", "seed", "report", "signal"]
"""A `note` is a person's entry in a log, and a `thought` the bot's. A `signal` is a comment, a `report` any other."""
CITABLE_KINDS: tuple[PassageKind, ...] = ("fact", "outdated", "note", "decision", "report", "signal")
"""The kinds that can serve as evidence, which the bot's own thoughts and seeds cannot."""
SIGNAL_KINDS: tuple[PassageKind, ...] = ("report", "signal")
"""The kinds that are made from a signal, and have its id."""

# How a note names who spoke: "Ada: ...", "**Ada Lovelace:** ..." or "@ada: ...".
_SPEAKER = lazy_re.compile(r"\**@?(?P<name>[^\W\d][\w.-]{0,30}(?: [A-Z][\w.-]{0,30})?)\**(?::\** |\uff1a)")
# A line that the bot wrote in MEMORY.md: "- The text (author, 2026-01-31, more) `fact-1a2b3c4d`".
_FACT_LINE = lazy_re.compile(
    r"(?s)(?=.*\)\s`fact-[0-9a-f]{8}`\Z)"  # Checking the end first keeps the search linear.
    r"(?P<text>.*)\s\((?P<author>[^()]*),\s(?P<date>\d{4}-\d\d-\d\d)(?:,\s.*)?\)\s`fact-[0-9a-f]{8}`"
)
_LOGS = "memory/**/*.[mM][dD]"
_LONGEST_TITLE = 80
_BULLET = lazy_re.compile(r"^[-*+]\s+")
_DATE = lazy_re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Passage:
    """A piece of text that a search can find."""

    id: str
    kind: PassageKind
    text: str
    source: str
    """A web address, `file#id` or `file:line`."""
    date: str
    """As YYYY-MM-DD, or "" if it has none."""
    speaker: str = ""
    """Who wrote or decided it. A note, which is an entry in a daily log, has one only if it begins like "Ada: "."""
    context: str = ""
    """Words that find the passage and are not part of it, such as the heading above it."""
    thread: str = ""
    """The subject of the issue, pull request or question that it was written on."""
    thread_note: str = ""
    """What a result adds about that thread, such as `(on #12 "Title", open)`."""


PassageReader = Callable[[Store, str, tzinfo], Iterator[Passage]]
"""Yields the passages of the file with this name, dated in this time zone."""


def memory_files(store: Store) -> dict[str, PassageReader]:
    """Fetches and returns the files with facts, notes and the decisions that are not archived, each with its reader."""
    logs_with_notes = daily_log.logs_with_notes(store, MEDITATION.view(store).logs)
    without_notes = set(daily_log.log_names(store)).difference(logs_with_notes)
    readers: dict[str, PassageReader] = {MEMORY: read_memory_file, DECISIONS.name: _read_decisions}
    readers |= {name: _read_log for name in store.names(_LOGS) if name not in without_notes}
    readers |= {archive.name: _read_archived_facts for archive in FACTS.archives(store)}
    store.prefetch(readers)
    return readers


def searchable_files(store: Store) -> dict[str, PassageReader]:
    """Fetches and returns all files that a search covers, each with its reader."""
    readers = memory_files(store) | dict.fromkeys(store.names(_LOGS), _read_log)
    readers |= {shard.name: _read_signals for shard in shards(store)}
    # Where a repository is no longer read, nothing tells which of its posts have been removed.
    unwatched = tuple(f"{THREADS_FOLDER}{repo}/" for repo in FINDINGS.view(store).unwatched)
    readers |= {file.name: _read_threads for file in thread_files(store) if not file.name.startswith(unwatched)}
    readers |= {archive.name: _read_decisions for archive in DECISIONS.archives(store)}
    readers |= {file.name: _read_seeds for file in [SEEDS, *SEEDS.archives(store)]}
    store.prefetch(readers)
    return readers


def facts_and_notes(store: Store, zone: tzinfo) -> list[Passage]:
    """Returns every fact, current or outdated, and every note that a person wrote."""
    readers = memory_files(store) | dict.fromkeys(store.names(_LOGS), _read_log)
    store.prefetch(readers)
    passages = [passage for name, read in readers.items() for passage in read(store, name, zone)]
    return [passage for passage in passages if passage.kind in ("fact", "note") or FACT_ID.fullmatch(passage.id)]


def hand_written_entries(store: Store) -> dict[str, daily_log.LogEntry]:
    """Returns what people wrote in `MEMORY.md`, by the id that each entry goes by."""
    # The bot's lines are blanked and not removed, so that the others keep their line numbers.
    page = store.read_or_skip(MEMORY) or ""
    lines = ["" if _FACT_LINE.fullmatch(line.strip()) else line for line in page.split("\n")]
    entries = daily_log.entries(MEMORY, "\n".join(lines))
    return {f"line-{digest(entry.text, length=8)}": entry for entry in entries}


def _local_date(at: datetime, zone: tzinfo) -> str:
    return f"{at.astimezone(zone):%Y-%m-%d}"


def read_memory_file(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    """Yields the bot's facts in `MEMORY.md`, and then what people wrote there."""
    yield from _read_fact_lines(store, name)
    for entry_id, entry in hand_written_entries(store).items():
        date = _DATE.search(entry.text)
        yield Passage(
            id=entry_id,
            kind="fact",
            text=entry.text,
            source=f"{name}#{entry_id}",
            date=date.group() if date else "",
            context=entry.heading,
        )


def _read_fact_lines(store: Store, name: str) -> Iterator[Passage]:
    """Yields the facts that the bot wrote in `MEMORY.md`. One that a person has edited is found as it now reads."""
    facts = {fact.id: fact for fact in FACTS.load(store)}
    for line in (store.read_or_skip(name) or "").split("\n"):
        match = _FACT_LINE.fullmatch(line.strip())
        if not match:
            continue
        fact_id = FACT_ID.findall(line)[-1]
        fact = facts.get(fact_id)
        author = plain(match["author"])
        text_in_file = plain(_BULLET.sub("", match["text"]))
        text = fact.text if fact and plain(fact.text) == text_in_file else mask_secrets(text_in_file)
        if fact and fact.kind == "claim":
            text = f"{author} claims: {text}"
        kind: PassageKind = "fact"
        if fact and fact.kind in OPINIONS:
            kind = "thought"
            text = f"A model's {fact.kind}: {text}"
        yield Passage(id=fact_id, kind=kind, text=text, source=f"{name}#{fact_id}", date=match["date"], speaker=author)


def _read_archived_facts(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    """Yields the facts that have left `MEMORY.md`. One that no longer holds says so."""
    for fact in Lines(name, Fact).load(store):
        text = fact.text
        if fact.kind == "claim":
            text = f"{fact.by} claims: {text}"
        kind: PassageKind = "outdated" if fact.status in ("superseded", "retired") else "fact"
        if fact.status == "superseded":
            text += f" (Superseded by {fact.successor}.)"
        elif fact.status == "retired":
            text += " (No longer so.)"
        yield Passage(
            id=fact.id,
            kind="thought" if fact.kind in OPINIONS else kind,
            text=text,
            source=f"{name}#{fact.id}",
            date=_local_date(fact.at, zone),
            speaker=fact.by,
        )


def _read_log(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    """Yields the people's notes and the bot's thoughts in a Markdown file under `memory/`."""
    date = str(daily_log.day_of(name) or "")
    for entry in daily_log.entries(name, store.read_or_skip(name) or ""):
        source = f"{name}:{entry.line}"
        if entry.by_bot:
            # A thought with a fact's id only repeats that fact, which is found where it now stands.
            # What was dropped from a model's answer may be made up.
            if not FACT_ID.search(entry.text) and f": {DROPPED} " not in entry.text:
                yield Passage(id=entry.id, kind="thought", text=plain(entry.text), source=source, date=date)
            continue
        speaker = _SPEAKER.match(entry.text)
        is_date_heading = date != "" and entry.heading.startswith(date)
        yield Passage(
            id=entry.id,
            kind="note",
            text=entry.words,
            source=source,
            date=date,
            speaker=speaker["name"] if speaker else "",
            context="" if is_date_heading else entry.heading,
        )


def _read_decisions(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    """Yields each decision that was posted or answered, as its question and its outcome."""
    for decision in Lines(name, Decision).load(store):
        answer = decision.answer
        if not answer and not decision.url:
            continue
        outcome = decision.whole_outcome or "Not answered yet"
        yield Passage(
            id=decision.id,
            kind="decision",
            text=f"{sentence(decision.question)} {sentence(outcome)}",
            source=(answer.url if answer else "") or decision.url or f"{name}#{decision.id}",
            date=_local_date(decision.settled_at or decision.raised_at, zone),
            speaker=answer.by if answer else "",
        )


def _read_seeds(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    for seed in Lines(name, Seed).load(store):
        created_at = time_of(seed.created_at)
        yield Passage(
            id=seed.id,
            kind="seed",
            text=f"{sentence(seed.topic)} {seed.description} ({seed.status})",
            source=seed.planted_issue_url or f"{name}#{seed.id}",
            date=_local_date(created_at, zone) if created_at else "",
        )


def _read_signals(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    """Yields each signal that has text, except for commands, and for the notes, which the logs have."""
    for signal in Lines(name, Signal).load(store):
        text = _text_of(signal)
        if signal.kind == "run":
            text += f" ({signal.state})"
        if text and signal.kind not in ("command", TALK, NOTE):
            yield Passage(
                id=signal.id,
                kind="report",
                text=text,
                source=signal.url or f"{name}#{signal.id}",
                date=_local_date(signal.at, zone),
                speaker=signal.actor,
                context=str(signal.number or ""),
            )


def _read_threads(store: Store, name: str, zone: tzinfo) -> Iterator[Passage]:
    """Yields each thread's opening and posts, except for what was said to the bot."""
    for thread in Lines(name, Thread).load(store):
        state = _state_of(thread, zone)
        number = f"#{thread.number}"
        on_thread = f'on {number} "{shorten(thread.title, _LONGEST_TITLE)}"' if thread.title else number
        for event in thread.events:
            if (text := _text_of(event)) and not event.is_addressed_to_bot:
                yield Passage(
                    id=event.id,
                    kind="signal" if event.kind == "comment" else "report",
                    text=text,
                    source=event.url,
                    date=_local_date(event.at, zone),
                    speaker=event.actor,
                    context=str(thread.number),
                    thread=thread.subject,
                    thread_note=f"({on_thread if event.key else number}, {state})",
                )


def _state_of(thread: Thread, zone: tzinfo) -> str:
    closing = thread.last_state
    if closing is None or thread.is_open:
        return "open"
    endings = {"merged": "merged", "not_planned": "closed as not planned"}
    return f"{endings.get(closing.state, 'closed')} on {_local_date(closing.at, zone)}"


def _text_of(news: News) -> str:
    title = sentence(news.title) if news.title else ""
    return " ".join(part for part in (title, news.excerpt) if part)
