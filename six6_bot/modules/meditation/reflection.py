"""Asks the model what to keep of one day, and passes each operation that it proposes on to be checked."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BaseModel, Field

from six6_bot.agent.replies import Listed
from six6_bot.modules import Context
from six6_bot.modules.meditation import operations
from six6_bot.modules.meditation.days import Day
from six6_bot.modules.meditation.operations import Dropped, Operation
from six6_bot.modules.meditation.passages import LONGEST_PASSAGE, DayPassage
from six6_bot.protocol.findings import Thought
from six6_bot.recall.search_index import open_index_for_prompts
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.excerpt import shorten

PERSONA = "meditation"
_MOST_OPERATIONS = 5
_MOST_OPERATIONS_READ = 10
_MOST_MEMORIES_SHOWN = 8
_MOST_PASSAGES_SEARCHED_FOR = 30


# The model's whole reply. A docstring would be sent to the model as part of the schema.
class Reflection(BaseModel):
    operations: Annotated[list[Operation], Listed, Field(json_schema_extra={"maxItems": _MOST_OPERATIONS})]


@dataclass
class ReflectionResult:
    """What came of one day: whether every call was answered, and how many operations had any ground."""

    answered: bool = True
    supported: int = 0
    unsupported: int = 0
    thoughts: list[Thought] = field(default_factory=list)


def reflect(context: Context, memory_file: MemoryFile, day: Day, batches: list[list[DayPassage]]) -> ReflectionResult:
    """Asks the model about each batch, and applies its operations. Only the first batch may use up the budget."""
    result = ReflectionResult()
    for index, batch in enumerate(batches):
        if index > 0 and not context.agent.budget.more_than_half_left:
            break
        # The search reads the saved file, and must find the facts that were just added.
        memory_file.save(context.settings.memory.max_characters)
        by_label = {f"e{number}": passage for number, passage in enumerate(batch, 1)}
        reply = context.agent.ask(PERSONA, _prompt_lines(context, day, by_label), Reflection)
        if reply is None:
            result.answered = False
            break
        for place, operation in enumerate(reply.operations[:_MOST_OPERATIONS_READ]):
            cited = [by_label[label] for label in dict.fromkeys(operation.evidence) if label in by_label]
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
    note_ids = {note.id for note in day.notes}
    with open_index_for_prompts(context.store, context.settings.zone, context.now) as search_index:
        memories = search_index.prompt_lines(
            queries[:_MOST_PASSAGES_SEARCHED_FOR], _MOST_MEMORIES_SHOWN, without=note_ids
        )
    passage_lines = [f"[{label}] {passage.as_prompt_line()}" for label, passage in by_label.items()]
    return [f"The day is {day.date}.", *memories, *passage_lines]
