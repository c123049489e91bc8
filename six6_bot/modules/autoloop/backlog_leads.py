"""Finds the threads that may have settled a dormant one: those that are linked to it, and merges in its words."""

import textwrap
from typing import TYPE_CHECKING, NamedTuple

from six6_bot.agent.thread_text import KIND_IN_WORDS
from six6_bot.agent.whole_posts import Move
from six6_bot.protocol.signals import thread_subject
from six6_bot.text.excerpt import shorten
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

if TYPE_CHECKING:
    from six6_bot.threads.similarity import SimilarityIndex

_MOST_OF_A_KIND = 4
_LONGEST_DESCRIPTION = 240


class Lead(NamedTuple):
    """Another thread, how it is tied to the dormant one, and the posts there that a model is shown."""

    thread: Thread
    tie: str
    posts: list[Move]

    def as_text(self, world: World) -> str:
        other = self.thread
        state = "open"
        if other.closed and other.last_state:
            state = f"{'merged' if other.is_merged else 'closed'} on {other.last_state.at:%Y-%m-%d}"
        if other.is_pull and not other.is_merged:
            state += ", not merged"
        heading = f"{world.label(other.opened)} ({KIND_IN_WORDS[other.kind]}, {state}) {self.tie}: {other.title}"
        posts = dict.fromkeys(textwrap.indent(post.as_text(), "  ") for post in self.posts)
        return "\n".join([heading, *posts])


def merges_that_name(thread: Thread, world: World) -> list[Thread]:
    """Returns the merged pull requests that name a thread, first those that claim to fix it, and then the newest."""
    return [other for other in _naming(thread, world) if other.is_merged]


def find_leads(threads: list[Thread], world: World) -> dict[Thread, list[Lead]]:
    """Returns a few leads of each kind for each thread."""
    from six6_bot.threads.similarity import SimilarityIndex  # It imports numpy, which an idle run does without.

    merges = [thread for thread in world.threads() if thread.is_merged]
    index = SimilarityIndex()
    index.add([(each.subject, each.title, each.own_text) for each in [*merges, *threads]])
    return {thread: _leads(thread, _later_merges_like(thread, merges, index), world) for thread in threads}


def _later_merges_like(thread: Thread, merges: list[Thread], index: "SimilarityIndex") -> list[Thread]:
    later = {
        pull.subject: pull
        for pull in merges
        if pull.repo == thread.repo and pull.last_state and pull.last_state.at > thread.opened.at
    }
    return [later[subject] for subject, _ in index.similar(thread.subject) if subject in later]


def _leads(thread: Thread, similar: list[Thread], world: World) -> list[Lead]:
    named = [*thread.fixes, *(number for event in reversed(thread.events) for number in event.refs)]
    kinds = {
        "names this thread": sorted(_naming(thread, world), key=lambda other: not other.is_merged),
        "is named in this thread": _numbered(named, thread, world),
        "only shares words with this thread": similar,
    }
    leads: dict[Thread, Lead] = {}
    for tie, others in kinds.items():
        for other in [other for other in others if other not in leads][:_MOST_OF_A_KIND]:
            leads[other] = Lead(other, tie, _telling_posts(other, thread))
    return list(leads.values())


def _telling_posts(other: Thread, thread: Thread) -> list[Move]:
    """Returns the last post that names the thread, how a merge describes itself, and why any other was closed."""
    naming = thread.project.mentions.get(thread.number, {}).get(other.number, [])
    posts = {post.key: Move(post, post.excerpt) for post in naming[-1:]}
    if other.is_merged:
        posts.setdefault("", Move(other.opened, shorten(other.opened.excerpt, _LONGEST_DESCRIPTION)))
    elif other.closed:
        posts |= {post.key: Move(post, post.excerpt) for post in other.comments[-1:]}
    return sorted((post for post in posts.values() if post.text), key=lambda post: post.event.at)


def _naming(thread: Thread, world: World) -> list[Thread]:
    fixing = [pull.number for pull in world.pulls_naming_as_fixed(thread)]
    return _numbered([*fixing, *sorted(thread.project.mentions.get(thread.number, {}), reverse=True)], thread, world)


def _numbered(numbers: list[int], thread: Thread, world: World) -> list[Thread]:
    others = [world.thread(thread_subject(thread.repo, number)) for number in dict.fromkeys(numbers)]
    return [other for other in others if other and other is not thread and not other.is_gone]
