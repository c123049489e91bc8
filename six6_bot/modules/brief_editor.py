"""Has a model read the last exchange of the threads that are about to be shown, or to be left with their authors.

It answers one question, once for each change of a thread: who owes what? Its sentence becomes the line's next step, or
the reason why the line is in the fold. It can delete no line, and never sees a question or an urgent fault.
"""

import re
from typing import Annotated, Literal

from pydantic import BaseModel

from six6_bot.agent.agent import Agent
from six6_bot.agent.replies import Listed, OneLine, label_key
from six6_bot.agent.whole_posts import last_exchange
from six6_bot.modules import Context
from six6_bot.protocol.base import Word
from six6_bot.protocol.findings import Thought
from six6_bot.recall.known import most_related
from six6_bot.recall.passages import Passage, read_memory_file
from six6_bot.rules.read_as_owed import rests_on_words
from six6_bot.store.files import HEALTH, MEMORY
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import count
from six6_bot.threads.readings import READINGS, ExchangeReading, ExchangeReadings, exchange_digest
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import whose_turn
from six6_bot.views.front import lay_out

_PERSONA = "brief-editor"
_NEXT_IN_THE_FOLD = 4
_MOST_THREADS = 12
_FULL_BATCH = 6000
"""In characters. The thread that fills a batch is still shown whole."""
_LONGEST_OPENING = 300
_LAST_POSTS = 3
_LONGEST_SENTENCE = 200
_REFERENCE_OR_ADDRESS = re.compile(r"(?<=#)\d+|://\S+")
"""A thread may name another by its address or its bare number, so only the digits must have been shown."""


# The classes of a reply have no docstrings, which would be sent to the model.
class WhoOwes(BaseModel, defer_build=True):
    thread: OneLine
    sentence: OneLine = ""
    owes: Annotated[Literal["maintainers", "author", "nobody"], Word]
    standing_answer: OneLine = ""


class EditorReply(BaseModel, defer_build=True):
    threads: Annotated[list[WhoOwes], Listed] = []


def run(context: Context) -> list[Thought]:
    """Drops the readings that no longer hold, and has a batch read if one is due.

    Between batches it only notes, in `is_behind`, that threads wait, so that an otherwise idle run reads them in time.
    """
    stored = READINGS.view(context.store)
    is_ready = context.agent.ready(_PERSONA)
    is_time = stored.read_at is None or context.now >= stored.read_at + context.settings.tick.batch_every
    if context.is_idle and not (stored.is_behind and is_ready and is_time):
        return []
    readings = stored.model_copy(update={"threads": _still_true(context, stored)})
    thoughts: list[Thought] = []
    if len(readings.threads) < len(stored.threads):
        READINGS.save(context.store, readings)  # The lines that they kept in the fold may now be about to be shown.
    if is_ready and (is_time or not stored.is_behind):
        unread = _unread(context, readings)
        if unread and is_time:
            new, thoughts = read_batch(context.agent, unread)
            readings.threads |= new
            readings.read_at = context.now
            thoughts.append(Thought(f"Had {count(len(new), 'last exchange')} read").as_bookkeeping())
        readings.is_behind = any(thread.subject not in readings.threads for thread in unread)
    if readings != stored:
        READINGS.save(context.store, readings)
    if context.is_idle and not thoughts:
        thoughts.append(Thought("No exchange is left to read").as_bookkeeping())  # Or nothing would be saved.
    return thoughts


def _still_true(context: Context, readings: ExchangeReadings) -> dict[str, ExchangeReading]:
    threads = filter(None, map(context.world.thread, readings.threads))
    awake = [thread for thread in threads if thread.dormant_from > context.now]
    return {thread.subject: reading for thread in awake if (reading := readings.of(thread))}


def _unread(context: Context, readings: ExchangeReadings) -> list[Thread]:
    """Returns the threads of the weightiest lines, and then those that are left with their authors, newest first."""
    world = context.world
    layout = lay_out(context.store, context.now, context.settings.zone, HEALTH.view(context.store).own_checks())
    shown = [world.thread(entry.key) for entry in layout.front + layout.fold[:_NEXT_IN_THE_FOLD] if entry.is_a_turn]
    unwatched = context.unwatched_repos()
    awake = [each for each in world.open_threads() if each.dormant_from > context.now and each.repo not in unwatched]
    with_authors = [thread for thread in awake if rests_on_words(whose_turn(thread, world))]
    with_authors.sort(key=lambda thread: thread.dormant_from, reverse=True)
    threads = dict.fromkeys(filter(None, [*shown, *with_authors]))
    return [thread for thread in threads if thread.subject not in readings.threads]


def read_batch(agent: Agent, threads: list[Thread]) -> tuple[dict[str, ExchangeReading], list[Thought]]:
    """Returns a reading, by subject, for as many of the first threads as fit one call. A failed call gives none."""
    context = agent.tool_context
    memory = [each for each in read_memory_file(context.state, MEMORY, context.settings.zone) if each.kind == "fact"]
    shown: dict[Thread, str] = {}
    for thread in threads[:_MOST_THREADS]:
        if sum(map(len, shown.values())) < _FULL_BATCH:
            text = last_exchange(context, thread, opening=_LONGEST_OPENING, posts=_LAST_POSTS)
            shown[thread] = "\n ".join([f"[{context.world.label(thread.opened)}] {text}", *_memory_on(thread, memory)])
    reply = agent.ask(_PERSONA, list(shown.values()), EditorReply)
    if reply is None and not agent.refusal_of_text(_PERSONA):  # A text that the provider refuses is not sent again.
        return {}, []

    readings = {thread.subject: ExchangeReading(of=exchange_digest(thread)) for thread in shown}
    by_label = {label_key(context.world.label(thread.opened)): thread for thread in shown}
    thoughts = []
    for said in reply.threads[: 2 * _MOST_THREADS] if reply else []:
        about = by_label.get(label_key(said.thread.strip("[]")))
        sentence = shorten(said.sentence, _LONGEST_SENTENCE)
        if why_not := _why_unusable(sentence, shown[about] if about else ""):
            thoughts.append(Thought.dropped(why_not, sentence or shorten(said.thread, _LONGEST_SENTENCE)))
        elif about:
            reading = readings[about.subject]
            reading.owes = said.owes
            reading.sentence = sentence
            if any(each.id == said.standing_answer and each.id in shown[about] for each in memory):
                reading.standing_answer = said.standing_answer
            elif said.standing_answer:
                thoughts.append(Thought.dropped("it was shown no such standing answer", sentence))
    return readings, thoughts


def _memory_on(thread: Thread, memory: list[Passage]) -> list[str]:
    """Returns the lines of the memory that are most likely to answer an issue or a question."""
    last_words = [post.excerpt for post in thread.comments[-1:]]
    related = [] if thread.is_pull else most_related(memory, [f"{thread.title} {thread.own_text}", *last_words])
    return [f"In the memory, {each.id}: {shorten(each.text, 2 * _LONGEST_SENTENCE)}" for each in related[:2]]


def _why_unusable(sentence: str, thread_text: str) -> str:
    if not thread_text:
        return "the model was shown no such thread"
    if not sentence:
        return "it gives no reason"
    is_grounded = all(reference in thread_text for reference in _REFERENCE_OR_ADDRESS.findall(sentence))
    return "" if is_grounded else "it points to something that the model was not shown"
