"""Goes through the state's files after a removal. It reads them as plain JSON and Markdown, so it misses no new field.

Anyone can copy a text into a comment and delete that, so the sweep must not become a way to edit the memory. In the
files that people rely on, it changes only the records that are about the same thread, and it never changes what a
person has written.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import frontmatter
import yaml

from six6_bot.protocol.commands import command_named
from six6_bot.protocol.outbox import marker_in
from six6_bot.protocol.reminders import PAGES
from six6_bot.protocol.signals import IN_THE_BODY, TALK, THOUGHT, Signal
from six6_bot.protocol.talk import message_of
from six6_bot.store.daily_log import WRITERS
from six6_bot.store.disk import Store
from six6_bot.store.encoding import NotUnicode
from six6_bot.store.files import FACTS, FINDINGS, MEMORY, READ_BACKS, REMINDERS, SUBCONSCIOUS, THREADS_FOLDER
from six6_bot.store.memory_file import MemoryFile, line_digest
from six6_bot.threads.erasure.offers import keep_offers_exact
from six6_bot.threads.erasure.quotations import ERASED, ID, Eraser
from six6_bot.threads.erasure.removals import Removal
from six6_bot.threads.thread import Thread

_FILES = (MEMORY, "*.json", "memory/*.md", "data/**", "deadletter/*.jsonl", "tracker/**", f"{PAGES}*.md")
"""The README and `NOW.md` are made anew from these."""
_PASSING_THOUGHTS = re.compile(
    r"memory/|subconscious|data/(?:findings|front|course|terminal|readings|backlog|feedback|notifications)"
)
"""The files in which all of the bot's text is swept, since a model may repeat one thread while it cites another."""
_FILES_WITH_DATES = (REMINDERS.name, FINDINGS.name, SUBCONSCIOUS.name, "data/front*.json*", "data/course/*.jsonl")
_REMINDER_ID = re.compile(r'"id": ?"reminder-')
_BOTS_TEXT_IN_A_LINE = re.compile(
    rf"""(?mx) ^-\ \*\*\[[\d:]+\]\*\*\ (?:{"|".join(WRITERS)}):\ (?P<thought>.*)
      | ^-\ \*\*[\d-]+\*\*:\ (?P<change>.*`fact-.*)
      | ^-\ (?=.*`fact-\w{{8}}`\s*$)(?P<fact>.*)\ \([^()]*,\ \d{{4}}-\d\d-\d\d.*"""
)
_NO_PROSE = {
    *("id", "subject", "label", "by", "url", "anchors", "topics", "muted", "labels"),
    *("path", "old", "slot", "schedule"),
}
_MAY_BE_ONE_WORD = {"note", "title", "summary", "excerpt", "quote", "text", "topic", "link"}
_DATE_IN_A_NAME = re.compile(r"\d{4}-\d\d(?:-\d\d)?")


def erase(
    store: Store, removals: list[Removal], threads: list[Thread], signals: Iterable[Signal], now: datetime
) -> None:
    """Stages the state without the removed words. `threads` and `signals` are all that still stands."""
    new_titles = {removal.text: removal.new_title for removal in removals if removal.new_title}
    since = min(removal.written_at for removal in removals)
    standing = list(_standing_texts(threads, _without_spent_questions(signals, removals, store)))
    eraser = Eraser([removal.text for removal in removals], new_titles, standing, _own_ids(store, since))
    numbers = "|".join({str(removal.number) for removal in removals})
    about = re.compile(rf"(?:#\u200b?|/|issue |request )(?:{numbers})\b")  # A post's references are split.
    sweep = _Sweep(store, eraser, removals, threads, about)
    with suppress(NotUnicode):  # The monitor names that file, and nothing may rewrite it.
        sweep.forget_facts(now)
    names = _files_written_since(store, since)
    sweep.learn_ids(names)
    for name in names:
        sweep.rewrite(name, sweeps_all=bool(_PASSING_THOUGHTS.match(name)))


def erase_from_dates(store: Store, fact_id: str, text: str) -> None:
    """Takes a forgotten fact's words out of its dates, and out of the records of how those stood in the brief."""
    others = [reminder.text for reminder in REMINDERS.view(store).reminders if reminder.fact != fact_id]
    eraser = Eraser([text], {}, [store.read(MEMORY), *others], own_ids=set())
    sweep = _Sweep(store, eraser, [], [], about=_REMINDER_ID)
    names = [name for pattern in _FILES_WITH_DATES for name in store.names(pattern)]
    store.prefetch(names)
    for name in names:
        sweep.rewrite(name, sweeps_all=False)


