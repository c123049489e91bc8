"""Autoloop: obeys commands, works through the inbox, asks what needs a person, and applies the answers."""

from functools import partial

from six6_bot.modules import Context
from six6_bot.modules.autoloop import answers, backlog, inbox_tasks, labellings, lost_questions, upkeep
from six6_bot.modules.autoloop.commands import handle, on_commits
from six6_bot.modules.autoloop.commands.command import Command, carry_out
from six6_bot.modules.autoloop.decision_queue import DecisionQueue, cite_command
from six6_bot.modules.autoloop.question import quote_anew
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.limits import COMMANDS_A_RUN
from six6_bot.protocol.signals import THOUGHT, Signal
from six6_bot.protocol.talk import is_part
from six6_bot.store.files import DECISIONS, INBOX, advance_reader, reader_position
from six6_bot.text.phrases import count, listing


def run(context: Context) -> list[Thought]:
    """Deals with what is new since its last step: answers first, then other commands, and then the inbox."""
    new = _take_new_signals(context)
    if not _has_work(context, new):
        return []
    queue = DecisionQueue.load(context)
    by_writers = [signal for signal in new if signal.repo == context.access.home and signal.trust == "writer"]
    given = [Command.of(signal) for signal in by_writers if signal.kind == "command" and not signal.background]
    given.sort(key=lambda command: command.at)
    all_answers = [command for command in given if command_named(command.name).answer]

    lost_questions.take_up_again(queue, all_answers)
    to_read = [each for each in queue.decisions if each.status == "open" and not each.stale and (new or each.reread)]
    context.each_alone(to_read, "read the answers to", partial(answers.apply_answers, queue))
    labellings.ask(queue, new, answered={command.subject for command in all_answers if not command.is_bare})
    thumbs = [signal for signal in new if signal.kind == "reactions"]
    context.each_alone(thumbs, "count", partial(answers.count_thumbs, queue))
    # These go before the inbox, since a mute or a pause must be in force before anything is asked.
    for command in given:
        if not command_named(command.name).answer:
            _obey(queue, command)
    upkeep.expire_or_withdraw(queue)
    quote_anew(queue, changed={signal.subject for signal in new})
    context.alone("look after the backlog", partial(backlog.look_after, queue, new))
    inbox_tasks.process(queue)
    # These go after it, since an answer that no question took may be to one that the inbox has just raised.
    context.each_alone(all_answers, "reply to", partial(_deal_with_if_unheard, queue))
    context.each_alone(given, "reply to the rest of", partial(_name_further_commands, context))
    queue.save()
    return queue.thoughts


def take_seed_events(context: Context) -> list[Thought]:
    """Handles the events that topic-lab has sent after delivery, so that they need not wait for the next run."""
    queue = DecisionQueue.load(context)
    inbox_tasks.process(queue, only_type="topic-lab-event")
    queue.save()
    return queue.thoughts


def _take_new_signals(context: Context) -> list[Signal]:
    """Returns the signals that autoloop has not seen, up to the last command that this run has room for."""
    new = context.world.journal.after(reader_position(context.store, "autoloop"))
    commands = [signal for signal in new if signal.kind == "command" and not Command.of(signal).is_bare]
    commands = [command for command in commands if not is_part(command.id)]  # The model budget bounds those.
    room = COMMANDS_A_RUN if context.is_first_pass else 0
    if left_over := commands[room:]:
        new = [signal for signal in new if signal.seq < left_over[0].seq]
        message = f"{count(len(left_over), 'command')}, since a run takes {COMMANDS_A_RUN}"
        context.notices.append(Notice("commands", "info", message, "The next run goes on."))
    if new:
        advance_reader(context.store, "autoloop", new[-1].seq)
    return new


def _has_work(context: Context, new: list[Signal]) -> bool:
    has_tasks = bool(context.store.read(INBOX.name, errors="replace").strip())
    has_questions = any(decision.pending for decision in DECISIONS.view(context.store))
    has_news = bool(context.stray_posts) or any(signal.repo == context.access.home for signal in new)
    return has_tasks or has_questions or has_news or labellings.are_waiting(context) or backlog.has_work(context, new)


def _deal_with_if_unheard(queue: DecisionQueue, answer: Command) -> None:
    """Deals with an answer that no open question has taken."""
    if any(answer.id in decision.heard for decision in queue.asked_on(answer.subject)):
        return
    if lost_questions.is_under_lost_question(queue, answer):
        lost_questions.close(queue, answer)
    elif answer.is_bare:
        answers.reply_if_late(queue, answer)
    else:
        _obey(queue, answer)


def _name_further_commands(context: Context, command: Command) -> None:
    """Tells the writer that a comment's later commands were not obeyed, unless its answer is asked for again anyway."""
    names = str(command.facts.get("further", "")).split()
    if names and not command.is_taken_back:
        rest = cite_command(command).model_copy(update={"id": f"{command.id}:further"})
        context.reply(rest, "further_commands", names=listing(f'"{name}"' for name in names))


def _obey(queue: DecisionQueue, command: Command) -> None:
    obey = on_commits.obey if THOUGHT in command.facts else handle
    carry_out(queue, command, "obey", partial(obey, queue, command))
