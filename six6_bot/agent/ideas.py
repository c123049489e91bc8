"""The form in which a model proposes an idea, and the ideas that it is told of. The Dreamer and daydream share both."""

import re
from typing import Annotated

from pydantic import BaseModel, Field

from six6_bot.agent.replies import Listed, OneLine
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.seeds import Idea, Seed
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

LONGEST_TEXT = 300
_LONGEST_TOPIC = 100
_SHORTEST_CUT_TOPIC = 40
_MOST_SYMPTOMS = 4
_MOST_KNOWN_IDEAS = 6
_LONGEST_KNOWN_IDEA = 160


# A docstring would be sent to the model as part of the schema.
class IdeaFields(BaseModel, defer_build=True):
    topic: OneLine = Field(default="", json_schema_extra={"maxLength": _LONGEST_TOPIC})
    symptoms: Annotated[list[OneLine], Listed] = Field(default=[], json_schema_extra={"maxItems": _MOST_SYMPTOMS})
    first_step: OneLine = Field(default="", json_schema_extra={"maxLength": LONGEST_TEXT})

    def as_idea(self, description: str, citations: list[Evidence]) -> Idea:
        """Returns the idea with its texts cut to size. Its topic and its description stand in for each other."""
        topic = _as_topic(self.topic or description)
        return Idea(
            topic=topic,
            description=shorten(description, LONGEST_TEXT) or topic,
            symptoms=[shorten(symptom, _LONGEST_TOPIC) for symptom in self.symptoms if symptom][:_MOST_SYMPTOMS],
            first_step=shorten(self.first_step, LONGEST_TEXT),
            citations=citations,
        )


def _as_topic(text: str) -> str:
    """Returns the text, or as many of its clauses as fit. Only a text with no clause to end on is cut off."""
    clauses = re.match(rf"(.{{{_SHORTEST_CUT_TOPIC},{_LONGEST_TOPIC}}})[,;:.] ", text)
    return clauses[1] if clauses and len(text) > _LONGEST_TOPIC else shorten(text, _LONGEST_TOPIC)


def known_idea_lines(seeds: list[Seed], decisions: list[Decision], shown_text: str) -> list[str]:
    """Returns a line for each of the refused or existing ideas that are nearest to what the model is shown."""
    refused = [decision.finding.summary for decision in decisions if decision.status == "rejected"]
    growing = [seed.topic for seed in seeds if seed.status != "composted"]
    known = [("Refused", idea) for idea in refused] + [("Already an idea", idea) for idea in growing]
    shown_terms = key_terms(shown_text)
    known.sort(key=lambda pair: len(key_terms(pair[1]) & shown_terms), reverse=True)
    lines = [f"{state}, so do not propose it: {one_line(idea)}" for state, idea in known[:_MOST_KNOWN_IDEAS]]
    return [shorten(line, _LONGEST_KNOWN_IDEA) for line in lines]
