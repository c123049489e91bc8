"""Asks about a change that a task needs. The model describes it, code words it, and a maintainer decides."""

from six6_bot.actions import possible_changes, verb_named
from six6_bot.actions.docs_change import OPEN_PULL, pull_option
from six6_bot.modules.autoloop.asking import new_decision
from six6_bot.modules.autoloop.decision_queue import DecisionQueue, write_id_for
from six6_bot.modules.autoloop.question import question_write
from six6_bot.modules.autoloop.upkeep import withdraw
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import NEEDS_DECISION, RESULT, Action
from six6_bot.protocol.signals import thread_subject
from six6_bot.protocol.talk import Proposal, ReadBack, SpokenCommand, part_id, place_name
from six6_bot.rules.importance import SEVERE
from six6_bot.rules.offers import DO_NOTHING, Offer, action_on, comment_on, label_it, reopen_it, take_it
from six6_bot.rules.proposed_change import ProposedChange
from six6_bot.store.files import READ_BACKS
from six6_bot.text.approved import as_posted, mentioned_in
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline, one_line
from six6_bot.text.model_markdown import harmless
from six6_bot.text.templates import render
from six6_bot.threads.world import World

_LONGEST_TEXT = 6000
_LONGEST_ASSESSMENT = 600
_LONGEST_TITLE = 120
_LONGEST_LABEL = 50
_MOST_LABELS = 3


def propose(queue: DecisionQueue, task: Task) -> list[Thought]:
    """Asks about the change in a task, and tells whoever set the task where, or why not."""
    context = queue.context
    if task.proposal is None:
        raise Invalid("A task of type proposal needs a `proposal`", "Use the type `x-todo` to have one made.")
    place = context.place_of(task)
    part = place.model_copy(update={"id": part_id(place.id, "proposal")}) if place else None
    try:
        decision = _as_decision(queue, task, task.proposal)
    except Invalid as error:
        if part:
            context.reply(part, "proposed", dropped=error.message)
        return [Thought.dropped("it cannot be made", error.message)]
    if any(other.id == decision.id for other in queue.decisions):
        return [Thought("That change was proposed already").as_bookkeeping()]
    queue.decisions.append(decision)
    question = question_write(queue, decision)
    if task.cause:
        question.attention = None  # A writer has asked for it, so it does not wait for room.
    context.outbox.add(question)
    queue.log(decision, f"To ask: {decision.question}")
    if part:
        _withdraw_revised(queue, part.subject, task.finding)
        _show_where_asked(queue, task, part, decision, question.id)
    return []


def _show_where_asked(queue: DecisionQueue, task: Task, place: Evidence, decision: Decision, question_id: str) -> None:
    """Reads the change back to the writer who asked for it, so that a yes there counts as one under the question."""
    context = queue.context
    is_linked = bool(task.cause and (place.number or place.commit))
    values = {"decision": decision, "links": Links.for_question(decision), "is_read_back": bool(task.cause)}
    body = render("replies/proposed", dropped="", result=RESULT if is_linked else "", **values)
    reply = context.say(place, body, after=[question_id] if is_linked else [])
    if task.cause:
        yes = SpokenCommand(name="approve", argument="1")
        stored = READ_BACKS.load(context.store)
        # Commands that are read back in this same run wait for the same yes.
        earlier = stored.by_place.get(place_name(place))
        others = earlier.commands if earlier and earlier.at == context.now and not earlier.decision else []
        read_back = ReadBack(commands=[*others, yes], at=context.now, reply=reply, decision=decision.id)
        stored.by_place[place_name(place)] = read_back
        READ_BACKS.save(context.store, stored)


def _withdraw_revised(queue: DecisionQueue, subject: str, revised_id: str | None) -> None:
    """A proposal takes the place of one that it was made under, or that was accepted with a condition."""
    for decision in queue.decisions:
        is_revised = decision.subject == subject or decision.id == revised_id
        if is_revised and decision.status == "open" and decision.finding.rule == ProposedChange.name:
            withdraw(queue, decision, "I have revised this proposal")


