"""Applies the operations with which the model goes beyond one passage, as far as what it cites bears them out.

A conclusion or a contradiction is the bot's own opinion. It stands apart in `MEMORY.md`, changes no other fact, and is
never evidence.
"""

from dataclasses import replace
from datetime import date, datetime, time, timedelta

from six6_bot.modules import Context
from six6_bot.modules.meditation.operations import Dropped, Known, Operation, Unfounded
from six6_bot.modules.meditation.passages import DayPassage, words_of
from six6_bot.modules.meditation.surroundings import Night
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.memory import Activity, Fact, FactKind, Meditation, fact_id
from six6_bot.recall.passages import read_memory_file
from six6_bot.rules.policy.repeats import was_thought_before
from six6_bot.store.files import MEMORY
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import listing, sentence
from six6_bot.text.times.notes import last_day_in
from six6_bot.text.wording import agrees, key_terms, support

_LEAST_SUPPORT = 1 / 3
"""An opinion needs words of its own, so it may have fewer of its sources' than a fact."""
_LEAST_SHARE_KEPT = 0.5
_LONGEST_ACTIVITY = 120
_MOST_ACTIVITIES = 4
_SAID_IN_CLOSING = timedelta(hours=1)


def merge(night: Night, operation: Operation) -> Thought:
    """Puts one fact in the place of several that a model has learned. It may add nothing, and lose little."""
    text = operation.text
    facts = [fact for fact in night.memory_file.held() if fact.id in operation.labels]
    if len(facts) < 2 or any(fact.id not in night.learned for fact in facts):
        raise Unfounded("a merge needs two facts or more, and only those that a model has learned")
    if len({fact.by if fact.kind == "claim" else None for fact in facts}) > 1:
        raise Dropped("a claim can be merged only with its author's other claims")
    if support(text, " ".join(fact.text for fact in facts)) < _LEAST_SHARE_KEPT:
        raise Unfounded("those facts do not say that")
    for old in facts:
        if support(old.text, text) < _LEAST_SHARE_KEPT or not agrees(text, old.text):
            raise Dropped(f"it does not keep the words, the numbers and the sense of {old.id}")
    merged = _new_fact(night, facts[0].kind, text, [each for fact in facts for each in fact.evidence], facts)
    merged.by = listing(dict.fromkeys(fact.by for fact in facts))
    merged.reason = f"It says in one what {listing(fact.id for fact in facts)} said."
    summary = night.memory_file.add(merged, night.day, *facts)
    return Thought(summary, merged.evidence, "model", merged.id, reason=merged.reason, adds_fact=True)


def conclude(night: Night, operation: Operation) -> Thought:
    """Keeps a conclusion from this day and others. It takes the place of one with mostly the same sources."""
    cited = _passages(night, operation)
    days = {night.context.day_of(each.evidence.at) for each in cited}
    if len(days) < 2 or not any(each in cited for each in night.today.values()):
        raise Unfounded("a conclusion needs evidence of this day and of another")
    fact = _opinion(night, "conclusion", operation, cited, [])
    source_ids = {each.id for each in fact.evidence}
    earlier = [
        other
        for other in night.memory_file.known()
        if other.kind == "conclusion" and other.status != "superseded"
        if 2 * len(source_ids & {each.id for each in other.evidence}) > min(len(source_ids), len(other.evidence))
    ]
    if any(other not in night.memory_file.supersedable() or other.text == fact.text for other in earlier):
        raise Known
    thought = _keep(night, fact, earlier)
    return replace(thought, reason="") if was_thought_before(night.context.store, fact.evidence) else thought


def contradiction(night: Night, operation: Operation) -> Thought:
    """Names a line of the memory that disagrees with another, or with evidence. It stands until that line goes."""
    lines = [label for label in operation.labels if label in night.memory]
    lines = [label for label in lines if night.memory[label].kind == "fact"]
    cited = _passages(night, operation)
    if not lines or len(lines) + len(cited) < 2:
        raise Unfounded("a contradiction needs the id of a known fact, and what disagrees with it")
    if any(other.rests_on == sorted(lines) for other in night.memory_file.held()):
        raise Known
    return _keep(night, _opinion(night, "contradiction", operation, cited, lines), [])


