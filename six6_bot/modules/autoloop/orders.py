"""The `/six6` commands that are no answer to a question. Those that are another module's business go to the inbox."""

from collections.abc import Callable

from six6_bot.modules.autoloop import muting
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.commands import ANSWERS
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.links import Links
from six6_bot.protocol.signals import Signal
from six6_bot.store.files import INBOX
from six6_bot.store.settings_file import nearest
from six6_bot.views.brief import compose_brief
from six6_bot.views.why import as_markdown, why


def obey(desk: DecisionQueue, command: Signal) -> bool:
    """Whether the command was one of these."""
    idea = desk.idea_at(command.subject)
    if command.state in ANSWERS:
        # Topic-lab reads its own Issues.
        return (
            command.state == "reject" and idea is not None and (not idea.planting or idea.planting.fate != "declined")
        )
    try:
        ORDERS.get(command.state, _help)(desk, command)
    except Six6Error as error:
        _reply(desk, command, "cannot", error=error)
    return True


def hand_over(desk: DecisionQueue, command: Signal, task: Task) -> None:
    task.ts, task.source, task.cause = int(command.at.timestamp()), command.actor, desk.cite(command)
    INBOX.append(desk.context.store, task)
    desk.thoughts.append(Thought(f"Passed on {command.actor}'s /six6 {command.state}", [task.cause]))


def _with_text(desk: DecisionQueue, command: Signal) -> None:
    hand_over(desk, command, Task(type="x-todo" if command.state == "do" else command.state, msg=command.excerpt))


def _water(desk: DecisionQueue, command: Signal) -> None:
    hand_over(desk, command, Task(type="topic-lab-water", seed_id=command.excerpt or None))


def _why(desk: DecisionQueue, command: Signal) -> None:
    context = desk.context
    desk.save()
    told = why(context.store, context.settings, command.excerpt.strip("`[] ") or str(command.number))
    _reply(desk, command, "said", text=as_markdown(told, Links.for_issue(command.repo)))


def _status(desk: DecisionQueue, command: Signal) -> None:
    context = desk.context
    desk.save()
    brief = compose_brief(context.store, context.settings, context.now)
    _reply(desk, command, "said", text=brief.as_markdown(Links.for_issue(command.repo)))


def _help(desk: DecisionQueue, command: Signal) -> None:
    _reply(desk, command, "help", verb=command.state, nearest=nearest(command.state, [*ANSWERS, *ORDERS]))


def _reply(desk: DecisionQueue, command: Signal, template: str, **values: object) -> None:
    desk.reply(command, template, **values)
    text = f"Replied to {command.actor}'s /six6 {command.state}, which changes nothing"
    desk.thoughts.append(Thought(text, [desk.cite(command)]))


ORDERS: dict[str, Callable[[DecisionQueue, Signal], None]] = {
    "ask": _with_text,
    "do": _with_text,
    "remember": _with_text,
    "forget": _with_text,
    "idea": _with_text,
    "water": _water,
    "why": _why,
    "status": _status,
    "mute": muting.mute,
    "unmute": muting.unmute,
    "pause": muting.pause,
    "resume": muting.resume,
    "help": _help,
}
