"""Decides when the four thinking threads, or personas, ask their models, asks them, and takes in their replies."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from six6_bot.agent.ideas import known_idea_lines
from six6_bot.modules import Context
from six6_bot.modules.tick import is_persona_due, strength_history
from six6_bot.modules.tick.aggregator import Aggregator, same_thought
from six6_bot.modules.tick.prompt_evidence import PromptEvidence, choose_evidence, new_signals_for
from six6_bot.modules.tick.thread_replies import ThreadReply, ThreadResult, check_reply, reply_type
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.jobs import THINKING_THREADS
from six6_bot.protocol.signals import NOTE
from six6_bot.protocol.subconscious import Entry, Subconscious, ThreadState
from six6_bot.protocol.work import Progress
from six6_bot.recall.known import known_passages, most_related, prompt_line
from six6_bot.rules.importance import GRAVE, NOTABLE
from six6_bot.rules.policy.feedback import FeedbackWeights
from six6_bot.store.files import DECISIONS, INBOX, SEEDS
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import listing
from six6_bot.threads.event import News

N = TypeVar("N", bound=News)

_MOST_RECALLED_PASSAGES = 3
_MOST_FADED_THOUGHTS = 3
_MOST_PAST_FINDINGS = 5
_LONGEST_BULLET = 120


def consult(context: Context, aggregator: Aggregator, *, urgent: bool) -> list[Thought]:
    """Asks the model of each persona that is due, takes in what it finds, and passes on its ideas and promises."""
    subconscious = aggregator.subconscious
    results = _ask_due_threads(context, subconscious, urgent=urgent)
    if not results:
        return []
    # What still holds of these, their models have said anew.
    rechecked_ids = {entry_id for result in results for entry_id in result.rechecked_ids}
    rechecked = subconscious.remove(lambda entry: entry.id in rechecked_ids)
    faded = strength_history.faded(context.store, subconscious, context.now)
    thoughts = []
    dropped = []
    for result in results:
        news = []
        for entry in result.entries:
            is_a_conclusion = _is_new_conclusion(entry, [*subconscious.all_entries(), *rechecked, *faded])
            if reason := aggregator.absorb(entry):
                dropped.append(Thought.dropped(reason, entry.summary, entry.evidence))
                continue
            held = same_thought(entry, subconscious.all_entries()) or entry
            thought = replace(entry.as_thought(), id=str(held.id))
            news.append(replace(thought, reason=result.reasons[entry.id]) if is_a_conclusion else thought)
        for task in result.tasks:
            task.ts = int(context.now.timestamp())
            INBOX.append(context.store, task)
        _record_look(context, subconscious.thread(result.persona), result, found_news=bool(news or result.tasks))
        thoughts += news
        dropped += result.dropped
    _rotate_focus(subconscious)
    who = listing(result.persona.title() for result in results)
    return thoughts + dropped or [Thought(f"{who} looked at what is new").as_bookkeeping()]


def _is_new_conclusion(entry: Entry, earlier: list[Entry]) -> bool:
    """Says whether it is worth a commit: it is no mere curiosity, and was not thought before, or not as weighty."""
    known = same_thought(entry, earlier)
    return entry.importance >= NOTABLE and (known is None or entry.importance > known.importance)


def _record_look(context: Context, state: ThreadState, result: ThreadResult, *, found_news: bool) -> None:
    """Records that a persona's model has read all that has arrived, and what it came back with."""
    state.position = context.world.journal.head
    state.looked_at = context.now
    state.ungrounded += result.ungrounded
    state.last_findings = [{"summary": entry.summary, "importance": entry.importance} for entry in result.entries]
    state.novelty_pressure = 0 if found_news else min(context.settings.tick.max_novelty, state.novelty_pressure + 1)
    state.suggested_focus = result.focus or None


def _rotate_focus(subconscious: Subconscious) -> None:
    """Gives each persona the other three's suggestions, and never its own. Which comes first changes each tick."""
    for index, persona in enumerate(THINKING_THREADS):
        others = [*THINKING_THREADS[index + 1 :], *THINKING_THREADS[:index]]
        first = subconscious.tick_count % len(others)
        hints = [subconscious.thread(other).suggested_focus for other in others[first:] + others[:first]]
        subconscious.thread(persona).focus_hint = "; ".join(dict.fromkeys(filter(None, hints))) or None


