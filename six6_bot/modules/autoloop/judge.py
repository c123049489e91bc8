"""Asks the strong model whether a finding deserves a question, which option it would take, and what is contested."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from six6_bot.agent.replies import Citations, Listed, OneLine
from six6_bot.agent.thread_text import Room, latest_posts, opening_line, post_line, thread_text
from six6_bot.modules import Context
from six6_bot.protocol.base import Word
from six6_bot.protocol.decisions import Decision, Position
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.limits import WRITERS_CHARACTERS
from six6_bot.protocol.work import Progress
from six6_bot.rules import rule_of
from six6_bot.rules.offers import Offer
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import outside_line
from six6_bot.threads.live import fetch_thread
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

_PERSONA = "judge"
_LONGEST_REASON = 400
_LONGEST_QUESTION = 200
_LONGEST_CHOICE = 100
_LONGEST_EXCERPT = 600
_EVIDENCE_SHOWN = 6
_DECISIONS_SHOWN = 5
_ROOM_FOR_ITS_THREAD = Room(body=1400, posts=8, post=400)
_ROOM_FOR_A_DEBATE = Room(body=4000, posts=24, post=400)
_ROOM_FOR_FEW_POSTS = 6000
"""A few posts share so many characters, since one of them may set out all the alternatives."""
_ROOM_FOR_OTHER_THREADS = Room(body=400, posts=2)
_FEWEST_POSITIONS = 2
_MOST_POSITIONS = 6


# The model is sent these classes' schemas, so a docstring here would become part of every request.
class Judgement(BaseModel, defer_build=True):
    reason: Annotated[OneLine, Field(json_schema_extra={"maxLength": _LONGEST_REASON})]
    verdict: Annotated[Literal["ask", "remember", "dismiss"], Word]
    recommend: int | None = None


class HeldPosition(BaseModel, defer_build=True):
    choice: Annotated[OneLine, Field(json_schema_extra={"maxLength": _LONGEST_CHOICE})]
    because: Annotated[OneLine, Field(json_schema_extra={"maxLength": _LONGEST_QUESTION})] = ""
    posts: Citations = []


class JudgementWithQuestion(Judgement):
    question: Annotated[OneLine, Field(json_schema_extra={"maxLength": _LONGEST_QUESTION})] = ""


class JudgementOfADebate(JudgementWithQuestion):
    positions: Annotated[list[HeldPosition], Listed, Field(json_schema_extra={"maxItems": _MOST_POSITIONS})] = []


@dataclass
class Advice:
    """What the strong model made of a finding. With `positions`, `recommend` counts those, and not the options."""

    verdict: str
    reason: str
    recommend: int
    question: str = ""
    positions: list[Position] = field(default_factory=list)
    dropped: list[Thought] = field(default_factory=list)


def judge(
    context: Context, finding: Finding, offer: Offer, decisions: list[Decision], progress: Progress
) -> Advice | None:
    """Returns the model's advice, or nothing if no model answered. `progress` gets the tools that it used."""
    if context.agent.refusal_of_text(_PERSONA):
        context.agent.clear_task_failure(_PERSONA)
    if not context.agent.ready(_PERSONA):
        return None
    world = context.world
    lines = [f"Finding, by {finding.origin}: {finding.summary}", f"Question: {offer.question}"]
    for number, option in enumerate(offer.options, 1):
        lines.append(f"Option {number}: {option.name}. {option.detail}")
    # People may have taken sides in the thread on which the question will stand.
    debate = world.thread(finding.evidence[0].subject) if rule_of(finding).question.is_asked_on_its_thread else None
    posts = _add_debate(lines, context, debate) if debate else {}
    lines += _evidence_lines(world, finding, without=debate)
    answered = [decision for decision in decisions if decision.answer]
    for decision in answered[-_DECISIONS_SHOWN:]:
        lines.append(f"Decided before: {decision.question} {shorten(decision.whole_outcome, WRITERS_CHARACTERS)}")
    # A rule words its own question. A model's finding is a statement, and often too long for a title.
    form = JudgementWithQuestion if finding.origin == "model" else Judgement
    reply = context.agent.ask(_PERSONA, lines, JudgementOfADebate if debate else form, progress=progress)
    if reply is None:
        return None
    advice = Advice(reply.verdict, shorten(reply.reason, _LONGEST_REASON), reply.recommend or 0)
    if isinstance(reply, JudgementOfADebate) and reply.positions:
        _frame(advice, reply, posts)
    elif isinstance(reply, JudgementWithQuestion) and not debate and len(reply.question) <= _LONGEST_QUESTION:
        advice.question = reply.question
    return advice


