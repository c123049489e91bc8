"""Reads a repository's issue templates, whose phrases say nothing about any one report."""

from datetime import timedelta

from six6_bot.github.forge import Forge
from six6_bot.protocol.errors import Gone, Refused
from six6_bot.reading.reading import Reading
from six6_bot.store.disk import decode
from six6_bot.threads.learning.boilerplate import learn_from_templates

_TEMPLATES = ".github/ISSUE_TEMPLATE"
_MOST_TEMPLATES = 8
_READ_EVERY = timedelta(days=30)


def read_templates(forge: Forge, repo: str, reading: Reading) -> None:
    """Reads them at first, and then monthly, in a run that is not idle."""
    cursor = reading.cursor(repo, "templates")
    is_fresh = cursor.since is not None and reading.now - cursor.since < _READ_EVERY
    if is_fresh or not reading.has_news:
        return
    cursor.since = reading.now
    templates = []
    try:
        reading.count_request()
        for path in forge.files.listing(repo, _TEMPLATES, "file")[:_MOST_TEMPLATES]:
            reading.count_request()
            templates.append(decode(forge.files.read(repo, path), errors="replace"))
    except (Gone, Refused):
        return  # It has none, or the token may not read files. Repetition shows the boilerplate too.
    learn_from_templates(reading.world, repo, templates)
