"""Adds a fact to the memory, or removes one, because a maintainer or another agent asked for it."""

import re
from datetime import date
from typing import NamedTuple

from six6_bot.modules import Context
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import FACT_CHARACTERS
from six6_bot.protocol.memory import Fact, fact_id
from six6_bot.protocol.reminders import id_of_date
from six6_bot.protocol.talk import is_part
from six6_bot.recall.passages import hand_written_entries
from six6_bot.recall.search_index import discard_index
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import EVOLUTION, FINDINGS, MEMORY, REMINDERS
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text import phrases
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, markdown, one_line, outside_line
from six6_bot.text.templates import render
from six6_bot.text.times.notes import coming_dates
from six6_bot.text.wording import key_terms, outdates
from six6_bot.threads.erasure.sweep import erase_from_dates

_ID = r"(?:fact|line)-[0-9a-f]{8}\b"
_REPLACES_CLAUSE = re.compile(rf"(?i)\(?\b(?:replac(?:es|ing)|instead of) `?{_ID}`?(?:,?(?: and)? `?{_ID}`?)*\)?:?")
"""Matches "replaces fact-1234abcd and fact-5678abcd", "(instead of `fact-1234abcd`)" and the like."""
_LEADING_THAT = re.compile(r"^that[:,]? (?!is\b|was\b)")
"""Matches the word in "remember that we ship", which belongs to the command, but not in "remember that is rare"."""
_LONGEST_QUOTE = 80
_TERMS_OF_A_CLOSE_FACT = 2


class MemoryEdit(NamedTuple):
    """What came of a maintainer's request: a thought for the log, and the reply to that person."""

    thought: Thought
    reply: str


def remember(context: Context, message: str, by: str, comment: Evidence | None = None) -> MemoryEdit:
    """Keeps a maintainer's note as a fact. It supersedes the facts that it names, or else those that it outdates."""
    memory_file = context.open_memory()
    text = _note_text(message)
    held = next((fact for fact in memory_file.held() if fact.kind == "note" and fact.text == text), None)
    superseded = _superseded_facts(memory_file, message, text, held)
    if held and not superseded:
        return MemoryEdit(Thought(f"{by} repeated a note", id=held.id), f"I already hold that, as `{held.id}`.")
    for old in superseded:
        if comment and old.kind == "note" and old.at > comment.at:
            raise Invalid(f"I read this late, and the note `{old.id}`, which was given after it, holds")

    # The time is part of the id, so that a person can tell the bot again what it was made to forget.
    new_id = fact_id(comment.id) if comment else fact_id(text, context.now, len(memory_file.known()))
    source = comment or _todays_log_as_evidence(context, new_id, by)
    fact = held or Fact(id=new_id, kind="note", text=text, by=by, at=source.at, origin="person", evidence=[source])
    close = None if superseded else _closest_fact(memory_file, text)
    summary = memory_file.add(fact, context.today, *superseded)
    memory_file.save(context.settings.memory.max_characters)

    times = [] if held else [found.at for found in coming_dates(text, context.local(fact.at))]
    reply = render(
        "replies/remembered",
        fact=fact,
        superseded=superseded,
        is_spoken=comment is not None and is_part(comment.id),
        close=close,
        dates={id_of_date(source.id, context.day_of(at)): context.when(at) for at in times},
    )
    evidence = [comment] if comment else []
    return MemoryEdit(Thought(summary, evidence, origin="person", id=fact.id, adds_fact=not held), reply)


def _note_text(message: str) -> str:
    """Returns the message without its "replaces" clause. Raises `Invalid` if that is empty or too long."""
    text = _LEADING_THAT.sub("", one_line(_REPLACES_CLAUSE.sub("", message)).rstrip(" ,;"))
    if not text:
        raise Invalid("There is nothing to remember", "Put the text after `remember`.")
    if len(text) > FACT_CHARACTERS:
        raise Invalid(f"That is over {FACT_CHARACTERS:,} characters", "Shorten it, or write it into MEMORY.md by hand.")
    return text


def _superseded_facts(memory_file: MemoryFile, message: str, text: str, held: Fact | None) -> list[Fact]:
    """Returns the facts that the message says it replaces. If it names none, returns those that its text outdates.

    `held` is the fact that has this text already. It does not replace itself, nor anything a second time.
    """
    facts = {fact.id: fact for fact in memory_file.supersedable()}
    done = [fact.id for fact in memory_file.known() if held and held.id in (fact.id, fact.successor)]
    named = re.findall(_ID, " ".join(_REPLACES_CLAUSE.findall(message)).lower())
    named = [each for each in dict.fromkeys(named) if each not in done]
    if unknown := next((each for each in named if each not in facts), None):
        raise Invalid(f"{unknown} is not in MEMORY.md as I wrote it", "Forget it or edit its line, and say this anew.")
    return [facts[each] for each in named] or [fact for fact in facts.values() if outdates(text, fact.text)]


def _closest_fact(memory_file: MemoryFile, text: str) -> Fact | None:
    """Returns the fact that has most of the text's terms, if that is two or half. Only a person can tell a conflict."""
    terms = key_terms(text)
    enough = min(_TERMS_OF_A_CLOSE_FACT, len(terms) / 2)
    close = [fact for fact in memory_file.held() if terms and len(terms & key_terms(fact.text)) >= enough]
    return max(reversed(close), key=lambda fact: len(terms & key_terms(fact.text)), default=None)


