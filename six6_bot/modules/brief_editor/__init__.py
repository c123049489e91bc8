"""The brief's editor: once a day at most, a model ranks, merges and words the lines that may stand on the front.

It can move a line to the fold, with its reason shown. It can delete none, and never sees a question or an urgent fault.
"""

from datetime import timedelta

from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.modules import Context
from six6_bot.modules.brief_editor.reply import EditorReply, ShownLine, edits_from
from six6_bot.protocol.findings import Thought
from six6_bot.rules.sections import COMING
from six6_bot.store.files import HEALTH, advance_reader, reader_position
from six6_bot.views.brief_entries import Entry
from six6_bot.views.brief_lines import LineWriter
from six6_bot.views.edits import EDITS, Edits
from six6_bot.views.front import Layout, lay_out

_PERSONA = "brief-editor"
_TIME_BETWEEN_PASSES = timedelta(days=1)
_MOST_LINES = 15
_ROOM_FOR_ITS_THREAD = Room(body=300, posts=2, post=260)
_ROOM_FOR_OTHER_THREADS = Room(body=150, posts=0)
_MOST_THREADS_A_LINE = 3
_UNSEEN_KINDS = ("labeled", "unlabeled", "status")
"""What changes on a thread without a word being said. Where it matters, the line itself changes."""


def run(context: Context) -> list[Thought]:
    """Lets the edits lapse whose threads have moved on, and makes a pass if one is due. An idle run does neither."""
    store = context.store
    if context.is_idle or not (context.agent.has_model(_PERSONA) or store.exists(EDITS.name)):
        return []
    edits = EDITS.load(store)
    _let_lapse(context, edits)
    was_edited_today = edits.edited_at is not None and context.now < edits.edited_at + _TIME_BETWEEN_PASSES
    if was_edited_today or not context.agent.ready(_PERSONA):
        return []
    layout = lay_out(store, context.now, HEALTH.view(store).own_checks())
    entries = _candidates(layout)
    on_the_front = [entry for entry in entries if entry.key in layout.rotation.front]
    if all(entry.edit for entry in on_the_front):
        return []

    shown = {f"l{number}": _show(context, entry) for number, entry in enumerate(entries, 1)}
    reply = context.agent.ask(_PERSONA, [f"[{label}] {line.text}" for label, line in shown.items()], EditorReply)
    if reply is None:
        return []
    new_edits, thoughts = edits_from(reply, shown)
    in_force = {each.key for entry in layout.entries.values() for each in [entry, *entry.others] if each.edit}
    edits.lines = {key: edit for key, edit in edits.lines.items() if key in in_force} | new_edits
    edits.edited_at = context.now
    EDITS.save(store, edits)
    return thoughts or [Thought("Went over the lines of the brief").as_bookkeeping()]


def _let_lapse(context: Context, edits: Edits) -> None:
    """Drops each edit on whose threads something has happened, since its words may no longer be true."""
    store = context.store
    log = context.world.journal
    new_signals = log.after(reader_position(store, _PERSONA)) if edits.lines else []
    moved = {signal.subject for signal in new_signals if signal.kind not in _UNSEEN_KINDS}
    edits.lines = {key: edit for key, edit in edits.lines.items() if moved.isdisjoint(edit.subjects)}
    advance_reader(store, _PERSONA, log.head)
    if edits != EDITS.view(store):
        EDITS.save(store, edits)


def _candidates(layout: Layout) -> list[Entry]:
    """Returns the lines of the front that may be edited, and then the weightiest of the fold that were not yet."""
    front = [layout.entries[key] for key in layout.rotation.front]
    fold = [layout.entries[key] for key in layout.rotation.fold if not layout.entries[key].edit]
    return [entry for entry in front + fold if _may_be_edited(entry)][:_MOST_LINES]


def _may_be_edited(entry: Entry) -> bool:
    """Says whether a line is about a thread. A date that a person has set is not for a model to dispute."""
    line = entry.candidate
    has_a_date = any(each.candidate.section is COMING for each in [entry, *entry.others])
    if line.is_urgent or line.is_question or entry.seed or has_a_date:
        return False
    return any(evidence.number for evidence in entry.finding.evidence)


def _show(context: Context, entry: Entry) -> ShownLine:
    """Returns the line as the rules have worded it, with its threads as they are now."""
    world = context.world
    line = LineWriter.of(context.store, context.settings, context.now, gives_ages=True).unedited_line(entry)
    subjects = dict.fromkeys(evidence.subject for evidence in line.evidence)
    items = [item for item in map(world.thread, subjects) if item][:_MOST_THREADS_A_LINE]
    parts = [f"{line.words} ({line.note})" if line.note else line.words]
    for item in items:
        room = _ROOM_FOR_ITS_THREAD if item is items[0] else _ROOM_FOR_OTHER_THREADS
        parts.append(f" {world.label(item.opened)} {thread_text(world, item, room)}")
    return ShownLine(entry, "\n".join(parts), [item.subject for item in items])
