"""Autoloop: works through the inbox, asks what needs a person, and applies the answers."""

from six6_bot.modules import Context
from six6_bot.modules.autoloop import answers, asking, tasks, upkeep
from six6_bot.modules.autoloop.decision_queue import DecisionQueue
from six6_bot.protocol.commands import ANSWERS
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.limits import COMMANDS_A_RUN
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.signals import Signal
from six6_bot.store.files import DECISIONS, INBOX, advance_reader, reader_position
from six6_bot.text.phrases import count


def run(context: Context) -> list[Thought]:
    store, log = context.store, context.world.log
    new = log.after(reader_position(store, "autoloop"))
    # The limit holds for the run, however many passes it makes. What is over waits for the next.
    over = [signal.seq for signal in new if signal.kind == "command" and not signal.facts.get("bare")]
    over = over[max(0, COMMANDS_A_RUN - context.commands_taken) :]
    new = [signal for signal in new if not over or signal.seq < over[0]]
    context.commands_taken += sum(signal.kind == "command" and not signal.facts.get("bare") for signal in new)
    if over:
        told = f"{count(len(over), 'command')}, since a run takes {COMMANDS_A_RUN}"
        context.notices.append(Notice("commands", "info", told, "The next run goes on."))
    if new:
        advance_reader(store, "autoloop", new[-1].seq)
    has_work = store.read(INBOX.name).strip() or any(decision.pending for decision in DECISIONS.view(store))
    return _work(context, new) if has_work or any(signal.repo == context.access.home for signal in new) else []


def _work(context: Context, new: list[Signal]) -> list[Thought]:
    desk = DecisionQueue.open(context)
    addressed = [s for s in new if s.repo == context.access.home and s.trust == "writer" and not s.background]
    _listen(desk, addressed, has_news=bool(new))
    for thumbs in (signal for signal in new if signal.kind == "reactions"):
        answers.count_thumbs(desk, thumbs)
    commands = sorted((signal for signal in addressed if signal.kind == "command"), key=lambda signal: signal.at)
    # A mute or a pause must be in force before anything is asked. An answer may be to a question not yet raised.
    for command in commands:
        if command.state not in ANSWERS:
            answers.stray(desk, command)
    for decision in desk.decisions:
        if decision.pending:
            upkeep.tend(desk, decision)
    tasks.work(desk)
    for command in commands:
        if command.state in ANSWERS:
            answers.stray(desk, command)

    desk.save()
    return desk.thoughts


def _listen(desk: DecisionQueue, addressed: list[Signal], *, has_news: bool) -> None:
    for decision in desk.decisions:
        if decision.status == "open" and not decision.stale and (has_news or decision.reread):
            answers.hear(desk, decision)
            decision.reread = False
    for signal in addressed:
        item = desk.context.world.item(signal.subject)
        if signal.kind == "labeled" and item and signal == item.last_change_of(NEEDS_DECISION):
            asking.brief_on_label(desk, signal, f"{signal.actor} added the label")


def take_events(context: Context) -> list[Thought]:
    """After delivery, for the events that it has caused."""
    desk = DecisionQueue.open(context)
    tasks.work(desk, only="topic-lab-event")
    desk.save()
    return desk.thoughts
