"""Asks the model what to make of one day, has each operation checked, and lets it mend those that were rejected."""

from dataclasses import dataclass, field

from six6_bot.modules import Context
from six6_bot.modules.meditation import operations, passages, surroundings, synthesis
from six6_bot.modules.meditation.days import Day
from six6_bot.modules.meditation.operations import MOST_OPERATIONS, PERSONA, Dropped, Known, Operation, Reflection
from six6_bot.modules.meditation.surroundings import Night
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.memory import Meditation
from six6_bot.store.memory_file import MemoryFile
from six6_bot.text.wording import key_terms

_APPLY = {
    **dict.fromkeys(("add", "update", "supersede"), operations.keep),
    "retire": operations.retire,
    "merge": synthesis.merge,
    "conclude": synthesis.conclude,
    "contradiction": synthesis.contradiction,
    "progress": synthesis.progress,
    "done": synthesis.done,
}
_LINES_FOR_A_SECOND_TRY = 8
_SECOND_TRY = (
    "These operations of yours were rejected. A text must keep to the words and the numbers of what it cites. Give each"
    " again, mended or as another `op`, or leave it out if the evidence does not bear it out. Give no others."
)


@dataclass
class ReflectionResult:
    """What came of one day."""

    thoughts: list[Thought] = field(default_factory=list)
    has_ground: bool = False
    """Whether any operation rested on what it cites, even if it was not applied."""
    unfounded: int = 0


def reflect(context: Context, memory_file: MemoryFile, state: Meditation, day: Day) -> ReflectionResult:
    """Asks the model about a day, and applies its operations. It is asked once more if any is rejected."""
    result = ReflectionResult()
    today = passages.of_day(context, memory_file, day)
    if not today:
        return result
    night = surroundings.around(context, memory_file, state, day, today)
    heading = f"The day is {day.date}."
    lines = night.lines()
    reply = context.agent.ask(PERSONA, [heading, *lines.values(), *night.brief], Reflection)
    rejected = _apply_all(night, reply.operations, result) if reply else []
    if rejected and (reply := context.agent.ask(PERSONA, [heading, *_second_try(rejected, lines)], Reflection)):
        result.unfounded = 0  # What it has not given again, it has taken back.
        _apply_all(night, reply.operations, result)
    return result


def _apply_all(night: Night, proposed: list[Operation], result: ReflectionResult) -> list[tuple[Operation, str]]:
    """Applies the operations, and returns those that the model might mend, each with why it was rejected."""
    rejected = []
    for operation in proposed[:MOST_OPERATIONS]:
        cited = [night.today[label].evidence for label in operation.evidence if label in night.today]
        try:
            thought = _APPLY[operation.op](night, operation)
            result.has_ground = True
        except Known:  # Its words are left out, since it may be a forgotten fact.
            thought = Thought.dropped("it is known already, or was forgotten", "a fact", cited)
            result.has_ground = True
        except Dropped as reason:
            thought = Thought.dropped(str(reason), operation.text or operation.fact, cited)
            rejected.append((operation, str(reason)))
            if isinstance(reason, operations.Unfounded):
                result.unfounded += 1
            else:
                result.has_ground = True
        if thought not in result.thoughts:
            result.thoughts.append(thought)
    if surplus := proposed[MOST_OPERATIONS:]:
        result.thoughts.append(Thought.dropped(f"a reply has room for {MOST_OPERATIONS}", f"{len(surplus)} more"))
    return rejected


def _second_try(rejected: list[tuple[Operation, str]], lines: dict[str, str]) -> list[str]:
    """Returns the rejections, the lines that they cite, and a few more that are nearest to them."""
    cited = [label for operation, _ in rejected for label in operation.labels if label in lines]
    terms = key_terms(" ".join(operation.text for operation, _ in rejected))
    nearest = sorted(lines, key=lambda label: -len(terms & key_terms(lines[label])))[:_LINES_FOR_A_SECOND_TRY]
    rejections = [f"Rejected, since {why}: {each.model_dump_json(exclude_defaults=True)}" for each, why in rejected]
    return [_SECOND_TRY, *rejections, *(lines[label] for label in dict.fromkeys(cited + nearest))]
