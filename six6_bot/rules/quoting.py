"""Looks up the words that a finding cites, at the time when they are shown.

A finding does not store them, so what its writer has edited or deleted since is never shown.
"""

import re
from typing import NamedTuple

from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.text.excerpt import shorten
from six6_bot.threads.event import POSTS
from six6_bot.threads.world import World

LONGEST_QUOTE = 140
# A link, whose address may have been cut off, with any emphasis around it; and bold text.
_LINK_OR_BOLD = re.compile(r"\*?\[([^\[\]]{1,200})\]\(https?:[^\s)]{0,500}\)?\*?|(?<!\S)\*\*([^*]{1,200})\*\*")
_HORIZONTAL_LINE = re.compile(r"(?<!\S)(?:_{3,80}|-{3,80})(?!\S)")


class Quotation(NamedTuple):
    """Words from outside that a finding rests on."""

    caption: str
    text: str
    subject: str = ""
    """The thread that it is from, where a question lists several."""


def without_markup(excerpt: str) -> str:
    """Returns an excerpt much as GitHub shows it: a link or bold text as its words alone, and no horizontal line."""
    return " ".join(_HORIZONTAL_LINE.sub("", _LINK_OR_BOLD.sub(r"\1\2", excerpt)).split())


def with_present_words(finding: Finding, world: World) -> Finding:
    """Returns the finding to show, in which each cited post that has no note has its first words."""
    return finding.model_copy(update={"evidence": [_with_words(evidence, world) for evidence in finding.evidence]})


def _with_words(evidence: Evidence, world: World) -> Evidence:
    post = world.find(evidence.id) if evidence.number and not evidence.note else None
    if post is None or post.kind not in POSTS:
        return evidence
    return evidence.model_copy(update={"note": shorten(post.excerpt, LONGEST_QUOTE) or post.kind})
