"""The catalogue of all issues, and what the bot has concluded from it about each new one."""

from pydantic import Field

from six6_bot.protocol.base import Record, Time, Versioned


class CatalogueEntry(Versioned):
    """One issue, however old, in a few hundred bytes."""

    repo: str
    number: int
    at: Time
    title: str
    words: str = Field(default="", description="How its text begins, without the project's boilerplate.")
    trace: str = Field(default="", description="Its first error lines, and the names in its first stack frames.")
    cue: str = Field(default="", description="What its own words make it, such as `a crash`, and where they stand.")
    labels: list[str] = []
    closed: str = Field(default="", description="How it was closed. Empty while it is open.")
    closed_at: Time | None = None
    duplicate_of: int = 0
    handled_by: str = Field(default="", description="The maintainer who was assigned to it, or who first answered.")


class Precedent(Record):
    """An earlier issue that a conclusion rests on."""

    number: int
    title: str
    at: Time
    is_closed: bool = False


class LearnedSeverity(Record):
    """That a report is like those which the project has labelled severe."""

    label: str
    like: list[int] = Field(default=[], description="The most similar issues with that label.")


class Assessment(Versioned):
    """What the project's history says about one issue. A later line about the same issue replaces an earlier one."""

    subject: str
    at: Time
    originals: list[int] = Field(default=[], description="The issues that it most likely repeats, best first.")
    looks_like: Precedent | None = Field(default=None, description="One of those, if the likeness is beyond doubt.")
    labels: list[str] = Field(default=[], description="The labels that would surely fit, best first.")
    severe: LearnedSeverity | None = None
    false_alarms: list[str] = Field(default=[], description="Kinds of severity that it is not, whatever it says.")


class RepoBoilerplate(Record):
    """The phrases that stand in a repository's reports without their writers having chosen them."""

    from_templates: list[str] = []
    repeated: list[str] = []
    sample_size: int = Field(default=0, description="From how many reports `repeated` was learned.")
    newest: int = Field(default=0, description="The number of the newest of those.")


class Boilerplates(Versioned):
    repos: dict[str, RepoBoilerplate] = {}
