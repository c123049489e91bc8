"""Outside text and addresses, as HTML."""

import re
from dataclasses import dataclass
from datetime import tzinfo
from urllib.parse import quote

from markupsafe import Markup

from six6_bot.protocol.base import time_of
from six6_bot.protocol.findings import Evidence
from six6_bot.text.inert import link_target, one_line

_CODE = re.compile(r"`([^`]+)`")


@dataclass(frozen=True)
class Html:
    zone: tzinfo
    state_page: str

    def href(self, url: str | None) -> str:
        """A web address, or a file of the state. Nothing else becomes a link."""
        if own := re.fullmatch(r"((?:(?:tracker|memory|data)/[\w/-]+|MEMORY)\.(?:md|jsonl))(?:[#:].*)?", url or ""):
            return self.state_page and f"{self.state_page}/{quote(own[1])}"
        return link_target(url or "")

    def link(self, url: str | None, text: str) -> Markup:
        target = self.href(url)
        return Markup('<a href="{}">{}</a>').format(target, self.words(text)) if target else self.words(text)

    def words(self, text: str) -> Markup:
        parts = _CODE.split(" " * text[:1].isspace() + one_line(text) + " " * text[1:][-1:].isspace())
        return Markup().join(
            Markup("<code>{}</code>" if place % 2 else "{}").format(part) for place, part in enumerate(parts)
        )

    def text(self, text: str, evidence: list[Evidence]) -> Markup:
        """Evidence is linked where the text names it, and after the text if it names none."""
        urls = {item.label: item.url for item in reversed(evidence) if item.label}
        labels = "|".join(map(re.escape, sorted(urls, key=len, reverse=True)))
        parts = re.split(rf"(?<![\w/#])({labels})(?!\w)", text) if urls else [text]
        linked = Markup().join(
            self.link(urls[part], part) if n % 2 else self.words(part) for n, part in enumerate(parts)
        )
        return linked if len(parts) > 1 or not urls else Markup("{} ({})").format(linked, self.links(evidence, 3))

    def links(self, evidence: list[Evidence], most: int) -> Markup:
        distinct = list({item.label: item for item in evidence}.values())
        more = f" and {len(distinct) - most} more" * (len(distinct) > most)
        return Markup(", ").join(self.link(item.url, item.label) for item in distinct[:most]) + more

    def day(self, moment: object) -> str:
        at = time_of(moment)
        return f"{(local := at.astimezone(self.zone)).day} {local:%b %Y}" if at else ""
