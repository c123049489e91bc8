"""The commands that reply with a view of the state: status and why."""

from six6_bot.modules.autoloop.commands.command import Command, only_reply
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.links import Links
from six6_bot.views import why as why_view
from six6_bot.views.brief import compose_brief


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