def _as_decision(queue: DecisionQueue, task: Task, change: Proposal) -> Decision:
    """Raises `Invalid`, with what to tell the writer, for a change that cannot be offered."""
    context = queue.context
    repo = context.access.writable or context.access.home
    if change.change not in (OPEN_PULL, *possible_changes(context.access)):
        raise Invalid(f"It proposed a change to {context.access.project}, which I only read, so I dropped that")
    target = _known_item(context.world, thread_subject(repo, change.number), change.sources)
    if target and target.is_discussion:
        raise Invalid(f"It proposed a change to {target.label}, which is in Discussions, where I only read")
    finding = _as_finding(queue, task, [target, task.cause, *change.sources])
    try:
        option = _pull_option(queue, change, finding) if change.change == OPEN_PULL else _option(change, repo, target)
    except Invalid as error:
        raise Invalid(f"It proposed a change to files, which I dropped. {error.message}") from None
    if option is None:
        raise Invalid(
            f"It proposed a change that is incomplete, or is not to a thread of {repo} that I know, so I dropped that"
        )
    recommended = 1 if verb_named(change.change).model_may_recommend else 2
    decision = new_decision(queue, finding, Offer(f"{option.name}?", [option, DO_NOTHING], recommended))
    if not task.cause:  # Otherwise the answer stands where it was asked.
        decision.assessment = shorten(one_line(change.answer), _LONGEST_ASSESSMENT)
    return decision


def _pull_option(queue: DecisionQueue, change: Proposal, finding: Finding) -> Option:
    if change.had_secret:
        raise Invalid("Its text holds a secret, which I cannot show")
    home = queue.context.access.home
    marker_id = write_id_for(finding.id, "open_issue", home)
    return pull_option(queue.context.forge_for_changing_files(), home, change.title, change.edits, marker_id)


def _known_item(world: World, subject: str, sources: list[Evidence]) -> Evidence | None:
    """Returns the issue or pull request that the model named, if the bot or one of the model's tools has read it."""
    item = world.thread(subject)
    if item:
        return world.cite_thread(item)
    return next((source for source in sources if source.subject == subject), None)


def _option(change: Proposal, repo: str, target: Evidence | None) -> Option | None:
    """Words the change, with the model's texts cut to size and made harmless. Returns nothing if it lacks a part."""
    title = headline(shorten(change.title, _LONGEST_TITLE))
    # GitHub itself links a reference to this repository's threads, once the text is posted.
    linked = [source for source in change.sources if not (source.repo == repo and source.label.startswith("#"))]
    text = harmless(shorten(change.text, _LONGEST_TEXT), Links.for_issue(repo).targets(linked))
    labels = [label for label in change.labels if 0 < len(label) <= _LONGEST_LABEL and label.lower() != NEEDS_DECISION]
    if change.change == "open_issue":
        return _with_live_mentions(_open_issue(repo, title, text)) if title and text else None
    if target is None:
        return None
    match change.change:
        case "comment" if text:
            return _with_live_mentions(comment_on(target, f"Comment on {target.label}", "I post this", text))
        case "label" if labels:
            return label_it(target, labels[:_MOST_LABELS])
        case "assign":
            return take_it(target).model_copy(update={"name": f"Assign {target.label}", "detail": "to whoever answers"})
        case "close":
            close = action_on(target, "close")
            return Option(
                effect="write", name=f"Close {target.label}", done=f"I closed {target.label}", actions=[close]
            )
        case "reopen":
            return reopen_it(target)
    return None


def _open_issue(repo: str, title: str, text: str) -> Option:
    return Option(
        effect="write",
        name=f'Open the Issue "{title}"',
        detail="assigned to whoever answers, with this text",
        quote=text,
        done="I opened it",
        actions=[Action(verb="open_issue", repo=repo, title=title, body=text)],
    )


def _with_live_mentions(option: Option) -> Option:
    """The question quotes the text so that it notifies nobody, and says whom the post itself will notify."""
    option.actions[0].body = as_posted(option.quote)
    option.notifies = mentioned_in(option.actions[0].body)
    return option


def _as_finding(queue: DecisionQueue, task: Task, evidence: list[Evidence | None]) -> Finding:
    goal = one_line(task.msg or task.reason or "")
    key = task.cause.id if task.cause else str((goal, task.ts))
    asker = task.cause.by if task.cause else "The inbox"
    evidence_by_label = {piece.label: piece for piece in evidence if piece}
    return Finding(
        id=ProposedChange().finding_id(key),
        rule=ProposedChange.name,
        thread="assistant",
        origin="person",
        summary=f"{asker} set me this task: {shorten(goal, 300)}",
        importance=SEVERE,
        evidence=list(evidence_by_label.values()),
        since=queue.earliest_time_of(task),
    )
