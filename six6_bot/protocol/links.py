"""Writes a sentence with its evidence linked, as suits the place where it will be read."""

import re
from dataclasses import dataclass
from typing import Self

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Origin
from six6_bot.protocol.signals import LOCAL
from six6_bot.text.inert import link_target, markdown, without_backlink

_ORIGINS = {"rules": "rules", "model": "a model", "person": "a person", "agent": "an agent"}


@dataclass(frozen=True)
class Links:
    home: str | None
    """The repository in which the text is posted. A file leaves no trail, and needs none."""

    @classmethod
    def for_issue(cls, home: str) -> Self:
        return cls(None if home == LOCAL else home)

    @classmethod
    def for_file(cls) -> Self:
        return cls(None)

    def link(self, evidence: Evidence, text: str = "") -> str:
        name = text or evidence.label
        url = link_target(evidence.url)
        quiet = url if self.home in (None, evidence.repo) else without_backlink(url)
        if not quiet:
            return markdown(name) + (f" (`{url}`)" if url else "")
        # Inside a link `#12` refers to nothing, so a thread's label can stay as it is typed.
        return f"[{name if re.fullmatch(r'[A-Za-z0-9./-]*#[0-9]+', name) else markdown(name)}]({quiet})"

    def text(self, text: str, evidence: list[Evidence]) -> str:
        """Each evidence's label becomes its link where the text names it."""
        by_label = {item.label: item for item in reversed(evidence) if item.label}
        if not by_label:
            return markdown(text)
        labels = "|".join(map(re.escape, sorted(by_label, key=len, reverse=True)))
        parts = re.split(_named(labels), text)
        return "".join(self.link(by_label[part]) if index % 2 else _spaced(part) for index, part in enumerate(parts))

    def cited(self, text: str, evidence: list[Evidence]) -> str:
        """The same, with links after it if the text names none of its evidence."""
        linked = self.text(text, evidence)
        if not evidence or any(item.label and re.search(_named(re.escape(item.label)), text) for item in evidence):
            return linked
        return f"{linked} ({', '.join(self.link(item) for item in _distinct(evidence)[:3])})"

    def decision(self, decision: Decision) -> str:
        """Where it was decided, to follow its date."""
        url = link_target(decision.url)
        return f", in [#{decision.issue_number}]({url})" if url else ""

    @staticmethod
    def origin(origin: Origin) -> str:
        return _ORIGINS[origin]


def _named(labels: str) -> str:
    return rf"(?<![\w/#])({labels})(?!\w)"


def _spaced(text: str) -> str:
    """Escaping trims, and the spaces around a link are needed. A `!` before one would make it an image."""
    if not text.strip():
        return " " * bool(text)
    inner = markdown(text)
    return " " * text[0].isspace() + inner + " " * (text[-1].isspace() or inner.endswith("!"))


def _distinct(evidence: list[Evidence]) -> list[Evidence]:
    return list({item.label: item for item in evidence}.values())
