"""The commands that reply with a view of the state: status, why and backlog, and the help."""

from six6_bot.modules.autoloop import backlog
from six6_bot.modules.autoloop.commands.command import Command, only_reply
from six6_bot.modules.autoloop.decision_queue import DecisionQueue, cite_command
from six6_bot.protocol.commands import COMMANDS
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import RESULT
from six6_bot.protocol.signals import LOCAL
from six6_bot.text.spelling import nearest
from six6_bot.text.templates import render
from six6_bot.views import why as why_view
from six6_bot.views.brief import compose_brief


def list_commands(queue: DecisionQueue, command: Command) -> None:
    """For a name that is none of the commands, it suggests the nearest too."""
    suggestion = nearest(command.name, [known.name for known in COMMANDS])
    template = "help" if command.name == "help" else "unknown"
    only_reply(queue, command, template, name=command.name, suggestion=suggestion, commands=COMMANDS)


def status(queue: DecisionQueue, command: Command) -> None:
    context = queue.context
    queue.save()  # A view reads the files, and must show what earlier commands in this run have changed.
    brief = compose_brief(context.store, context.settings, context.now, reader=command.actor)
    only_reply(queue, command, "said", text=brief.as_markdown(Links.without_trail(command.repo)))


def why(queue: DecisionQueue, command: Command) -> None:
    context = queue.context
    queue.save()
    wanted = command.argument.strip("`[] ") or command.subject
    explanation = why_view.why(context.store, context.settings, wanted, context.now)
    only_reply(queue, command, "said", text=explanation.as_comment(Links.for_issue(command.repo)))


def review(queue: DecisionQueue, command: Command) -> None:
    """Asks the backlog review now, or points to the one that is open."""
    decision = backlog.pending_review(queue.decisions) or backlog.ask_now(queue, command)
    outbox = queue.context.outbox
    question = outbox.question_of(decision.id) if decision else None
    if decision is None or question is None or question.status != "pending":
        only_reply(queue, command, "backlog", decision=decision, link=decision.url if decision else "")
        return
    outbox.update(question.model_copy(update={"attention": None}))  # What a person asks for does not wait its turn.
    # The list has no address until it is posted. A comment can wait for that, and a terminal cannot.
    can_wait = bool(command.number) and command.repo != LOCAL
    reply_id = queue.context.reply(cite_command(command), "backlog", decision=decision, link=RESULT if can_wait else "")
    if reply := outbox.get(reply_id):
        failure = render("replies/backlog_failed")
        outbox.update(reply.model_copy(update={"after": [question.id], "body_on_failure": failure}))
    queue.log(decision, f"{command.actor} asked for the backlog review", command)