def _add_debate(lines: list[str], context: Context, item: Thread) -> dict[str, Evidence]:
    """Adds the thread with a label for each post, and returns the posts by those labels."""
    room = _ROOM_FOR_A_DEBATE
    whole = _whole_texts(context, item)
    body = shorten(whole.get(item.url, item.opened.excerpt), room.body)
    lines.append(f"[p0] {opening_line(context.world, item, body_length=0)} | {body}")
    posts = {"p0": Evidence.of(item.opened, item.opened.actor)}
    latest = latest_posts(item, room.posts)
    for number, post in enumerate(latest, 1):
        shown = replace(post, excerpt=whole.get(post.url, post.excerpt))
        shown.place_on(item)
        lines.append(f"[p{number}] {post_line(item, shown, max(room.post, _ROOM_FOR_FEW_POSTS // len(latest)))}")
        posts[f"p{number}"] = Evidence.of(post, post.actor)
    return posts


def _whole_texts(context: Context, item: Thread) -> dict[str, str]:
    """Returns each post's text by its address. An excerpt lacks the headings and boxes that name alternatives."""
    with suppress(Six6Error):
        live = fetch_thread(context.agent.tool_context.forge_for(item.repo), item.repo, item.number)
        return {post.html_url: outside_line(post.body) for post in (live.opening, *live.posts)}
    return {}


def _evidence_lines(world: World, finding: Finding, without: Thread | None) -> list[str]:
    lines = []
    by_label = {evidence.label: evidence for evidence in finding.evidence}
    for evidence in list(by_label.values())[:_EVIDENCE_SHOWN]:
        item = world.thread(evidence.subject)
        if item is None:
            signal = world.find(evidence.id)
            excerpt = shorten(signal.excerpt, _LONGEST_EXCERPT) if signal else ""
            lines.append(f"[{evidence.label}] {evidence.note} | {excerpt}")
        elif item is not without:
            room = _ROOM_FOR_OTHER_THREADS if lines or without else _ROOM_FOR_ITS_THREAD
            lines.append(f"[{evidence.label}] {thread_text(world, item, room)}")
    return lines


def _frame(advice: Advice, reply: JudgementOfADebate, posts: dict[str, Evidence]) -> None:
    """Gives the advice the positions that somebody holds, if there are two. Who that is comes from the posts."""
    positions: list[Position] = []
    recommended = 0
    for number, held in enumerate(reply.positions[:_MOST_POSITIONS], 1):
        labels = held.posts or (list(posts) if len(posts) == 1 else [])
        holders = {posts[label].by: posts[label] for label in labels if label in posts}
        unnumbered = re.sub(rf"(?i)^(?:option )?{len(positions) + 1}[:.)] ", "", held.choice)  # The list numbers it.
        choice = shorten(unnumbered, _LONGEST_CHOICE).rstrip(".")
        if not holders or not choice:
            advice.dropped.append(Thought.dropped("no post of the thread holds that position", choice))
            continue
        because = shorten(held.because, _LONGEST_QUESTION)
        positions.append(Position(choice=choice, because=because, holders=list(holders.values())))
        if number == reply.recommend:
            recommended = len(positions)
    advice.recommend = 0
    if len(positions) < _FEWEST_POSITIONS or not reply.question:
        advice.dropped += [Thought.dropped("nothing stands against it", each.choice) for each in positions]
        return
    most_held = max(positions, key=lambda position: len(position.holders))
    advice.question = shorten(reply.question, _LONGEST_QUESTION)
    advice.positions = positions
    advice.recommend = recommended or positions.index(most_held) + 1