def progress(night: Night, operation: Operation) -> Thought:
    """Puts what a maintainer is in the middle of into `NOW.md`, in the place of the entry that it names."""
    text = shorten(operation.text, _LONGEST_ACTIVITY)
    trusted = [each for each in _passages(night, operation) if each.trusted and not each.checks]
    if support(text, " ".join(f"{each.evidence.label} {each.words}" for each in trusted)) < _LEAST_SUPPORT:
        raise Unfounded("no maintainer's own words say that")
    source = max((each.evidence for each in trusted), key=lambda evidence: evidence.at)
    named = [night.in_progress.get(label) for label in operation.labels]
    others = [each for each in night.state.in_progress if each not in named and each.summary != text]
    activity = Activity(summary=text, evidence=[source], origin="model")
    if last_day := last_day_in(text, night.context.local(source.at)):
        activity.until = datetime.combine(last_day + timedelta(days=1), time(), night.context.settings.zone)
    night.state.in_progress = [*others, activity][-_MOST_ACTIVITIES:]
    return Thought(f"In progress: {text}", [source], "model")


def done(night: Night, operation: Operation) -> Thought:
    """Takes an entry out of `NOW.md`."""
    named = [each for label, each in night.in_progress.items() if label in operation.labels]
    if not named:
        raise Unfounded("it names nothing that is in progress")
    night.state.in_progress = [each for each in night.state.in_progress if each not in named]
    sources = [night.today[label].evidence for label in operation.labels if label in night.today]
    return Thought(f"No longer in progress: {named[0].summary}", sources, "model")


def _passages(night: Night, operation: Operation) -> list[DayPassage]:
    """Returns the cited passages that share a word with what the operation says."""
    shown = night.today | night.earlier
    terms = key_terms(f"{operation.text} {operation.reason}")
    return [shown[label] for label in operation.labels if label in shown and terms & key_terms(shown[label].text)]


def _opinion(night: Night, kind: FactKind, operation: Operation, cited: list[DayPassage], line_ids: list[str]) -> Fact:
    text = operation.text
    known = " ".join(night.memory[line_id].text for line_id in line_ids)
    if support(text, f"{words_of(cited)} {known}") < _LEAST_SUPPORT:
        raise Unfounded("too few of its words, or not all its numbers, are in what it cites")
    now = night.context.now
    lines = [Evidence(id=line_id, subject=MEMORY, label=line_id, at=now) for line_id in line_ids]
    fact = _new_fact(night, kind, text, [each.evidence for each in cited] + lines, [])
    fact.rests_on = sorted(line_ids)
    labels = listing(dict.fromkeys(each.label for each in fact.evidence))
    fact.reason = sentence(operation.reason or f"A model read {labels} side by side")
    return fact


def _new_fact(night: Night, kind: FactKind, text: str, evidence: list[Evidence], replaced: list[Fact]) -> Fact:
    sources = sorted({each.id: each for each in evidence}.values(), key=lambda each: each.at)
    new_id = fact_id(kind, *(each.id for each in sources), *(fact.id for fact in replaced))
    if night.memory_file.get(new_id):
        raise Known
    return Fact(id=new_id, kind=kind, text=text, by="six6", at=sources[-1].at, origin="model", evidence=sources)


def _keep(night: Night, fact: Fact, replacing: list[Fact]) -> Thought:
    night.memory_file.add(fact, night.day, *replacing)
    return Thought(fact.text, fact.evidence, "model", fact.id, reason=fact.reason, adds_fact=True)


def clear_what_is_over(context: Context, memory_file: MemoryFile, state: Meditation, today: date) -> list[Thought]:
    """Ends each contradiction of which a side has left the memory, and each activity whose thread was closed since."""
    thoughts = []
    if contradictions := [fact for fact in memory_file.held() if fact.kind == "contradiction"]:
        memory_file.save(context.settings.memory.max_characters)
        on_page = {line.id for line in read_memory_file(context.store, MEMORY, context.settings.zone)}
        for fact in contradictions:
            if fact in memory_file.held() and not on_page.issuperset(fact.rests_on):
                memory_file.forget(fact, today)  # It may repeat a fact that was forgotten, so no archive keeps it.
                thoughts.append(Thought("A contradiction is settled, since one side has left the memory", id=fact.id))
    for activity in list(state.in_progress):
        source = activity.evidence[0]
        thread = context.world.thread(source.subject) if source.number else None
        if thread and thread.closed and thread.last_state and thread.last_state.at > source.at + _SAID_IN_CLOSING:
            state.in_progress.remove(activity)
            thoughts.append(Thought(f"No longer in progress: {activity.summary}", activity.evidence))
    return thoughts
