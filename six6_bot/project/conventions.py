"""What is particular to how one repository's reports are written and labelled."""

from dataclasses import dataclass, field

from six6_bot.text.boilerplate import Boilerplate


@dataclass(eq=False)
class Conventions:
    """All of a repository's threads share one of these."""

    severe_labels: list[str] = field(default_factory=list)
    """The setting `rules.severe_labels`."""
    boilerplate: Boilerplate = field(default_factory=Boilerplate)