def write_note(context: Context, message: str, by: str, comment: Evidence | None = None) -> MemoryEdit:
    """Adds a person's words to the log of the day on which they wrote them. They are evidence there, and no fact."""
    text = one_line(message)
    if not text:
        raise Invalid("There is nothing to note", "Put the text after `note`.")
    written_at = context.local(min(comment.at, context.now) if comment else context.now)
    daily_log.append_note(context.store, written_at, text)
    log = "today's log" if written_at.date() == context.today else f"the log of {phrases.day(written_at)}"
    return MemoryEdit(Thought(f"Wrote down a note by {by}").as_bookkeeping(), f"Noted in {log}.")


def remember_claim(context: Context, task: Task) -> Thought:
    """Keeps what another agent says as its claim. It supersedes nothing, and cannot bring back what was forgotten."""
    memory_file = context.open_memory()
    text = shorten(outside_line(task.msg or ""), FACT_CHARACTERS)
    if task.type != "remember" or not text:
        raise Invalid("An agent can only add to the memory, with a `msg`")
    by = f"agent {one_line(task.agent or '')}"
    new_id = fact_id(by, text)
    if memory_file.get(new_id) or memory_file.has_had(text, date.min):
        return Thought(f"The {by} repeated what is known, or was forgotten")

    source = _todays_log_as_evidence(context, new_id, by)
    if url := link_target(task.url or ""):
        source = source.model_copy(update={"label": "its source", "url": url})
    fact = Fact(id=new_id, kind="claim", text=text, by=by, at=context.now, origin="agent", evidence=[source])
    summary = memory_file.add(fact, context.today)
    memory_file.save(context.settings.memory.max_characters)
    return Thought(summary, origin="agent", id=new_id, adds_fact=True)


def forget(context: Context, reference: str, *, quoting: bool = False) -> MemoryEdit:
    """Removes a fact, or a line that a person wrote in `MEMORY.md`. `reference` is its id, as a person typed it.

    With `quoting` the reply says how it began, for a writer who did not choose the id.
    """
    store = context.store
    memory_file = context.open_memory()
    wanted_id = _normalize_id(reference)
    fact = memory_file.get(wanted_id)
    if fact:
        text = fact.text
        _erase_from_logs(store, wanted_id)
        memory_file.forget(fact, context.today)
    elif entry := hand_written_entries(store).get(wanted_id):
        text = entry.text
        line_count = entry.text.count("\n") + 1
        memory_file.remove_hand_written(entry.line, line_count, context.today)
    elif MEMORY in store.skipped:
        raise store.skipped[MEMORY]
    else:
        problem = f"No fact has the id {one_line(reference)}" if wanted_id else "`forget` needs a fact's id"
        raise Invalid(problem, "Give the id that ends its line in MEMORY.md, or that `six6 recall` shows.")
    memory_file.save(context.settings.memory.max_characters)
    _take_dates_off_the_brief(store, wanted_id)
    erase_from_dates(store, wanted_id, text)
    discard_index(store)

    reply = f"Forgot `{wanted_id}`, and I will not learn it again from the same evidence."
    reply += " Git history, and any comment that said it, still hold the text."
    if quoting:
        reply += f' It was "{markdown(shorten(text, _LONGEST_QUOTE))}", and you can tell me again to bring it back.'
    if fact and fact.kind == "decision":
        reply += " The decision itself stands."
    return MemoryEdit(Thought(f"Forgot {wanted_id}", id=wanted_id), reply)


def _normalize_id(reference: str) -> str:
    """Returns the id in a reference such as "[fact-1234abcd]", "MEMORY.md#fact-1234abcd" or "1234ABCD"."""
    wanted_id = reference.strip("`[]. ").rpartition("#")[2].lower()
    return f"fact-{wanted_id}" if re.fullmatch("[0-9a-f]{8}", wanted_id) else wanted_id


def _take_dates_off_the_brief(store: Store, forgotten_id: str) -> None:
    """In a terminal no tick follows `forget`, so their lines would stand without words until the next run."""
    dates = {reminder.id for reminder in REMINDERS.view(store).reminders if reminder.fact == forgotten_id}
    if dates:
        findings = FINDINGS.load(store)
        findings.open = [finding for finding in findings.open if finding.id not in dates]
        FINDINGS.save(store, findings)


def _erase_from_logs(store: Store, forgotten_id: str) -> None:
    """Takes a fact's text out of the lines that the bot wrote about it. What people wrote in a log stays."""
    store.prefetch(store.names("memory/*") + store.names("data/archive/*"))

    def erase(names: list[str], line: str, replacement: str) -> None:
        for name in names:
            if forgotten_id in store.read(name, errors="replace"):
                store.write(name, re.sub(line, replacement, store.read(name)))

    daily_log_line = rf"(?m)^(- \*\*\[[\d:]+\]\*\* (?:memory|meditation):) .* `{forgotten_id}`$"
    erase(daily_log.log_names(store), daily_log_line, rf"\1 (forgotten) · `{forgotten_id}`")
    evolution_line = rf"(?m)^(- \*\*[\d-]+\*\*: (?:\w+ )?`{forgotten_id}`).*$"
    erase([EVOLUTION, *store.names("data/archive/evolution-*.md")], evolution_line, r"\1 (forgotten)")


def _todays_log_as_evidence(context: Context, evidence_id: str, by: str) -> Evidence:
    """Returns the evidence for a fact that came from no comment: today's log, which records who gave it."""
    today = context.today
    log_name = f"memory/{today}.md"
    return Evidence(id=evidence_id, subject=log_name, label=f"log of {today}", url=log_name, at=context.now, by=by)
