"""The form in which a model proposes an idea. The Dreamer and daydream share it."""

from typing import Annotated

from pydantic import BaseModel, Field

from six6_bot.agent.replies import Listed, OneLine
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.seeds import Idea
from six6_bot.text.excerpt import shorten

LONGEST_TEXT = 300
_LONGEST_TOPIC = 100
_MOST_SYMPTOMS = 4


# A docstring would be sent to the model as part of the schema.
class IdeaFields(BaseModel):
    topic: OneLine = Field(default="", json_schema_extra={"maxLength": _LONGEST_TOPIC})
    symptoms: Annotated[list[OneLine], Listed] = Field(default=[], json_schema_extra={"maxItems": _MOST_SYMPTOMS})
    first_step: OneLine = Field(default="", json_schema_extra={"maxLength": LONGEST_TEXT})

    def as_idea(self, description: str, citations: list[Evidence]) -> Idea:
        """Returns the idea with its texts cut to size."""
        topic = shorten(self.topic, _LONGEST_TOPIC)
        return Idea(
            topic=topic,
            description=shorten(description, LONGEST_TEXT) or topic,
            symptoms=[shorten(symptom, _LONGEST_TOPIC) for symptom in self.symptoms if symptom][:_MOST_SYMPTOMS],
            first_step=shorten(self.first_step, LONGEST_TEXT),
            citations=citations,
        )
