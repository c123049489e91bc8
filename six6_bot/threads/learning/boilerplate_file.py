"""What the bot has learned of each repository's issue forms."""

from pydantic import Field

from six6_bot.protocol.base import Record, Versioned
from six6_bot.store.records import Document


class RepoBoilerplate(Record):
    """The phrases that stand in a repository's reports without their writers having chosen them."""

    from_templates: list[str] = []
    repeated: list[str] = []
    sample_size: int = Field(default=0, description="From how many reports `repeated` was learned.")
    newest: int = Field(default=0, description="The number of the newest of those.")


class Boilerplates(Versioned):
    repos: dict[str, RepoBoilerplate] = {}


BOILERPLATES = Document("data/boilerplate.json", Boilerplates)
