"""Asks the strong model whether a finding deserves a question, which option it would take, and what is contested."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from six6_bot.actions import verb_named
from six6_bot.agent.replies import Citations, Listed, OneLine
from six6_bot.agent.thread_text import Room, latest_posts, opening_line, post_line, thread_text
from six6_bot.agent.tools import DELEGATE
from six6_bot.modules import Context
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.base import Word
from six6_bot.protocol.decisions import Decision, Option, Position
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.limits import WRITERS_CHARACTERS
from six6_bot.protocol.work import Progress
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


def must_be_asked(finding: Finding) -> bool:
    """Says whether nothing may hold its question back, not even the strong model."""
    return finding.urgent or finding.origin == "person"


def judge(queue: DecisionQueue, decision: Decision) -> bool:
    """Puts the model's view into a new decision, or settles it unasked. Returns False if no model answered."""
    context = queue.context
    finding = decision.finding
    if context.agent.refusal_of_text(_PERSONA):
        context.agent.clear_task_failure(_PERSONA)
    if not context.agent.ready(_PERSONA):
        return False
    lines = [f"Finding, by {finding.origin}: {finding.summary}", f"Question: {decision.question}"]
    for number, option in enumerate(decision.options, 1):
        lines.append(f"Option {number}: {option.name}. {option.detail}")
    # People may have taken sides in the thread on which the question will stand.
    debate = None if decision.on_own_issue else context.world.thread(decision.subject)
    posts = _add_debate(lines, context, debate) if debate else {}
    lines += _evidence_lines(context.world, finding, without=debate)
    answered = [earlier for earlier in queue.decisions if earlier.answer]
    for earlier in answered[-_DECISIONS_SHOWN:]:
        lines.append(f"Decided before: {earlier.question} {shorten(earlier.whole_outcome, WRITERS_CHARACTERS)}")
    # A rule words its own question. A model's finding is a statement, and often too long for a title.
    form = JudgementWithQuestion if finding.origin == "model" else Judgement
    progress = Progress()
    reply = context.agent.ask(_PERSONA, lines, JudgementOfADebate if debate else form, progress=progress)
    # A subagent that read nothing has only guessed.
    decision.inquiries = [step for step in progress.steps if step.tool == DELEGATE and step.sources]
    if reply:
        _follow(queue, decision, reply, posts)
    return reply is not None


def _follow(queue: DecisionQueue, decision: Decision, reply: Judgement, posts: dict[str, Evidence]) -> None:
    reason = shorten(reply.reason, _LONGEST_REASON)
    if reply.verdict != "ask" and not must_be_asked(decision.finding):
        log_text = f"The strong model would not ask about this, so it stays in the brief: {decision.finding.summary}"
        queue.settle(decision, "dismissed" if reply.verdict == "dismiss" else "remembered", reason, log_text)
        return
    decision.assessment = reason
    if isinstance(reply, JudgementOfADebate) and reply.positions:
        _frame(queue, decision, reply, posts)
        return
    if isinstance(reply, JudgementWithQuestion) and not posts and 0 < len(reply.question) <= _LONGEST_QUESTION:
        decision.question = reply.question
    if reply.recommend and 1 <= reply.recommend <= len(decision.options):
        option = decision.options[reply.recommend - 1]
        # A bare "yes" takes the recommendation, so a model must not make it close, mute, or ignore an urgent fault.
        has_harmless_verbs = all(verb_named(action.verb).model_may_recommend for action in option.actions)
        if option.effect in ("write", "remember") and has_harmless_verbs:
            decision.recommended = reply.recommend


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


def _frame(queue: DecisionQueue, decision: Decision, reply: JudgementOfADebate, posts: dict[str, Evidence]) -> None:
    """Offers the positions that somebody holds, if there are two. Who that is comes from the posts."""
    positions: list[Position] = []
    recommended = 0
    for number, held in enumerate(reply.positions[:_MOST_POSITIONS], 1):
        labels = held.posts or (list(posts) if len(posts) == 1 else [])
        holders = {posts[label].by: posts[label] for label in labels if label in posts}
        unnumbered = re.sub(rf"(?i)^(?:option )?{len(positions) + 1}[:.)] ", "", held.choice)  # The list numbers it.
        choice = shorten(unnumbered, _LONGEST_CHOICE).rstrip(".")
        if not holders or not choice:
            queue.thoughts.append(Thought.dropped("no post of the thread holds that position", choice))
            continue
        because = shorten(held.because, _LONGEST_QUESTION)
        positions.append(Position(choice=choice, because=because, holders=list(holders.values())))
        if number == reply.recommend:
            recommended = len(positions)
    if len(positions) < _FEWEST_POSITIONS or not reply.question:
        queue.thoughts += [Thought.dropped("nothing stands against it", each.choice) for each in positions]
        return
    most_held = max(positions, key=lambda position: len(position.holders))
    decision.question = shorten(reply.question, _LONGEST_QUESTION)
    decision.positions = positions
    decision.recommended = recommended or positions.index(most_held) + 1
    # They take the place of a bare "Go ahead", and only record what was decided.
    choices = [
        Option(effect="remember", name=position.choice, done=f'"{position.choice}" is on record as the decision')
        for position in positions
    ]
    decision.options = choices + [option for option in decision.options if option.effect != "remember"]
