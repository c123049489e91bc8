"""The form of the editor's reply, and the checks that turn it into edits."""

import re
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from six6_bot.agent.replies import Listed, OneLine, label_key, read_importance
from six6_bot.protocol.findings import Thought
from six6_bot.text.excerpt import shorten
from six6_bot.views.brief_entries import Entry
from six6_bot.views.edits import Edit

_LONGEST_TEXT = 200
_MOST_ENTRIES_READ = 30
_REFERENCE_OR_ADDRESS = re.compile(r"(?<=#)\d+|://\S+")
"""A thread may name another by its address or its bare number, so only the digits must have been shown."""

Sentence = Annotated[OneLine, Field(json_schema_extra={"maxLength": _LONGEST_TEXT})]


# The classes of a reply have no docstrings, which would be sent to the model.
class EditedLine(BaseModel, defer_build=True):
    line: OneLine
    weight: Annotated[int | None, Field(ge=1, le=10), BeforeValidator(read_importance)] = None
    next_step: Sentence = ""
    same_as: OneLine = ""
    false_alarm: Sentence = ""
    false_look_alike: Sentence = ""


class EditorReply(BaseModel, defer_build=True):
    lines: Annotated[list[EditedLine], Listed] = []


@dataclass(frozen=True)
class ShownLine:
    """A line of the brief as the editor was shown it."""

    entry: Entry
    text: str
    subjects: list[str]


def edits_from(reply: EditorReply, shown: dict[str, ShownLine]) -> tuple[dict[str, Edit], list[Thought]]:
    """Returns an edit for each line that was shown, by its key, and a thought for each dispute, merge and drop."""
    edits = {
        line.entry.key: Edit(version=line.entry.candidate.version, subjects=line.subjects) for line in shown.values()
    }
    thoughts: list[Thought] = []
    all_text = " ".join(line.text for line in shown.values())
    for edited in reply.lines[:_MOST_ENTRIES_READ]:
        line = shown.get(_key_of(edited.line))
        if line is None:
            thoughts.append(Thought.dropped("the brief has no such line", shorten(edited.line, _LONGEST_TEXT)))
            continue
        edit = edits[line.entry.key]
        edit.weight = edited.weight
        for name in ("next_step", "false_alarm", "false_look_alike"):
            text = shorten(getattr(edited, name), _LONGEST_TEXT)
            if all(reference in all_text for reference in _REFERENCE_OR_ADDRESS.findall(text)):
                setattr(edit, name, text)
            else:
                thoughts.append(Thought.dropped("it points to something that the model was not shown", text))
        if edited.same_as:
            thoughts.append(_merge(line, shown.get(_key_of(edited.same_as)), edits))
        thoughts += _disputes(line, edit)
    return edits, thoughts


def _key_of(label: str) -> str:
    return label_key(label.strip("[]"))


def _merge(line: ShownLine, leader: ShownLine | None, edits: dict[str, Edit]) -> Thought:
    """Puts a line with another, unless that would make a chain or a circle."""
    finding = line.entry.finding
    key = line.entry.key
    is_a_leader = any(edit.same_as == key for edit in edits.values())
    if leader is None or leader is line or is_a_leader or edits[leader.entry.key].same_as:
        return Thought.dropped("that line cannot take in another", f"merging {finding.summary}", finding.evidence)
    edits[key].same_as = leader.entry.key
    edits[key].subjects = [*line.subjects, *leader.subjects]
    evidence = [*finding.evidence[:1], *leader.entry.finding.evidence[:1]]
    return Thought(f"One matter, so one line: {' and '.join(each.label for each in evidence)}", evidence, "model")


def _disputes(line: ShownLine, edit: Edit) -> list[Thought]:
    finding = line.entry.finding
    texts = []
    if edit.false_alarm:
        texts.append(f"Moved to the fold as a false alarm: {edit.false_alarm}")
    if edit.false_look_alike:
        texts.append(f"Doubted a look-alike: {edit.false_look_alike}")
    return [Thought(text, finding.evidence, "model", finding.id) for text in texts]
