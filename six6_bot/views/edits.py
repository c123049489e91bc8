"""What a model has made of the lines of the brief."""

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned
from six6_bot.store.records import Document


class Edit(Record):
    """A model's changes to one line. They lapse as soon as the line or one of its threads changes."""

    version: str = Field(description="The version of the line that the model read.")
    subjects: list[str] = Field(default=[], description="The threads that the model read for it.")
    weight: int | None = Field(default=None, ge=1, le=10, description="Ranks the line in place of its importance.")
    next_step: str = ""
    same_as: str = Field(default="", description="The key of the line that this one is shown with.")
    false_alarm: str = Field(default="", description="Why the line belongs in the fold.")
    false_look_alike: str = Field(default="", description="Why its thread is not like the one that the line names.")


class Edits(Versioned):
    """`data/edits.json`."""

    edited_at: Time | None = None
    lines: dict[str, Edit] = Field(default={}, description="By the line's key in `data/front.json`.")


EDITS = Document("data/edits.json", Edits)