def _ask_due_threads(context: Context, subconscious: Subconscious, *, urgent: bool) -> list[ThreadResult]:
    """Asks the models of all personas that are due, at the same time. `urgent` hurries only the Watcher.

    One whose call fails has no result and keeps its position, so its evidence waits for the next run.
    Evidence that the provider keeps refusing is passed over, or one post would stop the persona for good.
    """
    prompts = _evidence_for_due_threads(context, subconscious, urgent=urgent)
    if not prompts:
        return []
    _add_recalled_passages(context, prompts)
    _add_faded_thoughts(context, subconscious, prompts)
    if prompt := prompts.get("dreamer"):
        shown = " ".join(prompt.texts.values())
        prompt.lines += known_idea_lines(SEEDS.view(context.store), DECISIONS.view(context.store), shown)
    calls: dict[str, Future[ThreadReply[Any] | None]] = {}
    progress = {persona: Progress() for persona in prompts}
    with ThreadPoolExecutor(len(prompts)) as pool:
        for persona, prompt in prompts.items():
            placeholders = _placeholders(subconscious, persona, context.feedback())
            ask = context.agent.ask
            calls[persona] = pool.submit(
                ask, persona, prompt.lines, reply_type(persona), placeholders, progress[persona]
            )
    results = []
    held = [entry.summary for entry in subconscious.entries()]
    for persona, call in calls.items():
        prompt = prompts[persona]
        if reply := call.result():
            check = partial(check_reply, persona, prompt, progress[persona].steps, reply, context.settings.zone, held)
            result = context.alone(f"use the reply of {persona}", check)
            results.append(result or _passed_over(persona, prompt, "Its reply could not be used"))
        elif (refusal := context.agent.refusal_of_text(persona)) and context.agent.is_refused_again(persona):
            results.append(_passed_over(persona, prompt, refusal.message))
    return results


def _passed_over(persona: str, prompt: PromptEvidence, reason: str) -> ThreadResult:
    """Returns a result that moves the persona past its evidence."""
    thought = Thought(f"{reason}, so {persona.title()} leaves this news to the rules")
    return ThreadResult(persona, "", prompt.rechecked_ids, dropped=[thought])


def _evidence_for_due_threads(
    context: Context, subconscious: Subconscious, *, urgent: bool
) -> dict[str, PromptEvidence]:
    """Returns each due persona's evidence. One that none of the new signals concerns is moved past them."""
    world = context.world
    prompts = {}
    for persona in THINKING_THREADS:
        if not is_persona_due(context, subconscious, persona, urgent=urgent and persona == "watcher"):
            continue
        state = subconscious.thread(persona)
        new = _without_forgotten_notes(context, new_signals_for(persona, world, state.position))
        to_recheck = [entry for entry in subconscious.set_aside if entry.overtaken and entry.source == persona]
        if new or to_recheck:
            notes = _without_forgotten_notes(context, world.journal.latest(NOTE))
            prompts[persona] = choose_evidence(persona, world, new, to_recheck, int(state.novelty_pressure), notes)
        else:
            state.position = world.journal.head
    return prompts


def _without_forgotten_notes(context: Context, signals: list[N]) -> list[N]:
    if all(signal.kind != NOTE for signal in signals):
        return signals
    forgotten = MemoryFile(context.store, context.settings.zone, context.now).forgotten_evidence()
    return [signal for signal in signals if signal.id not in forgotten]


def _add_recalled_passages(context: Context, prompts: dict[str, PromptEvidence]) -> None:
    """Adds to each prompt what the bot already knows about its new signals."""
    known = known_passages(context.store, context.settings.zone, context.now)
    for prompt in prompts.values():
        new_texts = [prompt.texts[label] for label in prompt.new_labels]
        related = most_related(known, new_texts, without={evidence.id for evidence in prompt.evidence.values()})
        prompt.lines += map(prompt_line, related[:_MOST_RECALLED_PASSAGES])


def _add_faded_thoughts(context: Context, subconscious: Subconscious, prompts: dict[str, PromptEvidence]) -> None:
    """Adds to each prompt what models have lately said of its evidence, so that they do not say it again."""
    faded = strength_history.faded(context.store, subconscious, context.now)
    for prompt in prompts.values():
        subjects = {evidence.subject for evidence in prompt.evidence.values()}
        said = [entry.summary for entry in faded if not subjects.isdisjoint(entry.anchors)]
        prompt.lines += [f"Said before, so no news: {summary}" for summary in said[-_MOST_FADED_THOUGHTS:]]


def _placeholders(subconscious: Subconscious, persona: str, feedback: FeedbackWeights) -> dict[str, str]:
    """Returns the values that fill the placeholders in the persona's prompt.

    What the rules have found is left out unless it is grave: an issue's own line in the prompt says how it stands.
    """
    state = subconscious.thread(persona)
    past_summaries = _summaries(state.last_findings)[:_MOST_PAST_FINDINGS]
    held = [entry for entry in subconscious.entries() if entry.origin != "rules" or entry.importance >= GRAVE]
    return {
        "SUBCONSCIOUS": _bullets([entry.summary for entry in held]),
        "THREAD_HISTORY": "\n".join([_bullets(past_summaries), *feedback.track_record(persona)]),
        "FOCUS_HINT": one_line(state.focus_hint or "No specific focus"),
        "NOVELTY_PRESSURE": str(int(state.novelty_pressure)),
    }


def _summaries(last_findings: Any) -> list[Any]:
    """Returns the summaries of a persona's last findings. Others write that file too, so any shape is accepted."""
    findings = last_findings if isinstance(last_findings, list) else [last_findings]
    return [finding.get("summary", "") if isinstance(finding, dict) else finding for finding in findings]


def _bullets(values: list[Any]) -> str:
    lines = [f"- {shorten(one_line(str(value)), _LONGEST_BULLET)}" for value in values if value]
    return "\n".join(lines) or "(nothing)"
