"""The commands that reply with a view of the state: status and why, and the help."""

from six6_bot.modules.autoloop.commands.command import Command, only_reply
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.commands import COMMANDS
from six6_bot.protocol.links import Links
from six6_bot.text.spelling import nearest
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
    wanted = command.argument.strip("`[] ") or str(command.number)
    explanation = why_view.why(context.store, context.settings, wanted, context.now)
    only_reply(queue, command, "said", text=explanation.as_comment(Links.for_issue(command.repo)))
