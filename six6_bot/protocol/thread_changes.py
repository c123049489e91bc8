"""What can happen on a thread between a question and the moment at which its answer is carried out."""

from dataclasses import dataclass
from enum import Enum


class Change(Enum):
    """A kind of change. Its value is how a reply tells of it."""

    EDITED = "its title or text was changed"
    AUTHOR_WROTE = "its author wrote on it"
    MAINTAINER_WROTE = "{by} wrote on it"
    BYSTANDER_WROTE = "{by} added to it"
    LABELLED = "{by} labelled it {name}"
    UNLABELLED = "{by} took the label {name} off"
    ASSIGNED = "it was assigned to {name}"
    UNASSIGNED = "{by} unassigned {name}"
    MILESTONED = "{by} gave it a milestone"
    REVIEW_CANCELLED = "{by} took back a request for a review"
    LOCKED = "it was locked"
    CLOSED = "it was closed"
    REOPENED = "it was reopened"


@dataclass(frozen=True)
class ThreadChange:
    """One change to an issue or a pull request."""

    kind: Change
    by: str = ""
    name: str = ""
    """The label, or the person who was assigned or unassigned."""
    is_by_program: bool = False

    def __str__(self) -> str:
        return self.kind.value.format(by=self.by, name=self.name or "somebody")

    def names_one_of(self, names: list[str]) -> bool:
        """Says whether it is about one of these labels or people. GitHub ignores letter case in both."""
        return self.name.lower() in map(str.lower, names)
