"""Writes a sentence with its evidence linked, as suits the place where it will be read."""

import re
from dataclasses import dataclass
from typing import Self

from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.findings import Evidence, Origin
from six6_bot.protocol.signals import LOCAL
from six6_bot.text.inert import link_target, markdown, without_backlink

_ORIGINS = {"rules": "rules", "model": "a model", "person": "a person", "agent": "an agent"}
_ITEM_REFERENCE = re.compile(r"[A-Za-z0-9./-]*#[0-9]+")
_MOST_LINKS_APPENDED = 3


@dataclass(frozen=True)
class Links:
    """Writes Markdown with links to evidence, either for a file or for a post in one repository."""

    home: str | None
    """The repository whose issues may get a mention, if any. It is None for a file, whose links never leave one."""

    @classmethod
    def for_issue(cls, home: str) -> Self:
        """Returns the writer for an Issue or a comment in the repository `home`."""
        return cls(None if home == LOCAL else home)

    @classmethod
    def without_trail(cls, home: str) -> Self:
        """Returns the writer for a post that lists many issues, and must leave "mentioned this" on none of them."""
        return cls(None if home == LOCAL else "")

    @classmethod
    def for_question(cls, decision: Decision) -> Self:
        return cls.without_trail(decision.repo) if decision.is_checklist else cls.for_issue(decision.repo)

    @classmethod
    def for_file(cls) -> Self:
        """Returns the writer for a file, such as the brief or the daily log."""
        return cls(None)

    def link(self, evidence: Evidence, text: str = "") -> str:
        """Returns a link to the evidence. One into another repository is written so as to leave no mention there."""
        name = text or evidence.label
        url = link_target(evidence.url)
        target = self._target(evidence)
        if not target:
            return f"{markdown(name)} (`{url}`)" if url else markdown(name)
        # Inside a link `#12` refers to nothing, so an item's label can stay as it is typed.
        if not _ITEM_REFERENCE.fullmatch(name):
            name = markdown(name)
        return f"[{name}]({target})"

    def targets(self, evidence: list[Evidence]) -> dict[str, str]:
        """Returns where each piece's label and its address lead. That is "" for a piece that cannot be linked."""
        return {name: self._target(piece) for piece in evidence for name in (piece.label, piece.url) if name}

    def _target(self, evidence: Evidence) -> str:
        url = link_target(evidence.url)
        return url if self.home in (None, evidence.repo) else without_backlink(url)

    def text(self, text: str, evidence: list[Evidence]) -> str:
        """Returns the text escaped, with each label of the evidence turned into its link."""
        by_label = {piece.label: piece for piece in reversed(evidence) if piece.label}
        if not by_label:
            return markdown(text)
        longest_first = sorted(by_label, key=len, reverse=True)
        # The split gives plain text and labels in turn, with plain text first and last.
        parts = re.split(_label_pattern(longest_first), text)
        written = []
        for index, part in enumerate(parts):
            is_label = index % 2 == 1
            written.append(self.link(by_label[part]) if is_label else _escape_keeping_spaces(part))
        return "".join(written)

    def cited(self, text: str, evidence: list[Evidence]) -> str:
        """Returns what `text` does, and adds links in parentheses if the text names none of its evidence."""
        linked = self.text(text, evidence)
        names_evidence = any(re.search(_label_pattern([piece.label]), text) for piece in evidence if piece.label)
        if names_evidence or not evidence:
            return linked
        links = list({piece.label: self.link(piece) for piece in evidence}.values())
        return f"{linked} ({', '.join(links[:_MOST_LINKS_APPENDED])})"

    def question_url(self, decision: Decision) -> str:
        """Returns the address at which to answer a question."""
        if self.home in (None, decision.repo):
            return decision.url
        return without_backlink(decision.url) or decision.url

    def decision(self, decision: Decision) -> str:
        """Returns ", in #12" with a link to where it was decided, or nothing if that has no address."""
        url = link_target(decision.url)
        return f", in [#{decision.issue_number}]({url})" if url else ""

    @staticmethod
    def origin(origin: Origin) -> str:
        """Returns the words for who produced a finding, such as "a model"."""
        return _ORIGINS[origin]


def _label_pattern(labels: list[str]) -> str:
    """Returns a pattern that captures any of the labels, unless it is part of a longer word or reference."""
    alternatives = "|".join(re.escape(label) for label in labels)
    return rf"(?<![\w/#])({alternatives})(?!\w)"


def _escape_keeping_spaces(text: str) -> str:
    """Escapes the text between two links, and keeps a space at either end, which escaping would trim."""
    if not text:
        return ""
    if text.isspace():
        return " "
    escaped = markdown(text)
    # A `!` just before a link would make it an image.
    if text[-1].isspace() or escaped.endswith("!"):
        escaped += " "
    if text[0].isspace():
        escaped = " " + escaped
    return escaped
