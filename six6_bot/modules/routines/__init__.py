"""Routines: keeps reminders and standing orders, and carries each out when its time, release or closing has come."""

from six6_bot.modules import Context
from six6_bot.modules.routines import orders, running
from six6_bot.modules.routines.reminders import ReminderKeeper
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.inbox import Task
from six6_bot.store.files import REMINDERS
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import count


def run(context: Context) -> list[Thought]:
    """Takes the orders in the inbox first, so that a routine that was stopped does not run once more."""
    keeper = ReminderKeeper(context, REMINDERS.load(context.store))
    keeper.drop_too_far()
    thoughts = context.process_inbox(lambda task: _handle(keeper, task))
    keeper.find_dates()
    keeper.announce_due()
    thoughts += running.run_due(context, keeper.stored)
    if keeper.stored != REMINDERS.view(context.store):
        REMINDERS.save(context.store, keeper.stored)
    return thoughts + keeper.thoughts


def _handle(keeper: ReminderKeeper, task: Task) -> list[Thought]:
    if task.agent:
        raise Invalid("An agent cannot set, list or stop a reminder or a routine")
    if task.type == "stop":
        return [_stop(keeper, task)]
    if task.type == "date-ended":
        return [keeper.end_date(task.msg or "")]
    if task.type == "remind" and not orders.repeats(task):
        keeper.take_task(task)
        # Without a thought the run would save nothing, and the task would stay in the inbox.
        return [] if keeper.thoughts else [Thought("That reminder was set already").as_bookkeeping()]
    # A routine that has lost its writer is not listed, and takes no room from a new one.
    keeper.thoughts += running.end_if_writer_left(keeper.context, keeper.stored, keeper.stored.routines)
    return [_list_all(keeper, task) if task.type == "routines" else orders.take(keeper.context, keeper.stored, task)]


def _list_all(keeper: ReminderKeeper, task: Task) -> Thought:
    """Replies with the routines, and then every reminder that is to come or in the brief, the earliest first."""
    context = keeper.context
    keeper.find_dates()
    current = [each for each in keeper.stored.reminders if each.kind != "routine" and not each.is_over(context.now)]
    reminders = sorted(current, key=lambda each: each.due)
    routines = [(each.due(context.settings.zone), each) for each in keeper.stored.routines]
    context.reply_to_task(task, "routines", routines=routines, reminders=reminders, when=context.when, now=context.now)
    return Thought(f"Listed {count(len(routines), 'routine')} and {count(len(current), 'reminder')}").as_bookkeeping()


def _stop(keeper: ReminderKeeper, task: Task) -> Thought:
    """Ends the routine or the reminder whose id the task gives. Its page, or the note or fact behind it, stays."""
    context = keeper.context
    wanted = one_line(task.msg or "").strip("`[]()\"'. ").lower()
    keeper.find_dates()
    ids = (wanted, f"routine-{wanted}", f"reminder-{wanted}")
    routine = next((each for each in keeper.stored.routines if each.id in ids), None)
    reminder = next((each for each in keeper.stored.reminders if each.id in ids), None)
    stopped = routine or reminder
    if stopped is None:
        problem = f"No reminder or routine has the id {wanted}" if wanted else "`stop` needs an id"
        raise Invalid(problem, "`/six6 routines` lists them with their ids.")
    if routine:
        keeper.stored.routines.remove(routine)
        context.reply_to_task(task, "routine_stopped", routine=routine, has_page=context.store.exists(routine.page))
        what = f"the routine that ran {routine.trigger}"
    elif reminder and not reminder.stopped:
        context.reply_to_task(task, "stopped", when=context.when(reminder.due), reminder=reminder)
        what = f"the reminder for {context.when(reminder.due)}"
    else:
        raise Invalid(f"{stopped.id} was stopped already")
    if reminder:  # A routine's line in the brief is a reminder with its id.
        reminder.stopped = True
    cause = [task.cause] if task.cause else []
    return Thought(f"{task.source or 'The inbox'} stopped {what}", cause, "person", stopped.id)
