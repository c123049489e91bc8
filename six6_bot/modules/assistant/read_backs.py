"""Reads back what a model took words to mean, where a mistake would matter, and keeps it until the writer says yes."""

from datetime import timedelta

from six6_bot.modules import Context
from six6_bot.modules.assistant.message import Message, Outcome, give_commands, open_question
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.links import Links
from six6_bot.protocol.talk import ReadBack, SpokenCommand
from six6_bot.rules.proposed_change import ProposedChange
from six6_bot.store.files import DECISIONS, READ_BACKS
from six6_bot.text.inert import one_line

_KEPT_FOR = timedelta(days=7)
"""For so long a yes still counts. For a choice it counts while the question is open."""


def awaiting_yes(context: Context, message: Message) -> ReadBack | None:
    """Returns what was read back where the message stands, if a yes can still mean that."""
    read_back = READ_BACKS.view(context.store).by_place.get(message.place)
    if read_back is None or not _still_holds(context, read_back):
        return None
    thread = context.world.any_thread(message.place)
    posts = thread.of_kind("comment") if thread else []
    has_moved_on = any(
        read_back.at < post.at < message.signal.at and post.actor != message.signal.actor for post in posts
    )
    return None if has_moved_on and not open_question(context, message.place) else read_back


def read_back(
    context: Context, message: Message, commands: list[SpokenCommand], question: Decision | None, *, is_late: bool
) -> None:
    """Says what the bot would do. It takes the place of an earlier read-back, unless that goes out in this run too."""
    numbers = [int(number) for each in commands if each.name == "approve" for number in each.argument.split()]
    reply = context.reply(
        message.part("read-back"),
        "read_back",
        decision=question,
        numbers=numbers,
        terms=next((one_line(each.why) for each in commands if each.why), ""),
        others=[each for each in commands if each.name != "approve" or not numbers],
        links=Links.for_question(question) if question else None,
        is_late=is_late,
    )
    earlier = awaiting_yes(context, message)
    if earlier and earlier.at == context.now:
        chooses_anew = any(map(_is_answer, commands))
        commands = [each for each in earlier.commands if not (chooses_anew and _is_answer(each))] + commands
    decision_id = question.id if question and any(map(_is_answer, commands)) else ""
    _put(context, message, ReadBack(commands=commands, at=context.now, reply=reply, decision=decision_id))


def take_yes(context: Context, message: Message, read_back: ReadBack, more: list[SpokenCommand]) -> Outcome:
    """Gives the commands that were read back, unless the yes was written before the writer could see them."""
    write = context.outbox.get(read_back.reply)
    if not write or (write.receipt and write.receipt.at <= message.signal.at):
        drop(context, message)
        more = read_back.commands + more
    return give_commands(context, message, more, open_question(context, decision_id=read_back.decision))


def take_no(context: Context, message: Message, read_back: ReadBack) -> Outcome:
    """A no to a proposal refuses it. Any other only says that the bot has misunderstood."""
    drop(context, message)
    question = open_question(context, decision_id=read_back.decision)
    if question and question.finding.rule == ProposedChange.name:
        return give_commands(context, message, [SpokenCommand(name="reject")], question)
    context.reply(message.part("no"), "read_back_dropped")
    return Outcome([message.note("dropped what was read back")])


def drop(context: Context, message: Message) -> None:
    _put(context, message, None)


def _put(context: Context, message: Message, read_back: ReadBack | None) -> None:
    stored = READ_BACKS.load(context.store)
    others = {place: each for place, each in stored.by_place.items() if place != message.place}
    stored.by_place = {place: each for place, each in others.items() if _still_holds(context, each)}
    if read_back:
        stored.by_place[message.place] = read_back
    READ_BACKS.save(context.store, stored)


def _still_holds(context: Context, read_back: ReadBack) -> bool:
    if read_back.decision:
        return any(each.id == read_back.decision and each.pending for each in DECISIONS.view(context.store))
    return context.now - read_back.at < _KEPT_FOR


def _is_answer(command: SpokenCommand) -> bool:
    return bool(command_named(command.name).answer)
