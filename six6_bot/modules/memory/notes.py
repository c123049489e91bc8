"""A maintainer's word on what to keep and what to drop. Each gives a thought, and what to tell that person."""

import re
from datetime import date

from six6_bot.modules import Context
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.memory import Fact, fact_id
from six6_bot.recall.passages import hand_written
from six6_bot.recall.search_index import discard_index
from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import EVOLUTION
from six6_bot.store.memory_file import FACT_ID, MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, one_line
from six6_bot.text.wording import outdates

_LONGEST_NOTE = 1000
_REPLACES = re.compile(rf"(?i)\(?\b(?:replac(?:es|ing)|instead of) `?({FACT_ID.pattern})`?\)?:?")
_HISTORY = "Git history, and any comment that said it, still hold the text."


def remember(context: Context, said: str, by: str, comment: Evidence | None = None) -> tuple[Thought, str]:
    zone, now = context.settings.zone, context.now
    memory_file, today = MemoryFile(context.store, zone, now), now.astimezone(zone).date()
    text = one_line(_REPLACES.sub("", said))
    if not text:
        raise Invalid("There is nothing to remember", "Put the text after `remember`.")
    if len(text) > _LONGEST_NOTE:
        raise Invalid(f"That is over {_LONGEST_NOTE:,} characters", "Shorten it, or write it into MEMORY.md by hand.")
    if same := next((fact for fact in memory_file.held() if fact.kind == "note" and fact.text == text), None):
        return Thought(f"{by} repeated a note", id=same.id), f"I already hold that, as `{same.id}`."
    # The time is part of the id, so that a person can tell it again what it was made to forget.
    key = fact_id(comment.id) if comment else fact_id(text, now, len(memory_file.known()))
    log = f"memory/{today}.md"
    source = comment or Evidence(id=key, subject=log, label=f"log of {today}", url=log, at=now, by=by)
    fact = Fact(id=key, kind="note", text=text, by=by, at=source.at, origin="person", evidence=[source])
    old = _replaced(memory_file, said, text)
    told = memory_file.add(fact, today, replacing=old)
    memory_file.save(context.settings.memory.max_characters)
    instead = f" It supersedes `{old.id}`, which goes to the archive." if old else ""
    return Thought(told, [comment] if comment else [], "person", key), f"Remembered as `{key}`.{instead}"


def claim(context: Context, task: Task) -> list[Thought]:
    """An agent's word is kept as its claim. It supersedes nothing, and cannot bring back what was forgotten."""
    zone, now, text = context.settings.zone, context.now, shorten(one_line(task.msg or ""), _LONGEST_NOTE)
    memory_file, today, by = (
        MemoryFile(context.store, zone, now),
        now.astimezone(zone).date(),
        f"agent {one_line(task.agent or '')}",
    )
    if task.type != "remember" or not text:
        raise Invalid("An agent can only add to the memory, with a `msg`")
    key, log = fact_id(by, text), f"memory/{today}.md"
    if memory_file.get(key) or memory_file.has_had(text, date.min):
        return [Thought(f"The {by} repeated what is known, or was forgotten")]
    url = link_target(task.url or "")
    source = Evidence(
        id=key, subject=log, label="its source" if url else f"log of {today}", url=url or log, at=now, by=by
    )
    told = memory_file.add(
        Fact(id=key, kind="claim", text=text, by=by, at=now, origin="agent", evidence=[source]), today
    )
    memory_file.save(context.settings.memory.max_characters)
    return [Thought(told, [], "agent", key)]


def _replaced(memory_file: MemoryFile, said: str, text: str) -> Fact | None:
    named = _REPLACES.search(said)
    if named is None:
        return next((fact for fact in memory_file.standing() if outdates(text, fact.text)), None)
    if old := next((fact for fact in memory_file.standing() if fact.id == named[1].lower()), None):
        return old
    raise Invalid(f"{named[1]} is not in MEMORY.md as I wrote it", "Forget it or edit its line, and say this anew.")


def forget(context: Context, wanted: str) -> tuple[Thought, str]:
    store, zone, now = context.store, context.settings.zone, context.now
    memory_file, today = MemoryFile(store, zone, now), now.astimezone(zone).date()
    key = wanted.strip("`[]. ").rpartition("#")[2].lower()
    key = f"fact-{key}" if re.fullmatch("[0-9a-f]{8}", key) else key
    if fact := memory_file.get(key):
        _scrub(store, key)
        memory_file.forget(fact, today)
    elif entry := hand_written(store).get(key):
        memory_file.strike(entry.line, entry.text.count("\n") + 1, today)
    else:
        remedy = "Give the id that ends its line in MEMORY.md, or that `six6 recall` shows."
        raise Invalid(f"No fact has the id {one_line(wanted)}" if key else "`forget` needs a fact's id", remedy)
    memory_file.save(context.settings.memory.max_characters)
    discard_index(store)
    told = f"Forgot `{key}`, and I will not learn it again from the same evidence. {_HISTORY}"
    told += " The decision itself stands." * (fact is not None and fact.kind == "decision")
    return Thought(f"Forgot {key}", id=key), told


def _scrub(store: Store, key: str) -> None:
    """Takes the text out of the lines in which the bot told of the fact. What people wrote in a log stays."""
    store.prefetch(store.names("memory/*") + store.names("data/archive/*"))
    for name in daily_log.days(store):
        own = rf"(?m)^(- \*\*\[[\d:]+\]\*\* (?:memory|meditation):) .* `{key}`$"
        if key in (text := store.read(name)):
            store.write(name, re.sub(own, rf"\1 (forgotten) · `{key}`", text))
    for name in [EVOLUTION, *store.names("data/archive/evolution-*.md")]:
        if key in (text := store.read(name)):
            store.write(name, re.sub(rf"(?m)^(- \*\*[\d-]+\*\*: (?:\w+ )?`{key}`).*$", r"\1 (forgotten)", text))
