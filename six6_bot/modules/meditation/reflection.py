"""Asks the model what to make of one day, has each operation checked, and lets it mend those that were rejected."""

from dataclasses import dataclass, field

from six6_bot.modules import Context
from six6_bot.modules.meditation import operations, passages, surroundings
from six6_bot.modules.meditation.days import Day
from six6_bot.modules.meditation.operations import (
    KNOWN_ALREADY,
    LONGEST_TEXT,
    MOST_OPERATIONS,
    PERSONA,
    Dropped,
    Operation,
    Reflection,
)
from six6_bot.modules.meditation.passages import LONGEST_PASSAGE, DayPassage
from six6_bot.modules.meditation.synthesis import Synthesis
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Meditation
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten
from six6_bot.text.wording import key_terms

_MOST_OPERATIONS_READ = 12
_LINES_FOR_A_SECOND_TRY = 8
_SECOND_TRY = (
    "These operations of yours were rejected. A text must keep to the words and the numbers of what it cites. Give each"
    " again, mended or as another `op`, or leave it out if the evidence does not bear it out. Give no others."
)


@dataclass
class ReflectionResult:
    """What came of one day: whether the model answered, and how many of its operations had any ground."""

    answered: bool = True
    supported: int = 0
    unsupported: int = 0
    thoughts: list[Thought] = field(default_factory=list)


def reflect(context: Context, memory_file: MemoryFile, state: Meditation, day: Day) -> ReflectionResult:
    """Asks the model about a day, and applies its operations. It is asked once more if any is rejected."""
    today = passages.of_day(context, memory_file, day)
    if not today:
        return ReflectionResult()
    shown = surroundings.around(context, memory_file, state, day, today)
    synthesis = Synthesis(context, memory_file, state, day.date, shown)
    heading = f"The day is {day.date}."
    lines = shown.lines()
    reply = context.agent.ask(PERSONA, [heading, *lines.values(), *shown.brief], Reflection)
    if reply is None:
        return ReflectionResult(answered=False)
    result = ReflectionResult()
    rejected = _apply_all(synthesis, reply.operations, result)
    if rejected and (reply := context.agent.ask(PERSONA, [heading, *_second_try(rejected, lines)], Reflection)):
        result.unsupported = 0  # What it has not given again, it has taken back.
        _apply_all(synthesis, reply.operations, result)
    return result


def _apply_all(
    synthesis: Synthesis, proposed: list[Operation], result: ReflectionResult
) -> list[tuple[Operation, str]]:
    """Applies the operations, and returns those that the model might mend, each with why it was rejected."""
    rejected = []
    for place, operation in enumerate(proposed[:_MOST_OPERATIONS_READ]):
        cited = synthesis.shown.cited(operation.evidence, may_be_earlier=operation.op == "retire")
        try:
            if place >= MOST_OPERATIONS:
                raise Dropped(f"a reply has room for {MOST_OPERATIONS}", is_unfounded=True)
            result.thoughts.append(_apply(synthesis, operation, cited))
            result.supported += 1
        except Dropped as dropped:
            _note_drop(result, dropped, operation, cited)
            if dropped.reason != KNOWN_ALREADY and place < MOST_OPERATIONS:
                rejected.append((operation, dropped.reason))
    return rejected


def _apply(synthesis: Synthesis, operation: Operation, cited: list[DayPassage]) -> Thought:
    context = synthesis.context
    memory_file = synthesis.memory_file
    if operation.op == "retire":
        return operations.retire(context, memory_file, synthesis.day, operation, cited, synthesis.shown.dates)
    if operation.op in operations.ON_ONE_FACT:
        return operations.keep(context, memory_file, synthesis.day, operation, cited)
    thought: Thought = getattr(synthesis, operation.op)(operation)
    return thought


def _note_drop(result: ReflectionResult, dropped: Dropped, operation: Operation, cited: list[DayPassage]) -> None:
    """Logs why an operation was dropped. The words of a known fact are left out, since it may be a forgotten one."""
    words = "a fact" if dropped.reason == KNOWN_ALREADY else shorten(operation.text or operation.fact, LONGEST_TEXT)
    thought = Thought.dropped(dropped.reason, words, [passage.evidence for passage in cited])
    if thought not in result.thoughts:
        result.thoughts.append(thought)
    if dropped.is_unfounded:
        result.unsupported += 1
    else:
        result.supported += 1


def _second_try(rejected: list[tuple[Operation, str]], lines: dict[str, str]) -> list[str]:
    """Returns the rejections, the lines that they cite, and a few more that are nearest to them."""
    cited = [label for operation, _ in rejected for label in operation.labels if label in lines]
    terms = key_terms(" ".join(operation.text for operation, _ in rejected))
    nearest = sorted(lines, key=lambda label: -len(terms & key_terms(lines[label])))[:_LINES_FOR_A_SECOND_TRY]
    rejections = [
        f"Rejected, since {reason}: {shorten(operation.model_dump_json(exclude_defaults=True), LONGEST_PASSAGE)}"
        for operation, reason in rejected
    ]
    return [_SECOND_TRY, *rejections, *(lines[label] for label in dict.fromkeys(cited + nearest))]
