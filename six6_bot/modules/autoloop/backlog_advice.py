"""Has a model read dormant threads, beside the merged changes that may have settled them."""

from typing import Annotated

from pydantic import BaseModel

from six6_bot.agent.agent import Agent
from six6_bot.agent.replies import Listed, OneLine, label_key
from six6_bot.agent.whole_posts import last_exchange
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.signals import thread_subject
from six6_bot.recall.known import most_related
from six6_bot.recall.passages import Passage
from six6_bot.rules.backlog import Advice
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.threads.readings import exchange_digest
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

PERSONA = "backlog-reader"
_LONGEST_OPENING = 900
_LAST_POSTS = 4
_MERGES_OF_A_KIND = 3
_LONGEST_TEXT = 240
_FEWEST_WORDS_QUOTED = 2


# The classes of a reply have no docstrings, which would be sent to the model.
class Close(BaseModel, defer_build=True):
    thread: OneLine
    quote: OneLine = ""
    reason: OneLine = ""
    fixed_by: OneLine = ""


class BacklogReply(BaseModel, defer_build=True):
    closes: Annotated[list[Close], Listed] = []


def advise(agent: Agent, threads: list[Thread]) -> tuple[dict[str, Advice], list[Thought]]:
    """Returns the advice on each thread, by its subject, and what was dropped. A failed call gives no advice."""
    context = agent.tool_context
    world = context.world
    merges = {thread: _possible_fixes(thread, world) for thread in threads}
    shown = {}
    for thread in threads:
        text = last_exchange(context, thread, opening=_LONGEST_OPENING, posts=_LAST_POSTS)
        lines = [_merge_line(pull, thread, world) for pull in merges[thread]]
        shown[thread] = "\n ".join([f"[{world.label(thread.opened)}] {text}", *lines])
    reply = agent.ask(PERSONA, list(shown.values()), BacklogReply)
    if reply is None:
        return {}, []

    advice = {thread.subject: Advice(of=exchange_digest(thread), at=context.now) for thread in threads}
    dropped = []
    for close in reply.closes[: 2 * len(threads)]:
        about = _named(close.thread, threads, world)
        fix = _named(close.fixed_by, merges[about], world) if about else None
        quote = close.quote.strip('"“”…')
        reason = shorten(close.reason, _LONGEST_TEXT)
        if about is None or (close.fixed_by and fix is None):
            dropped.append(Thought.dropped("it points to something that the model was not shown", reason))
        elif not reason or len(quote.split()) < _FEWEST_WORDS_QUOTED or quote not in one_line(shown[about]):
            text = f"closing {world.label(about.opened)}. {reason}"
            dropped.append(Thought.dropped("it gives no reason that it can quote", text, [world.cite_thread(about)]))
        else:
            advice[about.subject].reason = reason
            advice[about.subject].quote = shorten(quote, _LONGEST_TEXT)
            advice[about.subject].fixed_by = fix.number if fix else 0
    return advice, dropped


def merges_that_name(thread: Thread, world: World) -> list[Thread]:
    """Returns the merged pull requests that name a thread, first those that claim to fix it, and then the newest."""
    numbers = sorted(thread.project.mentions.get(thread.number, {}), reverse=True)
    return _merged([*world.pulls_naming_as_fixed(thread), *_numbered(numbers, thread, world)])


def _possible_fixes(thread: Thread, world: World) -> list[Thread]:
    """Returns some merges that name the thread, some that it names, and some later ones whose title is most like it."""
    named = _numbered([number for event in reversed(thread.events) for number in event.refs], thread, world)
    merged = world.last_merged(thread.repo, len(world.threads()))
    later = {pull.subject: pull for pull in merged if pull.last_state and pull.last_state.at > thread.opened.at}
    titles = [Passage(pull.subject, "report", pull.title, source="", date="") for pull in later.values()]
    similar = [later[title.id] for title in most_related(titles, [f"{thread.title} {thread.own_text}"])]
    kinds = [merges_that_name(thread, world), [pull for pull in _merged(named) if pull.subject in later], similar]
    return _merged([pull for kind in kinds for pull in kind[:_MERGES_OF_A_KIND]])


def _numbered(numbers: list[int], thread: Thread, world: World) -> list[Thread]:
    return list(filter(None, (world.thread(thread_subject(thread.repo, number)) for number in numbers)))


def _merged(threads: list[Thread]) -> list[Thread]:
    return [thread for thread in dict.fromkeys(threads) if thread.is_merged]


def _merge_line(pull: Thread, thread: Thread, world: World) -> str:
    """Returns a merged change's title, and the words in which it names the thread, or else how it begins."""
    naming = thread.project.mentions.get(thread.number, {}).get(pull.number, [])
    words = naming[0].excerpt if naming else shorten(pull.opened.excerpt, _LONGEST_TEXT // 2)
    merged_at = (pull.last_state or pull.opened).at
    how = ", and only shares words with this thread"
    if naming or thread.number in pull.fixes:
        how = ", and names this thread"
    elif any(pull.number in event.refs for event in thread.events):
        how = ", and this thread names it"
    return f"{world.label(pull.opened)} was merged on {merged_at:%Y-%m-%d}{how}: {pull.title} | {words}"


def _named(label: str, threads: list[Thread], world: World) -> Thread | None:
    key = label_key(label.strip("[]"))
    return next((thread for thread in threads if label_key(world.label(thread.opened)) == key), None)
