"""Keeps `NOW.md`, the short page on what matters now."""

import re

from six6_bot.modules import Context
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.links import Links
from six6_bot.store.files import NOW
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief

_BEGIN, _END = "<!-- six6 rewrites the lines from here -->", "<!-- to here -->"
_OURS = re.compile(f"{_BEGIN}.*?{_END}", re.DOTALL)


def keep_current(context: Context) -> list[Thought]:
    """It follows from the other modules' thoughts, and adds none. What a person wrote in the file is kept."""
    if context.jobs_with_thoughts:
        brief = compose_brief(context.store, context.settings, context.now)
        block = f"{_BEGIN}\n{render('now', brief=brief, links=Links.for_file())}{_END}"
        text = context.store.read(NOW) or "# Now\n"
        if not _OURS.search(text):
            text = f"{text.rstrip()}\n\n{_BEGIN}{_END}\n"
        context.store.write(NOW, _OURS.sub(lambda _: block, text, count=1))
    return []
