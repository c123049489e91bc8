"""Deals with *stray* questions, which are posted but not in the state, as after the branch or a file was deleted.

A question whose finding is still there is taken up again. If it is not, whoever answers is told so.
"""

from functools import partial

from six6_bot.modules.autoloop.after_delivery import open_decision
from six6_bot.modules.autoloop.asking import new_decision
from six6_bot.modules.autoloop.commands.command import Command
from six6_bot.modules.autoloop.decision_queue import DecisionQueue, write_id_for
from six6_bot.modules.autoloop.question import offer_for, question_write
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.outbox import NEEDS_DECISION, Action
from six6_bot.protocol.own_posts import StrayPost
from six6_bot.protocol.signals import thread_subject
from six6_bot.rules.labelled_issue import LabelledIssue
from six6_bot.text.templates import render


def take_up_again(queue: DecisionQueue, answers: list[Command]) -> None:
    """Opens a decision for each stray question whose marker is that of a present finding."""
    for post in [*queue.context.stray_posts, *_posts_in_outbox(queue, answers)]:
        if finding := _finding_of(queue, post):
            queue.context.each_alone([finding], "find again the question", partial(_take_up, queue, post))


def _take_up(queue: DecisionQueue, post: StrayPost, finding: Finding) -> None:
    """Records the post as the finding's question, so that it is neither posted again nor counted twice."""
    context = queue.context
    queued = context.outbox.get(post.write_id)
    decision = next((decision for decision in queue.decisions if decision.id == finding.id), None)
    if (queued and queued.status == "claimed") or (decision and decision.status != "waiting"):
        return  # The run that has claimed it will record it, or the state knows better than the post.
    if decision is None:
        decision = new_decision(queue, finding, offer_for(queue, finding))
        queue.decisions.append(decision)
    write = question_write(queue, decision)
    write.status = "done"
    write.receipt = post.receipt
    context.outbox.remove(write.id)
    context.outbox.add(write)
    decision.raised_at = post.receipt.at
    open_decision(decision, post.receipt, context.now + context.settings.questions.expire_after, by_earlier_run=True)
    queue.log(decision, f"Found again, as #{post.receipt.number}: {decision.question}")


def is_under_lost_question(queue: DecisionQueue, answer: Command) -> bool:
    """Says whether an answer stands on a stray Issue that could not be taken up."""
    is_stray = any(post.is_issue and post.receipt.number == answer.number for post in queue.context.stray_posts)
    return is_stray and not queue.asked_on(answer.subject)


def close(queue: DecisionQueue, answer: Command) -> None:
    """Closes the stray Issue on which this answer stands, and says why."""
    cause = f"lost:{answer.subject}"
    comment = Action(verb="comment", repo=answer.repo, number=answer.number, body=render("replies/lost"))
    comment_id = queue.add_write(cause, comment, answer.at)
    closing = Action(verb="close", repo=answer.repo, number=answer.number, reason="not_planned")
    queue.add_write(cause, closing, answer.at, after=[comment_id])
    text = f"Closing #{answer.number}, since the state has lost its question"
    queue.thoughts.append(Thought(text, [Evidence.of(answer, "the answer")]))


def _posts_in_outbox(queue: DecisionQueue, answers: list[Command]) -> list[StrayPost]:
    """Returns the questions on people's issues that were answered, and that only the outbox still knows."""
    numbers = {answer.number for answer in answers if not queue.asked_on(answer.subject)}
    posts = []
    for write in queue.context.outbox.writes():
        if write.decision and write.receipt and write.action.number and write.action.number in numbers:
            receipt = write.receipt.model_copy(update={"body": write.action.body})
            posts.append(StrayPost(write.id, receipt, is_issue=False))
    return posts


def _finding_of(queue: DecisionQueue, post: StrayPost) -> Finding | None:
    """Returns the finding whose question carries the post's marker. A comment asks about a `needs-decision` label."""
    home = queue.context.access.home
    if post.is_issue:
        findings = [decision.finding for decision in queue.decisions if decision.status == "waiting"]
        findings += queue.findings.open
        return next((each for each in findings if write_id_for(each.id, "open_issue", home) == post.write_id), None)
    thread = queue.context.world.thread(thread_subject(home, post.receipt.number))
    labelling = thread.last_change_of(NEEDS_DECISION) if thread and not thread.closed else None
    if labelling is None or labelling.kind != "labeled":
        return None
    finding = LabelledIssue().finding_for(labelling, f"{labelling.actor} added the label", queue.context.world)
    return finding if write_id_for(finding.id, "comment", home) == post.write_id else None
