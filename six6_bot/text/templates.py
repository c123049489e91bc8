"""Renders the texts in `six6_bot/templates`."""

import re
from functools import cache

from jinja2 import PackageLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from six6_bot.text import approved, inert, phrases


@cache
def _environment() -> SandboxedEnvironment:
    """Returns the one Jinja environment, with our filters. It escapes by itself only in HTML templates."""
    environment = SandboxedEnvironment(
        loader=PackageLoader("six6_bot"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,
        autoescape=lambda name: ".html." in (name or ""),
    )
    environment.filters.update(
        md=inert.markdown,
        with_addresses=approved.with_addresses,
        code_block=inert.code_block,
        line=inert.one_line,
        printable=inert.printable,
        target=inert.link_target,
        day=phrases.day,
        counted=phrases.count,
        counted_in_words=phrases.count_in_words,
        listing=phrases.listing,
        sentence=phrases.sentence,
        span_rounded_up=phrases.span_rounded_up,
    )
    return environment


def render(template: str, /, **values: object) -> str:
    """Renders a template, named without `.jinja`, with no two blank lines in a row and one final newline."""
    text = _environment().get_template(template + ".jinja").render(values)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