def _standing_texts(threads: list[Thread], signals: Iterable[Signal]) -> Iterator[str]:
    for thread in threads:
        yield from (thread.title, thread.subject, thread.url, *thread.labels)
        for event in thread.events:
            yield from (event.actor, *event.texts)
    for signal in signals:
        yield signal.excerpt
        if THOUGHT not in signal.facts:  # That title is the subject of one of the bot's commits.
            yield signal.title


def _without_spent_questions(signals: Iterable[Signal], removals: list[Removal], store: Store) -> Iterator[Signal]:
    """Leaves out what writers asked in the posts that have lost words, unless it was read back and awaits a yes.

    Any other command stays, since what it has set up, such as a fact or a reminder, outlasts its comment.
    """
    posts = {removal.post_id for removal in removals}
    read_backs = READ_BACKS.view(store).by_place
    for signal in signals:
        post = message_of(signal.id).removesuffix(f":command:{IN_THE_BODY}").replace(":command:", ":comment:")
        only_asks = signal.kind == TALK or signal.state in ("ask", "do") or command_named(signal.state).only_shows
        if not (post in posts and only_asks) or signal.subject in read_backs:
            yield signal


def _own_ids(store: Store, since: datetime) -> set[str]:
    texts = [store.read(name, "replace") for name in _files_written_since(store, since) if ".json" in name]
    return {found for text in texts for value in re.findall(r'"id": ?"([^"]*)"', text) for found in ID.findall(value)}


def _files_written_since(store: Store, since: datetime) -> list[str]:
    """Fetches and names the files, apart from the threads and the logs and archives of earlier days."""
    first_day = f"{since - timedelta(days=1):%Y-%m-%d}"  # A log is named for the local day.
    names = []
    for name in (name for pattern in _FILES for name in store.names(pattern)):
        date = _DATE_IN_A_NAME.search(name.rpartition("/")[2])
        if not name.startswith(THREADS_FOLDER) and (date is None or date[0] >= first_day[: len(date[0])]):
            names.append(name)
    store.prefetch(names)
    return names


