"""The rule `backlog-review`: dormant threads, listed in one question that asks which to close.

It finds nothing in a tick, and recommends no close: age alone says little about a thread. Autoloop makes the list.
"""

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Finding
from six6_bot.rules.parts import NO_LINE, Matter, Question
from six6_bot.rules.quoting import Quotation
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import cited_threads
from six6_bot.store.records import Document
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import day, sentence
from six6_bot.threads.event import News
from six6_bot.threads.readings import exchange_digest, moves_on
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_LONGEST_LAST_WORD = 240


class Advice(Record):
    """What a model has made of a dormant thread. Without a quote, it would keep the thread."""

    of: str = Field(description="A digest of the exchange that the model read.")
    at: Time
    reason: str = ""
    quote: str = Field(default="", description="The words that show the reason to close it.")
    quoted_post: str = Field(default="", description="The id of the post in which those words stand.")
    fixed_by: int = Field(default=0, description="The merged pull request that settled it.")
    continued_in: int = Field(default=0, description="The open thread that it duplicates, or that has replaced it.")


class Backlog(Versioned):
    """`data/backlog.json`."""

    looked_at: Time | None = Field(default=None, description="When a list was last made, or tried for.")
    advice: dict[str, Advice] = Field(default={}, description="By the thread's subject.")

    def on(self, thread: Thread) -> Advice | None:
        """Returns the advice on the thread as it is now."""
        advice = self.advice.get(thread.subject)
        return advice if advice and advice.of == exchange_digest(thread) else None


BACKLOG = Document("data/backlog.json", Backlog)


class _WhichToClose(Question):
    template = "questions/backlog"

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        threads = cited_threads(decision.finding, world)
        if decision.status == "waiting" and any(thread.dormant_from > decision.raised_at for thread in threads):
            return "One of its threads is no longer dormant"
        return "All of these are closed" if all(thread.closed for thread in threads) else ""

    def quotations(self, finding: Finding, world: World) -> list[Quotation]:
        backlog = BACKLOG.view(world.store)
        quotations = []
        for thread in cited_threads(finding, world):
            posts = [move for move in moves_on(thread) if move.excerpt] or [thread.opened]
            last = posts[-1]
            caption = f"The last word on {world.label(last)}, {_by_whom(last)}"
            quotations.append(Quotation(caption, shorten(last.excerpt, _LONGEST_LAST_WORD), thread.subject))
            if (advice := backlog.on(thread)) and advice.quote and (post := world.find(advice.quoted_post)):
                caption = f"A model would close {world.label(last)}. {sentence(advice.reason)}"
                caption += f" It quotes a post on {world.label(post)}, {_by_whom(post)}"
                quotations.append(Quotation(caption, advice.quote, thread.subject))
        return quotations


class BacklogReview(Rule):
    name = "backlog-review"
    line = NO_LINE
    question = _WhichToClose()
    matter = Matter(matches_only_itself=True)


def _by_whom(post: News) -> str:
    return f"by {post.actor} on {day(post.at, with_year=True)}"
