"""Turns untrusted text and addresses into safe HTML, for the dashboard's template."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cache
from urllib.parse import quote

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from six6_bot.protocol.base import time_of
from six6_bot.protocol.findings import Evidence
from six6_bot.text.inert import link_target, one_line, plain, printable

_INLINE_CODE = re.compile(r"`([^`]+)`")
_STATE_FILE = re.compile(r"(?P<path>(?:(?:tracker|memory|data)/[\w/-]+|MEMORY)\.(?:md|jsonl))(?:[#:].*)?")
"""Matches a file of the state, which may be followed by an anchor or a line number."""
_MOST_LINKS_AFTER_TEXT = 3


@dataclass(frozen=True)
class HtmlFormatter:
    """Formats text, links and dates. `state_page` is the address of the state's files, and may be empty."""

    zone: tzinfo
    state_page: str

    def href(self, url: str | None) -> str:
        """Returns the link target for a web address or a file of the state, and an empty string for all else."""
        state_file = _STATE_FILE.fullmatch(url or "")
        if state_file is None:
            return link_target(url or "")
        if not self.state_page:
            return ""
        return f"{self.state_page}/{quote(state_file['path'])}"

    def link(self, url: str | None, text: str) -> Markup:
        """Returns the text as a link, or only the text if the address cannot be linked."""
        target = self.href(url)
        if not target:
            return self.text(text)
        return Markup('<a href="{}">{}</a>').format(target, self.text(text))

    def text(self, text: str) -> Markup:
        """Returns the text escaped and on one line, with what is in backticks as code."""
        parts = []
        # Splitting on a pattern with one group puts the matches at the odd indexes.
        for index, part in enumerate(_INLINE_CODE.split(_one_line_keeping_outer_spaces(text))):
            if index % 2 == 1:
                parts.append(Markup("<code>{}</code>").format(part))
            else:
                parts.append(escape(part))
        return Markup().join(parts)

    def linked(self, text: str, evidence: list[Evidence]) -> Markup:
        """Returns the text with a link wherever it names a piece of the evidence."""
        urls = {citation.label: citation.url for citation in reversed(evidence)}
        parts = []
        for index, piece in enumerate(_split_at_labels(text, evidence)):
            is_label = index % 2 == 1
            parts.append(self.link(urls[piece], piece) if is_label else self.text(piece))
        return Markup().join(parts)

    def cited(self, text: str, evidence: list[Evidence]) -> Markup:
        """Returns the text with its evidence linked: where the text names it, or at the end if it names none."""
        linkable = [citation for citation in evidence if citation.label and self.href(citation.url)]
        if linkable and len(_split_at_labels(text, evidence)) == 1:
            return Markup("{} ({})").format(self.text(text), self._first_links(linkable))
        return self.linked(text, evidence)

    def _first_links(self, evidence: list[Evidence]) -> Markup:
        by_label = {citation.label: citation for citation in evidence}
        first = list(by_label.values())[:_MOST_LINKS_AFTER_TEXT]
        return Markup(", ").join(self.link(citation.url, citation.label) for citation in first)

    def markdown(self, text: str) -> Markup:
        """Renders Markdown that the bot has written. HTML and images in it stay text, and only web links are live."""
        return Markup(_markdown_renderer().render(printable(text)).replace("\u200b", ""))

    def without_markdown(self, markdown: str) -> str:
        """Returns Markdown that the bot would post as plain text with its lines. The template escapes it."""
        return printable(plain(markdown))

    def time(self, moment: datetime) -> str:
        """Returns a time as a local date and time, such as "3 May 2024, 09:30 UTC"."""
        return f"{self.day(moment)}, {moment.astimezone(self.zone):%H:%M %Z}"

    def day(self, value: object) -> str:
        """Returns a time as a local date such as "3 May 2024", or an empty string if the value is no time."""
        moment = time_of(value)
        if moment is None:
            return ""
        local = moment.astimezone(self.zone)
        return f"{local.day} {local:%b %Y}"


class _Renderer(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(link_target(url))


@cache
def _markdown_renderer() -> MarkdownIt:
    return _Renderer("commonmark", {"html": False}).enable("table").disable(["image", "autolink", "reference"])


def _split_at_labels(text: str, evidence: list[Evidence]) -> list[str]:
    """Returns the text in pieces, with each label of the evidence that it names at an odd index."""
    longest_first = sorted({citation.label for citation in evidence if citation.label}, key=len, reverse=True)
    if not longest_first:
        return [text]
    any_label = "|".join(re.escape(label) for label in longest_first)
    return re.split(rf"(?<![\w/#])({any_label})(?!\w)", text)


def _one_line_keeping_outer_spaces(text: str) -> str:
    """Returns the text on one line. A space at either end stays, since the text may stand next to a link."""
    line = one_line(text)
    if text and text[0].isspace():
        line = f" {line}"
    if len(text) > 1 and text[-1].isspace():
        line = f"{line} "
    return line
