"""Finds the files that were saved in another encoding than UTF-8 or UTF-16, so that each command can name them."""

from six6_bot.protocol.errors import Notice
from six6_bot.store.disk import Store
from six6_bot.store.encoding import NotUnicode
from six6_bot.store.files import EVOLUTION, MEMORY, NOW, seldom_read


def page_names(store: Store) -> list[str]:
    """Returns the Markdown files that people write in."""
    return [MEMORY, NOW, EVOLUTION, *store.names("memory/**/*.[mM][dD]")]


def unreadable_among(store: Store, names: list[str]) -> list[NotUnicode]:
    """Returns the error for each of these files that cannot be read."""
    store.prefetch(names)
    return [store.skipped[name] for name in names if store.read_or_skip(name) is None]


def unreadable_notices(store: Store) -> list[Notice]:
    """Returns a warning for each current file that cannot be read, and for each old one that was skipped."""
    pages = page_names(store)
    current = set(pages) - seldom_read(pages)
    names = sorted({*current, *store.names("memory/*.jsonl"), *store.names("data/*.jsonl"), *store.skipped})
    return [
        Notice(error.file, "warn", f"{error.message}, so it is left unread", error.remedy)
        for error in unreadable_among(store, names)
    ]
