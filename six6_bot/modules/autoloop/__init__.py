"""Autoloop: works through the inbox, asks what needs a person, and applies the answers."""

from six6_bot.modules import Context
from six6_bot.modules.autoloop import answers, asking, tasks, upkeep
from six6_bot.modules.autoloop.desk import Desk
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.store.files import DECISIONS, FINDINGS, OUTBOX, advance, position


def run(context: Context) -> list[Thought]:
    store, log = context.store, context.world.log
    desk = Desk(context, FINDINGS.load(store), DECISIONS.load(store), OUTBOX.load(store))
    new = log.after(position(store, "autoloop"))
    addressed = [s for s in new if s.repo == context.reach.home and s.trust == "writer" and not s.background]

    for decision in desk.decisions:
        if decision.status == "open" and (new or decision.reread):
            answers.hear(desk, decision)
            decision.reread = False
    for signal in addressed:
        item = context.world.item(signal.subject)
        if signal.kind == "labeled" and item and signal is item.last_change_of(NEEDS_DECISION):
            asking.brief_on_label(desk, signal, f"{signal.actor} added the label")
    for decision in desk.decisions:
        if decision.pending:
            upkeep.tend(desk, decision)
    tasks.work(desk)
    for signal in addressed:
        if signal.kind == "command":
            answers.stray(desk, signal)

    DECISIONS.save(store, desk.decisions)
    OUTBOX.save(store, desk.outbox)
    if new:
        advance(store, "autoloop", log.head)
    return desk.thoughts
