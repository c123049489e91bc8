"""Words what every request tells a model first: the date, the project, what it is for, and what is in progress."""

import re
from contextlib import suppress

from six6_bot.agent.tools.project import forge_for
from six6_bot.agent.tools.tool import ToolContext
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Checkout
from six6_bot.store import now_page
from six6_bot.store.disk import decode
from six6_bot.text.excerpt import excerpt, shorten
from six6_bot.text.inert import one_line, plain

_LONGEST_AIMS = 400
_START_OF_README = 8000
_README_NAME = re.compile(r"(?i)readme(?:\.(?:md|markdown|rst|txt))?")
_TAG_OR_RULE = re.compile(r"<[^<>]{0,500}>|[=~-]{4,}")


def introduction(context: ToolContext) -> str:
    """Returns the date and the project's aims, and below them what `NOW.md` says is in progress."""
    text = _date_and_aims(context)
    if in_progress := now_page.for_prompts(context.state, context.now):
        text += f'\nIn progress, by NOW.md, which is background and no evidence: "{in_progress}"'
    return text


def _date_and_aims(context: ToolContext) -> str:
    """Returns a short paragraph, such as "Today is Monday 2026-03-02. The project is owner/teapot. Its aims: ..."."""
    today = context.now.astimezone(context.settings.zone)
    text = f"Today is {today:%A %Y-%m-%d}. The project is {context.world.project}."
    if context.settings.about:
        return f"{text} Its aims: {one_line(context.settings.about)}"
    description = shorten(one_line(" ".join(_own_description(context))), _LONGEST_AIMS)
    return f'{text} It describes itself so: "{description}"' if description else text


def _own_description(context: ToolContext) -> list[str]:
    """Returns the project's description and the start of its README, as far as they can be read."""
    project = context.world.project
    backends = context.backends
    # A fork's checkout is not the project that it watches.
    is_watched = project in backends.repos and not backends.page.lower().endswith(f"/{project.lower()}")
    parts = []
    with suppress(Six6Error):
        forge = forge_for(context, project)
        parts.append(forge.repository(project).description)
        if is_watched:
            parts.append(_first_words(forge.readme(project)))
    if backends.checkout and not is_watched:
        with suppress(Six6Error, OSError):
            parts.append(_first_words(_readme_of(backends.checkout)))
    return parts


def _readme_of(checkout: Checkout) -> str:
    """Returns the README of the checkout. A link is passed over, since it could lead to any file of the machine."""
    for name in filter(_README_NAME.fullmatch, checkout.tracked()):
        path = checkout.folder / name
        if not path.is_symlink():
            return decode(path.read_bytes(), errors="replace")
    return ""


def _first_words(readme: str) -> str:
    """Returns a README's first prose, without its headings, badges and tags."""
    prose = excerpt(readme[:_START_OF_README], _START_OF_README)
    return plain(_TAG_OR_RULE.sub(" ", prose))
