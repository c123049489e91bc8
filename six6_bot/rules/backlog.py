"""The rule `backlog-review`: dormant threads, listed in one question that asks which to close.

It finds nothing in a tick, and recommends no close: age alone says little about a thread. Autoloop makes the list.
"""

from pydantic import Field

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.rules.offers import Offer, action_on, reply_there, title_in_a_list
from six6_bot.rules.parts import NO_LINE, Facts, Matter, Question
from six6_bot.rules.quoting import Quotation
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import cited_threads
from six6_bot.store.records import Document
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import paragraphs
from six6_bot.text.phrases import count, day, listing, sentence
from six6_bot.text.templates import render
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


class BacklogLine(Facts):
    is_owed: bool = False
    merged: list[Evidence] = []
    """The merged pull requests that name the thread or, if its close is recommended, only its fix."""
    is_recommended: bool = False
    fixed_by: int = 0
    continued_in: int = 0


class BacklogFacts(Facts):
    lines: list[BacklogLine]
    """One for each piece of evidence, in the same order."""


class _WhichToClose(Question):
    template = "questions/backlog"
    facts_type = BacklogFacts

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        lines = zip(finding.evidence, BacklogFacts.of(finding).lines, strict=True)
        options = [_closing(thread, line, access) for thread, line in lines]
        first = finding.evidence[0].label
        question = f"Backlog: close any of {count(len(options), 'dormant thread')}, from {first} on?"
        return Offer(question, options, recommended=0, is_checklist=True)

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


def closing_text(*, is_pull: bool, fixed_by: int, continued_in: int) -> str:
    """Returns what a close posts on a dormant thread."""
    return render("posts/dormant", is_pull=is_pull, fixed_by=fixed_by, continued_in=continued_in).strip()


def _closing(thread: Evidence, line: BacklogLine, access: RepoAccess) -> Option:
    """Returns the option to close a thread with a courteous text, or else that text and the way there."""
    text = closing_text(is_pull=thread.thread_kind == "pull", fixed_by=line.fixed_by, continued_in=line.continued_in)
    if thread.repo != access.writable or thread.is_discussion:
        option = reply_there(thread, f"Close {thread.label} yourself", text)
    else:
        close = action_on(thread, "close", reason="completed" if line.fixed_by else "not_planned")
        option = Option(
            effect="write",
            name=f"Close {thread.label}",
            quote=paragraphs(text),
            done=f"I closed {thread.label}",
            actions=[action_on(thread, "comment", body=text), close],
        )
    sentences = [title_in_a_list(thread)]
    if line.is_owed:
        sentences.append("It waits for a maintainer")
    if line.merged:
        sentences.append(f"See the merged {listing(f'{pull.label} {title_in_a_list(pull)}' for pull in line.merged)}")
    option.detail = ". ".join(sentences)
    option.evidence = line.merged
    option.is_opt_in = not line.is_recommended
    return option
