"""Asks about a change that a task needs. The model describes it, code words it, and a maintainer decides."""

from functools import cache
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from six6_bot.actions import verb_named
from six6_bot.actions.docs_change.proposal import OPEN_PULL, EditReply, pull_option
from six6_bot.agent.replies import Listed, OneLine
from six6_bot.modules.autoloop.asking import new_decision
from six6_bot.modules.autoloop.decision_queue import DecisionQueue, write_id_for
from six6_bot.modules.autoloop.question import queue_question
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.outbox import NEEDS_DECISION, Action
from six6_bot.protocol.signals import LOCAL, thread_subject
from six6_bot.rules.importance import SEVERE
from six6_bot.rules.offers import DO_NOTHING, Offer, action_on, comment_on, label_it, reopen_it, take_it
from six6_bot.rules.proposed_change import ProposedChange
from six6_bot.text.approved import as_posted, mentioned_in
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline, paragraphs
from six6_bot.text.phrases import listing
from six6_bot.threads.world import World

_PROPOSABLE_VERBS = ["comment", "label", "assign", "close", "reopen", "open_issue", OPEN_PULL]
_LONGEST_TEXT = 3000
_LONGEST_TITLE = 120
_LONGEST_LABEL = 50
_MOST_LABELS = 3
_ABOUT_EDITS = (
    "For `open_pull`, a small change to documentation that you have read. `old` stands exactly once in the file, and"
    " `new` takes its place. With `old` empty, `new` is added at the end, or starts a new file."
)


def _check_proposable(name: str) -> str:
    if name not in _PROPOSABLE_VERBS:
        raise ValueError(f"Input should be {listing(map(repr, _PROPOSABLE_VERBS), 'or')}")
    return name


# The model is sent this class's schema, so a docstring here would become part of every request.
class ChangeReply(BaseModel):
    change: Annotated[str, AfterValidator(_check_proposable)]
    number: Annotated[int, BeforeValidator(lambda value: str(value or 0).lstrip("#"))] = 0
    title: OneLine = ""
    text: Annotated[str, BeforeValidator(lambda value: str(value or ""))] = ""
    labels: Annotated[list[OneLine], Listed] = []
    edits: Annotated[list[EditReply], Listed] = Field(default=[], description=_ABOUT_EDITS)


def possible_changes(access: RepoAccess) -> tuple[str, ...]:
    """Returns the changes that can be made from here. In a fork, a number means a thread that the bot only reads."""
    is_watching = access.project != (access.writable or access.project)
    if is_watching and access.is_fork:
        return ("open_issue",)
    can_open_pull = not (is_watching or access.is_fork or access.home == LOCAL)
    return tuple(verb for verb in _PROPOSABLE_VERBS if can_open_pull or verb != OPEN_PULL)


@cache
def change_reply(verbs: tuple[str, ...]) -> type[ChangeReply]:
    """Returns the form of a proposal whose schema offers only these changes, and the fields that they take."""

    def narrow(schema: dict[str, Any]) -> None:
        fields = schema["properties"]
        fields["change"] = {"enum": list(verbs), "type": "string"}
        for name, verb in (("edits", OPEN_PULL), ("labels", "label"), ("number", "comment")):
            if verb not in verbs:
                del fields[name]

    class PossibleChange(ChangeReply):
        model_config = ConfigDict(json_schema_extra=narrow)

    return PossibleChange


def propose(
    queue: DecisionQueue, task: Task, goal: str, change: ChangeReply, answer: str, sources: list[Evidence]
) -> str:
    """Queues a question about the change, and returns what to tell whoever set the task."""
    context = queue.context
    repo = context.access.writable or context.access.home
    if change.change not in (OPEN_PULL, *possible_changes(context.access)):
        return f"It proposed a change to {context.access.project}, which I only read, so I dropped that"
    target = _known_item(context.world, thread_subject(repo, change.number), sources)
    if target and target.is_discussion:
        return f"It proposed a change to {target.label}, which is in Discussions, where I only read"
    finding = _as_finding(queue, task, goal, [target, task.cause, *sources])
    try:
        option = _pull_option(queue, change, finding) if change.change == OPEN_PULL else _option(change, repo, target)
    except Invalid as error:
        return f"It proposed a change to files, which I dropped. {error.message}"
    if option is None:
        return (
            f"It proposed a change that is incomplete, or is not to a thread of {repo} that I know, so I dropped that"
        )
    recommended = 1 if verb_named(change.change).model_may_recommend else 2
    decision = new_decision(queue, finding, Offer(f"{option.name}?", [option, DO_NOTHING], recommended))
    decision.assessment = shorten(answer, 600)
    if all(other.id != decision.id for other in queue.decisions):
        queue.decisions.append(decision)
        queue_question(queue, decision)
    return f'That needs a change, so I am asking in a `{NEEDS_DECISION}` Issue: "{decision.question}"'


def _pull_option(queue: DecisionQueue, change: ChangeReply, finding: Finding) -> Option:
    home = queue.context.access.home
    edits = [edit.as_edit() for edit in change.edits]
    marker_id = write_id_for(finding.id, "open_issue", home)
    return pull_option(queue.context.forge_for_changing_files(), home, change.title, edits, marker_id)


def _known_item(world: World, subject: str, sources: list[Evidence]) -> Evidence | None:
    """Returns the issue or pull request that the model named, if the bot or one of the model's tools has read it."""
    item = world.thread(subject)
    if item:
        return world.cite_thread(item)
    return next((source for source in sources if source.subject == subject), None)


def _option(change: ChangeReply, repo: str, target: Evidence | None) -> Option | None:
    """Words the change, with the model's texts cut to size and made harmless. Returns nothing if it lacks a part."""
    title = headline(shorten(change.title, _LONGEST_TITLE))
    text = paragraphs(shorten(change.text, _LONGEST_TEXT))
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


def _as_finding(queue: DecisionQueue, task: Task, goal: str, evidence: list[Evidence | None]) -> Finding:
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
