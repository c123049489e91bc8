"""The commands that answer a question: approve, reject and snooze.

An approved option is *skipped* if its thread has changed in the meantime. To approve it again is to *insist*.
"""

from six6_bot.modules.autoloop.commands.applying import apply_lines, apply_option
from six6_bot.modules.autoloop.commands.command import Command, only_reply, pass_to_inbox
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.modules.autoloop.upkeep import why_withdrawn, withdraw
from six6_bot.protocol.decisions import Answer, Decision
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.inbox import Task
from six6_bot.rules import rule_of
from six6_bot.text.commands import option_number
from six6_bot.text.excerpt import shorten
from six6_bot.text.selections import Selection, selection_in
from six6_bot.text.templates import render
from six6_bot.text.times import NoTime, UnclearTime
from six6_bot.text.times.commands import end_of
from six6_bot.threads.event import News

_DEFAULT_SNOOZE = "3d"
_LONGEST_REASON_IN_OUTCOME = 300


def approve(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    """Applies the option that the command names, or else the recommended one."""
    if decision.is_checklist:
        _approve_lines(queue, decision, command)
        return
    number = _chosen_number(decision, command.argument)
    if number is None:
        reply_unclear(queue, decision, command)
        return
    effect = decision.options[number - 1].effect
    if effect == "nothing":
        refuse(queue, decision, command, command.why)
    elif effect == "delegate":
        labels = ", ".join(evidence.label for evidence in decision.finding.evidence)
        goal = f"What is the likely cause of this, and what would mend it? {decision.finding.summary} ({labels})"
        pass_to_inbox(queue, command, Task(type="ask", msg=goal))
    elif effect == "write" and _has_fault_gone(queue, decision):
        why = why_withdrawn(queue, decision)
        if not why:
            raise Invalid("I no longer see the fault that this is about")
        withdraw(queue, decision, why)
    else:
        apply_option(queue, decision, command, decision.options[number - 1], number)


def _approve_lines(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    selection = selection_in(command.argument or "all")
    numbers = selection.among(len(decision.options)) if selection else None
    if numbers and selection and selection.leaves_out and "all" not in command.argument.lower():
        # "Yes, but not 2" means the other recommended lines, and not those that must be chosen by number.
        numbers = [number for number in numbers if not decision.options[number - 1].is_opt_in] or None
    if numbers is None or (selection and "#" in command.argument and _may_name_threads(decision, selection)):
        reply_unclear(queue, decision, command)
    elif numbers:
        apply_lines(queue, decision, command, numbers)
    else:
        refuse(queue, decision, command, command.why)


def _may_name_threads(decision: Decision, selection: Selection) -> bool:
    """Says whether one of the numbers is also that of a thread on another line, so that "#3" could mean either."""
    threads = decision.finding.evidence[: len(decision.options)]
    return any(thread.number in selection.numbers - {line} for line, thread in enumerate(threads, 1))


def _has_fault_gone(queue: DecisionQueue, decision: Decision) -> bool:
    """Says whether the question's finding has ended, and a change to GitHub is pointless without it."""
    return queue.findings.get(decision.id) is None and rule_of(decision.finding).question.acts_only_while_found


def reject(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    refuse(queue, decision, command, command.argument)


def refuse(queue: DecisionQueue, decision: Decision, answer: News, why: str) -> None:
    """Records a no. `answer` is a command, which gets a reply, or the closing of the Issue, which needs none."""
    decision.answer = Answer(by=answer.actor, at=answer.at, url=answer.url, why=why)
    if answer.kind == "command":
        comment = queue.comment_on_question(decision, answer.id, render("replies/rejected"))
        queue.close_question(decision, comment, completed=False)
    queue.learn(decision.finding, "refused")
    because = f" ({why})" if why else ""
    outcome = f"No ({shorten(why, _LONGEST_REASON_IN_OUTCOME)})" if why else "No"
    queue.settle(decision, "rejected", outcome, f"{answer.actor} said no{because}: {decision.question}", answer)


def snooze(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    """Hides the question for a while, and gives it its full time again after that."""
    try:
        until = end_of(command.argument or _DEFAULT_SNOOZE, queue.context.local(command.at))
    except NoTime:
        reply_unclear(queue, decision, command)
        return
    except UnclearTime as error:
        raise Invalid(str(error), "Write it like `snooze 3d` or `snooze until monday`.") from None
    decision.snoozed_until = until
    decision.expires_at = max(until, queue.context.now) + queue.context.settings.questions.expire_after
    when = queue.context.when(until)
    queue.reply(command, "snoozed", until=when)
    queue.log(decision, f"{command.actor} snoozed this until {when}: {decision.question}", command)


def reply_no_question(queue: DecisionQueue, command: Command) -> None:
    """Replies to an answer that no open question took, unless its question may yet turn up."""
    if _may_answer_unposted_question(queue, command):
        return
    asked = queue.asked_on(command.subject)
    only_reply(queue, command, "no_question", settled=asked[-1] if asked else None)


def approve_without_question(queue: DecisionQueue, command: Command) -> None:
    """Does a skipped option if a maintainer insists. A yes to a seed's pull request is left to topic-lab."""
    asked = queue.asked_on(command.subject)
    if asked and asked[-1].skipped and not asked[-1].pending:
        _insist(queue, asked[-1], command)
        return
    seed = queue.seed_planted_as(command.subject)
    if seed is None or seed.growth is None:
        reply_no_question(queue, command)
    elif seed.growth.change is None:
        only_reply(queue, command, "no_change")


def _insist(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    """Carries out what was skipped, although the question has ended since. It must be named by its number."""
    selection = selection_in(command.argument)
    named = selection.among(len(decision.options)) if selection else None
    numbers = [number for number in named or [] if number in decision.skipped]
    if not numbers or command.is_taken_back:
        reply_no_question(queue, command)
        return
    decision.heard.append(command.id)
    if decision.is_checklist:
        apply_lines(queue, decision, command, numbers)
    else:
        apply_option(queue, decision, command, decision.options[numbers[0] - 1], numbers[0])


def reject_without_question(queue: DecisionQueue, command: Command) -> None:
    """Leaves a no on a seed's Issue to topic-lab, which reads its own Issues."""
    seed = queue.seed_planted_as(command.subject)
    is_already_declined = seed is not None and seed.planting is not None and seed.planting.fate == "declined"
    if seed is None or is_already_declined:
        reply_no_question(queue, command)


def _may_answer_unposted_question(queue: DecisionQueue, command: Command) -> bool:
    """Says whether the command may answer a question that the state holds as not yet posted.

    If the state was reset to an older commit, an Issue can be answered before the bot has found it again.
    """
    waiting = [decision for decision in queue.decisions if decision.status == "waiting"]
    if any(decision.subject == command.subject for decision in waiting):
        return True
    is_unknown_issue = queue.context.world.thread(command.subject) is None and not queue.asked_on(command.subject)
    return is_unknown_issue and any(decision.on_own_issue for decision in waiting)


def _chosen_number(decision: Decision, argument: str) -> int | None:
    """Reads "2", "#2" or "option 2". Returns nothing if there are any other words, which may set a condition."""
    if not argument:
        return decision.recommended
    number = option_number(argument.replace("#", ""))
    return number if number and number <= len(decision.options) else None


def reply_unclear(queue: DecisionQueue, decision: Decision, command: News) -> None:
    """Replies that nothing has changed, and says how to answer."""
    queue.reply(command, "unclear", options=decision.options, is_checklist=decision.is_checklist)
    queue.log(decision, f"The reply from {command.actor} is unclear, so nothing changes: {decision.question}", command)
