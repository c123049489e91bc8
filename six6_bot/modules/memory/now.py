"""Keeps `NOW.md`, the short page on what is in progress and what matters now."""

from six6_bot.modules import Context
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.links import Links
from six6_bot.store import now_page
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief


def update_now_page(context: Context) -> list[Thought]:
    """Rewrites the bot's block in `NOW.md`. The page only reflects the other modules' thoughts, so this adds none."""
    brief = compose_brief(context.store, context.settings, context.now)
    in_progress = now_page.in_progress(context.store, context.now)
    now_page.write_block(context.store, render("now", brief=brief, in_progress=in_progress, links=Links.for_file()))
    return []
