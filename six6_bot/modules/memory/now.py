"""Keeps `NOW.md`, the short page on what matters now."""

import re

from six6_bot.modules import Context
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.links import Links
from six6_bot.store.files import NOW
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief

_BEGIN_MARKER = "<!-- six6 rewrites the lines from here -->"
_END_MARKER = "<!-- to here -->"
_GENERATED_BLOCK = re.compile(f"{_BEGIN_MARKER}(?:(?!{_BEGIN_MARKER}).)*?{_END_MARKER}", re.DOTALL)


def update_now_page(context: Context) -> list[Thought]:
    """Rewrites the bot's block in `NOW.md`, and keeps what a person wrote around it.

    The page only reflects the other modules' thoughts, so this adds none.
    """
    brief = compose_brief(context.store, context.settings, context.now)
    summary = render("now", brief=brief, links=Links.for_file())
    block = f"{_BEGIN_MARKER}\n{summary}{_END_MARKER}"

    if context.store.read_or_skip(NOW) is None:
        return []
    page = context.store.read(NOW) or "# Now\n"
    if not _GENERATED_BLOCK.search(page):
        page = f"{page.rstrip()}\n\n{_BEGIN_MARKER}{_END_MARKER}\n"
    # The replacement is a function, so that backslashes in the block are not read as escapes.
    page = _GENERATED_BLOCK.sub(lambda _: block, page, count=1)
    context.store.write(NOW, page)
    return []
