"""Asks the model what to keep of one day, and passes each operation that it proposes on to be checked."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BaseModel, Field

from six6_bot.agent.replies import Listed
from six6_bot.modules import Context
from six6_bot.modules.meditation import operations
from six6_bot.modules.meditation.days import Day
from six6_bot.modules.meditation.operations import Dropped, Operation
from six6_bot.modules.meditation.passages import LONGEST_PASSAGE, DayPassage, of_day
from six6_bot.protocol.findings import Thought
from six6_bot.recall.known import known_passages, most_related, prompt_line
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten

PERSONA = "meditation"
_MOST_OPERATIONS = 5
_MOST_OPERATIONS_READ = 10
_MOST_MEMORIES_SHOWN = 8


# The model's whole reply. A docstring would be sent to the model as part of the schema.
class Reflection(BaseModel, defer_build=True):
    operations: Annotated[list[Operation], Listed, Field(json_schema_extra={"maxItems": _MOST_OPERATIONS})]


@dataclass
class ReflectionResult:
    """What came of one day: whether the model answered, and how many operations had any ground."""

    answered: bool = True
    supported: int = 0
    unsupported: int = 0
    thoughts: list[Thought] = field(default_factory=list)


def reflect(context: Context, memory_file: MemoryFile, day: Day) -> ReflectionResult:
    """Asks the model about a day, and applies its operations."""
    by_label = {f"e{number}": passage for number, passage in enumerate(of_day(context, memory_file, day), 1)}
    if not by_label:
        return ReflectionResult()
    memory_file.save(context.settings.memory.max_characters)  # The prompt is made from the saved page.
    reply = context.agent.ask(PERSONA, _prompt_lines(context, day, by_label), Reflection)
    if reply is None:
        return ReflectionResult(answered=False)
    result = ReflectionResult()
    for place, operation in enumerate(reply.operations[:_MOST_OPERATIONS_READ]):
        cited = [by_label[label] for label in operation.evidence if label in by_label]
        try:
            if place >= _MOST_OPERATIONS:
                raise Dropped(f"a reply has room for {_MOST_OPERATIONS}", is_unfounded=True)
            result.thoughts.append(operations.apply(memory_file, day.date, operation, cited))
            result.supported += 1
        except Dropped as dropped:
            _note_drop(result, dropped, operation, cited)
    return result


def _note_drop(result: ReflectionResult, dropped: Dropped, operation: Operation, cited: list[DayPassage]) -> None:
    """Logs why an operation was dropped. The words of a known fact are left out, since it may be a forgotten one."""
    is_known = dropped.reason == operations.KNOWN_ALREADY
    words = "a fact" if is_known else shorten(operation.text or operation.fact, LONGEST_PASSAGE)
    result.thoughts.append(Thought.dropped(dropped.reason, words, [passage.evidence for passage in cited]))
    if dropped.is_unfounded:
        result.unsupported += 1
    else:
        result.supported += 1


def _prompt_lines(context: Context, day: Day, by_label: dict[str, DayPassage]) -> list[str]:
    """Returns the date, what the memory already holds on these subjects, and the labelled passages."""
    queries = [passage.text[:LONGEST_PASSAGE] for passage in by_label.values()]
    known = known_passages(context.store, context.settings.zone, context.now)
    related = most_related(known, queries, without={note.id for note in day.notes})
    memories = map(prompt_line, related[:_MOST_MEMORIES_SHOWN])
    passage_lines = [f"[{label}] {passage.as_prompt_line()}" for label, passage in by_label.items()]
    return [f"The day is {day.date}.", *memories, *passage_lines]
