"""Has a model read dormant threads, and keeps a close only if its quotation is from somebody who has a say."""

from collections.abc import Iterator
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
    fixed_by: OneLine = ""
    continued_in: OneLine = ""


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
    """Returns the advice on each thread, by its subject, and what was dropped. A failed call ends the reading."""
    context = agent.tool_context
    world = context.world
    all_shown = [
        _Shown(thread, long_exchange(context, thread, posts=_LAST_POSTS, earlier=_EARLIER_POSTS), leads)
        for thread, leads in find_leads(threads, world).items()
    ]
    advice: dict[str, Advice] = {}
    dropped = []
    for batch in _batches(all_shown, world):
        reply = agent.ask(PERSONA, [shown.as_text(world) for shown in batch], BacklogReply)
        if reply is None:
            break
        advice |= {shown.thread.subject: Advice(of=exchange_digest(shown.thread), at=context.now) for shown in batch}
        for close in reply.closes[: 2 * len(batch)]:
            about = next((shown for shown in batch if _is_label_of(close.thread, shown.thread, world)), None)
            close.reason = shorten(close.reason, _LONGEST_TEXT)
            if about is None:
                dropped.append(Thought.dropped("the model was shown no such thread", close.reason))
            elif why_not := _take(close, about, advice, world):
                text = f"closing {world.label(about.thread.opened)}. {close.reason}"
                dropped.append(Thought.dropped(why_not, text, [world.cite_thread(about.thread)]))
    return advice, dropped


def _batches(all_shown: list[_Shown], world: World) -> Iterator[list[_Shown]]:
    batch: list[_Shown] = []
    for shown in all_shown:
        if batch and sum(len(each.as_text(world)) for each in [*batch, shown]) > _FULL_BATCH:
            yield batch
            batch = []
        batch.append(shown)
    if batch:
        yield batch


def _take(close: Close, shown: _Shown, all_advice: dict[str, Advice], world: World) -> str:
    """Puts a close into the advice on its thread, or else returns why it cannot be used."""
    others = [lead.thread for lead in shown.leads]
    fix = next((each for each in others if each.is_merged and _is_label_of(close.fixed_by, each, world)), None)
    heir = next((each for each in others if each.is_open and _is_label_of(close.continued_in, each, world)), None)
    if (close.fixed_by and fix is None) or (close.continued_in and heir is None):
        return "it points to something that the model was not shown"
    if heir and heir.subject in all_advice and all_advice[heir.subject].quote:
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
    advice.continued_in = heir.number if heir else 0
    return ""


def _post_that_says(quote: str, shown: _Shown, fix: Thread | None) -> Event | None:
    """Returns the post whose own words these are. What it only quotes is not, and a bystander's word closes nothing."""
    if fix and quote in fix.title:
        return fix.opened
    author = shown.thread.opened.actor
    posts = [move for move in reversed(shown.moves) if roles_of(move.event)]
    for lead in shown.leads:
        for move in lead.posts:
            has_a_say = move.event.actor == author or shown.thread.people.is_by_maintainer(move.event)
            if lead.thread is fix or (has_a_say and shown.thread.number in move.event.refs):
                posts.append(move)
    return next((post for post, text in posts if quote in one_line(own_words(text))), None)


def _is_label_of(label: str, thread: Thread, world: World) -> bool:
    return label_key(label.strip("[]")) == label_key(world.label(thread.opened))
