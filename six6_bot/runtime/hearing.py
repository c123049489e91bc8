"""Does what must follow at once when the senses have heard a writer: the task, the label and the reaction."""

from contextlib import suppress

from six6_bot.agent.personas import ASSISTANT
from six6_bot.github.forge import Forge
from six6_bot.modules import Context
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import ForgeError
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.limits import COMMANDS_A_RUN
from six6_bot.protocol.outbox import Action, Write
from six6_bot.protocol.signals import IN_THE_BODY, TALK, Signal
from six6_bot.protocol.talk import CONVERSATION, UNADDRESSED
from six6_bot.store.files import INBOX


def hand_over(context: Context, new: list[Signal]) -> None:
    """Leaves new talk to the assistant, and labels each Issue that was opened by addressing the bot."""
    for signal in sorted(new, key=lambda signal: signal.at):
        if signal.kind == TALK:
            cause = Evidence.of(signal, context.world.label(signal))
            INBOX.append(context.store, Task(type=TALK, ts=int(signal.at.timestamp()), cause=cause))
        if signal.id.endswith(f":command:{IN_THE_BODY}"):
            action = Action(verb="label", repo=signal.repo, number=signal.number, labels=[CONVERSATION])
            write_id = digest(signal.id, action.verb, action.repo)
            context.outbox.add(Write(id=write_id, action=action, queued_at=context.now, cause_at=signal.at))


def show_as_heard(context: Context, forge: Forge, new: list[Signal]) -> None:
    """Puts 👀 on each post whose answer may take a while.

    It does not go through the outbox, which is emptied only after the models have answered. GitHub takes a reaction
    once however often it is sent, and nothing is lost if it fails.
    """
    with suppress(ForgeError):
        for signal in [signal for signal in new if signal.url and _awaits_answer(context, signal)][:COMMANDS_A_RUN]:
            post = signal.id.partition(":command:")[2].partition(":")[0]
            if post == IN_THE_BODY:
                forge.react(signal.repo, f"issues/{signal.number}")
            else:
                forge.react(signal.repo, f"issues/comments/{post}" if signal.number else f"comments/{post}")


def _awaits_answer(context: Context, signal: Signal) -> bool:
    """Where other people write too, words with no prefix may be theirs to answer."""
    if signal.kind != TALK:
        return signal.kind == "command" and signal.state in ("ask", "do") and context.agent.has_model(ASSISTANT)
    thread = context.world.any_thread(signal.subject) if UNADDRESSED in signal.facts else None
    posts = [event for event in thread.events if event.has_text and event.trust != "bot"] if thread else []
    return all(post.actor == signal.actor for post in posts)