class _Sweep:
    def __init__(
        self, store: Store, eraser: Eraser, removals: list[Removal], threads: list[Thread], about: re.Pattern[str]
    ) -> None:
        """`about` finds the records that may be changed, as a rule by the names of the threads."""
        self._store = store
        self._eraser = eraser
        self._changed_posts = {removal.post_id for removal in removals}
        self._deleted_posts = {removal.post_id for removal in removals if removal.is_deleted}
        self._threads = {thread.subject: thread for thread in threads}
        self._about = about
        self._ids: set[str] = set()
        """The findings, questions, seeds and facts that are about these threads. Other records name only their ids."""

    def forget_facts(self, now: datetime) -> None:
        """Forgets the facts that have lost their source. Without evidence, an edited post stays open to search."""
        memory = MemoryFile(self._store, UTC, now)
        for fact in memory.known():
            sources = [evidence.as_data() for evidence in fact.evidence]
            if self._has_lost_its_source(fact.text, sources):
                self._ids.add(fact.id)
                memory.forget(fact.model_copy(update={"evidence": []}), now.date())
        memory.save(limit=sys.maxsize)

    def learn_ids(self, names: list[str]) -> None:
        """Goes round twice, since a fact may name only the question that names the thread."""
        lines = [line for name in names if name.endswith(".jsonl") for line in self._text_of(name).split("\n")]
        for _ in range(2):
            for line in filter(self._is_affected, lines):
                with suppress(ValueError, LookupError, TypeError, RecursionError):
                    self._ids.add(str(json.loads(line)["id"]))

    def rewrite(self, name: str, *, sweeps_all: bool) -> None:
        text = self._text_of(name)
        if name.endswith(".json"):
            swept = self._from_json(text, sweeps_all=sweeps_all, is_line=False)
        elif name.endswith(".jsonl"):
            swept = "\n".join(self._from_json(line, sweeps_all=sweeps_all, is_line=True) for line in text.split("\n"))
        elif name.startswith(PAGES):
            title, line_end, written = text.partition("\n")  # The title is a writer's.
            swept = title + line_end + self._eraser.erase_from(written)
        elif name.startswith("tracker/"):
            swept = self._from_local_post(name, text)
        else:
            swept = _BOTS_TEXT_IN_A_LINE.sub(self._from_line, text)
        if swept == text:
            return
        self._store.write(name, swept)
        if name == MEMORY:
            self._follow_lines(text, swept)

    def _text_of(self, name: str) -> str:
        """Returns a file as it was saved, or nothing if it is not UTF-8, as all that the bot writes is."""
        with suppress(UnicodeDecodeError):
            return (self._store.read_bytes(name) or b"").decode()
        return ""

    def _is_affected(self, text: str) -> bool:
        return bool(self._about.search(text)) or not self._ids.isdisjoint(re.findall(r"[\w-]+", text))

    # What has lost its source

    def _has_lost_its_source(self, text: str, evidence: list[dict[str, Any]]) -> bool:
        """Says whether all that a statement cites was deleted, or was edited and no longer has its words."""
        if self._changed_posts.isdisjoint(piece["id"] for piece in evidence):
            return False
        left = [piece["id"] for piece in evidence if not self._is_deleted(piece["id"], piece["subject"])]
        return not left or (self._changed_posts.issuperset(left) and self._loses_words(text))

    def _is_deleted(self, post_id: str, subject: str) -> bool:
        thread = self._threads.get(subject)
        if thread is None or ":command:" in post_id:
            return False
        is_absent = thread.is_gone or (thread.coverage == "whole" and thread.event(post_id) is None)
        return is_absent or post_id in self._deleted_posts

    def _loses_words(self, text: str) -> bool:
        return self._eraser.erase_from(text).count(ERASED) > text.count(ERASED)

    def _is_void_thought(self, record: Any) -> bool:
        """Says whether it is a model's thought that rested on the removed words. Rules find theirs anew."""
        if not isinstance(record, dict) or record.get("origin") != "model" or "summary" not in record:
            return False
        if self._has_lost_its_source(record["summary"], record.get("evidence") or []):
            return True
        return self._is_affected(json.dumps(record)) and self._loses_words(record["summary"])

    # JSON

    def _from_json(self, text: str, *, sweeps_all: bool, is_line: bool) -> str:
        if not sweeps_all and not self._is_affected(text):
            return text
        try:
            value = json.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return text  # Recovery sets it aside.
        swept = self._from_value(value, "", is_swept=sweeps_all or is_line)
        if swept == value:
            return text
        if is_line:
            return json.dumps(swept, ensure_ascii=False)
        return json.dumps(swept, ensure_ascii=False, indent=1) + "\n"

    def _from_value(self, value: Any, key: str, *, is_swept: bool) -> Any:
        if key in _NO_PROSE:
            return value
        if isinstance(value, dict):
            is_swept = is_swept or ("id" in value and self._is_affected(json.dumps(value)))
            swept = {name: self._from_value(member, name, is_swept=is_swept) for name, member in value.items()}
            keep_offers_exact(value, swept)
            return swept
        if isinstance(value, list):
            kept = [member for member in value if not self._is_void_thought(member)]
            return [self._from_value(member, key, is_swept=is_swept) for member in kept]
        is_prose = isinstance(value, str) and (" " in value or not value.isascii() or key in _MAY_BE_ONE_WORD)
        return self._eraser.erase_from(value, is_a_title=key in ("note", "title")) if is_swept and is_prose else value

    # Markdown

    def _from_line(self, line: re.Match[str]) -> str:
        part = line.lastgroup or ""
        if part != "thought" and not self._is_affected(line[0]):
            return line[0]
        before = line.string[line.start() : line.start(part)]
        after = line.string[line.end(part) : line.end()]
        return before + self._eraser.erase_from(line[part]) + after

    def _from_local_post(self, name: str, text: str) -> str:
        is_own = marker_in(text) is not None or name.startswith("tracker/not-sent/")
        if not is_own or not self._is_affected(text):
            return text
        with suppress(yaml.YAMLError):
            post = frontmatter.Post("")
            post.metadata, post.content = frontmatter.parse(text)
            before = (post.get("title"), post.content)
            post.content = self._eraser.erase_from(post.content)
            if "title" in post.metadata:
                post["title"] = self._eraser.erase_from(str(post["title"]))
            if (post.get("title"), post.content) != before:
                return frontmatter.dumps(post, sort_keys=False, width=1000) + "\n"
        return text

    def _follow_lines(self, page: str, swept_page: str) -> None:
        """Tells the ledger how the facts' lines now read, or they would count as edited by hand."""
        lines = zip(page.split("\n"), swept_page.split("\n"), strict=True)
        new_digests = {line_digest(old): line_digest(new) for old, new in lines}
        facts = FACTS.load(self._store)
        for fact in facts:
            fact.line = new_digests.get(fact.line, fact.line)
        FACTS.save(self._store, facts)
