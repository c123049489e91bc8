"""The commands that answer a question in a way that it did not offer: assign and reply."""

import re

from six6_bot.modules.autoloop.commands.applying import apply_option
from six6_bot.modules.autoloop.commands.command import Command
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.limits import WRITERS_CHARACTERS
from six6_bot.protocol.signals import MASKED
from six6_bot.rules import rule_of
from six6_bot.rules.offers import action_on, assign_to, track_it_at_home
from six6_bot.text.courtesy import without_courtesy

_LOGIN = re.compile(r"(?i)(?:it |this )?(?:to )?@?(?P<login>[A-Za-z0-9][\w-]{0,38})")


def assign(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    """Gives the question's thread to a person. A subject that is no thread, such as red CI, gets an Issue for that."""
    match = _LOGIN.fullmatch(command.argument) or _LOGIN.fullmatch(without_courtesy(command.argument))
    if match is None:
        raise Invalid("I could not tell whom you mean", "Name one person, as in `/six6 assign @someone`.")
    login = command.actor if match["login"].lower() in ("me", "myself") else match["login"]
    finding = decision.finding
    _check_open_to_it(queue, decision)
    if rule_of(finding).question.is_about_one_thread:
        option = assign_to(finding.evidence[0], login)
    else:
        option = track_it_at_home(finding, queue.context.access, finding.summary)
        option.name = f"Assign {login}"
        option.done = f"I opened an Issue for it, assigned to {login}"
        option.actions[0].assignees = [login]
    apply_option(queue, decision, command, option)


def reply(queue: DecisionQueue, decision: Decision, command: Command) -> None:
    """Posts the maintainer's own words on the question's thread, in place of a text that the bot has offered."""
    text = str(command.facts.get("text", ""))
    if not text:
        raise Invalid("There is nothing to post", "Put your words after `/six6 reply`.")
    if len(text) > WRITERS_CHARACTERS:
        raise Invalid(f"That is over {WRITERS_CHARACTERS} characters", "Post it there yourself.")
    if command.facts.get(MASKED) or command.is_withheld:
        raise Invalid("I posted nothing, since your words hold a secret", "Send them again without it.")
    thread = _thread_to_reply_on(queue, decision)
    option = Option(
        effect="write",
        name="Reply in your own words",
        done=f"I posted your words on {thread.label}",
        actions=[action_on(thread, "comment", body=text)],
    )
    apply_option(queue, decision, command, option)


def _thread_to_reply_on(queue: DecisionQueue, decision: Decision) -> Evidence:
    _check_open_to_it(queue, decision)
    comments = [action for option in decision.options for action in option.actions if action.verb == "comment"]
    evidence = decision.finding.evidence
    threads = [each for each in evidence if comments and each.number == comments[0].number]
    if rule_of(decision.finding).question.is_about_one_thread:
        threads = evidence
    if not threads:
        raise Invalid("This question is about no thread to reply on", "Answer with an option's number.")
    return threads[0]


def _check_open_to_it(queue: DecisionQueue, decision: Decision) -> None:
    if decision.is_checklist:
        raise Invalid("This question is about several issues", "Answer with the numbers of its lines.")
    access = queue.context.access
    finding = decision.finding
    is_about_one_thread = rule_of(finding).question.is_about_one_thread
    remedy = "Do it there yourself, and then answer here with an option's number."
    # Its repository may have left `watch` since the question was asked.
    if finding.repo not in (access.home, access.writable) and (is_about_one_thread or finding.repo in access.watched):
        raise Invalid(f"I only read {finding.repo}", remedy)
    if is_about_one_thread and finding.evidence[0].is_discussion:
        raise Invalid("I only read Discussions", remedy)
