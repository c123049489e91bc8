"""Has a model read dormant threads, and keeps a close only if it quotes the author, a maintainer or the fix."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import BaseModel

from six6_bot.agent.agent import Agent
from six6_bot.agent.replies import Listed, OneLine, label_key
from six6_bot.agent.whole_posts import Move, exchange_text, long_exchange, roles_of
from six6_bot.modules.autoloop.backlog_leads import Lead, find_leads
from six6_bot.protocol.findings import Thought
from six6_bot.rules.backlog import Advice
from six6_bot.text.excerpt import own_words, shorten
from six6_bot.text.inert import one_line
from six6_bot.threads.event import Event
from six6_bot.threads.readings import exchange_digest
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

PERSONA = "backlog-reader"
_LAST_POSTS = 4
_EARLIER_POSTS = 12
_FULL_BATCH = 24_000
"""In characters. A provider that finds a request too large gets only its first threads, and the rest count as kept."""
_LONGEST_TEXT = 240
_FEWEST_WORDS_QUOTED = 2


# The classes of a reply have no docstrings, which would be sent to the model.
class Close(BaseModel, defer_build=True):
    thread: OneLine
    quote: OneLine = ""
    reason: OneLine = ""
    settled_by: OneLine = ""  # The label of the merged fix, or of the open thread in which it goes on.


class BacklogReply(BaseModel, defer_build=True):
    closes: Annotated[list[Close], Listed] = []


class _Shown(NamedTuple):
    """What a model is shown of one dormant thread."""

    thread: Thread
    moves: list[Move]
    leads: list[Lead]

    def as_text(self, world: World) -> str:
        lines = [f"[{world.label(self.thread.opened)}] {exchange_text(self.thread, self.moves)}"]
        if self.thread.labels:
            lines.append(f"Labels: {', '.join(self.thread.labels)}")
        return "\n ".join([*lines, *(lead.as_text(world) for lead in self.leads)])


def advise(agent: Agent, threads: list[Thread]) -> tuple[dict[str, Advice], list[Thought]]:
    """Returns the advice on each thread, by its subject, and what was dropped. A failed call ends the reading.

    A thread that an open pull request would close is kept unread. A close that rests on another thread must be
    recommended again by a reading of both, since a title and a description promise more than a discussion leaves.
    """
    context = agent.tool_context
    read = partial(long_exchange, context, posts=_LAST_POSTS, earlier=_EARLIER_POSTS)
    being_fixed = filter(context.world.pulls_that_fix, threads)
    advice = {thread.subject: _advice_to_keep(thread, agent) for thread in being_fixed}
    all_leads = find_leads([thread for thread in threads if thread.subject not in advice], context.world)
    all_shown = [_Shown(thread, read(thread), leads) for thread, leads in all_leads.items()]
    dropped = _ask_about(all_shown, agent, advice)
    pairs = []
    for shown in all_shown:
        so_far = advice.get(shown.thread.subject)
        for lead in shown.leads:
            if so_far and lead.thread.number in (so_far.fixed_by, so_far.continued_in):
                pairs.append(shown._replace(leads=[lead._replace(posts=read(lead.thread))]))
                del advice[shown.thread.subject]
    dropped += _ask_about(pairs, agent, advice)
    return advice, dropped


def _advice_to_keep(thread: Thread, agent: Agent) -> Advice:
    return Advice(of=exchange_digest(thread), at=agent.now)


def _ask_about(all_shown: list[_Shown], agent: Agent, advice: dict[str, Advice]) -> list[Thought]:
    """Adds the advice on these threads, and returns what was dropped."""
    world = agent.tool_context.world
    dropped = []
    for batch in _batches(all_shown, world):
        reply = agent.ask(PERSONA, [shown.as_text(world) for shown in batch], BacklogReply)
        if reply is None:
            break
        advice |= {shown.thread.subject: _advice_to_keep(shown.thread, agent) for shown in batch}
        for close in reply.closes[: 2 * len(batch)]:  # A runaway reply must not flood the log.
            about = next((shown for shown in batch if _is_label_of(close.thread, shown.thread, world)), None)
            close.reason = shorten(close.reason, _LONGEST_TEXT)
            if about is None:
                dropped.append(Thought.dropped("the model was shown no such thread", close.reason))
            elif why_not := _take(close, about, advice, world):
                text = f"closing {world.label(about.thread.opened)}. {close.reason}"
                dropped.append(Thought.dropped(why_not, text, [world.cite_thread(about.thread)]))
    return dropped


def _batches(all_shown: list[_Shown], world: World) -> Iterator[list[_Shown]]:
    batch: list[_Shown] = []
    filled = 0
    for shown in all_shown:
        length = len(shown.as_text(world))
        if batch and filled + length > _FULL_BATCH:
            yield batch
            batch = []
            filled = 0
        batch.append(shown)
        filled += length
    if batch:
        yield batch


def _take(close: Close, shown: _Shown, all_advice: dict[str, Advice], world: World) -> str:
    """Puts a close into the advice on its thread, or else returns why it cannot be used."""
    other = next((lead.thread for lead in shown.leads if _is_label_of(close.settled_by, lead.thread, world)), None)
    fix = other if other and other.is_merged else None
    successor = other if other and other.is_open else None
    if close.settled_by and not (fix or successor):
        return "it points to no merged change or open thread that the model was shown"
    if successor and successor.subject in all_advice and all_advice[successor.subject].quote:
        return "the thread in which it would go on is to be closed too"
    quote = close.quote.strip('"“”…')
    post = _post_that_says(quote, shown, fix) if len(quote.split()) >= _FEWEST_WORDS_QUOTED else None
    if post is None or not close.reason:
        return "it gives no reason that it can quote from the author, a maintainer or the fix"
    advice = all_advice[shown.thread.subject]
    advice.reason = close.reason
    advice.quote = shorten(quote, _LONGEST_TEXT)
    advice.quoted_post = post.id
    advice.fixed_by = fix.number if fix else 0
    advice.continued_in = successor.number if successor else 0
    return ""


def _post_that_says(quote: str, shown: _Shown, fix: Thread | None) -> Event | None:
    """Returns the post in which somebody with a say wrote these words. Words that a post only quotes do not count."""
    if fix and quote in fix.title:
        return fix.opened
    author = shown.thread.opened.actor
    posts = [move for move in reversed(shown.moves) if roles_of(move.event)]
    for lead in shown.leads:
        for move in lead.posts:
            has_a_say = move.event.actor == author or shown.thread.people.is_by_maintainer(move.event)
            if (lead.thread is fix and roles_of(move.event)) or (has_a_say and shown.thread.number in move.event.refs):
                posts.append(move)
    return next((post for post, text in posts if quote in one_line(own_words(text))), None)


def _is_label_of(label: str, thread: Thread, world: World) -> bool:
    return label_key(label.strip("[]")) == label_key(world.label(thread.opened))
