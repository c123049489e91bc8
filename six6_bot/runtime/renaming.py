"""Follows the home repository when it is renamed or transferred."""

import re

from six6_bot.protocol.findings import Thought
from six6_bot.store.disk import Store
from six6_bot.store.files import CURSORS, DOCUMENTS, LINES
from six6_bot.store.signal_log import shards


def follow(store: Store, name: str, repo_id: int) -> list[Thought]:
    """Records name their repository, so a new name is written into all of them. Old links redirect, and stay."""
    cursors = CURSORS.load(store)
    old, renamed = cursors.home, cursors.home_id == repo_id and cursors.home != name
    if not repo_id or (cursors.home, cursors.home_id) == (name, repo_id):
        return []
    cursors.home, cursors.home_id = name, repo_id
    CURSORS.save(store, cursors)
    if not renamed:
        return []
    store.prefetch(store.names("data/signals/**"))
    as_a_key = re.compile(rf'(?<=[" ]){re.escape(old)}(?=["#:])')
    for file in (*(d.name for d in DOCUMENTS), *(lines.name for lines in [*LINES, *shards(store)])):
        if store.exists(file):
            store.write(file, as_a_key.sub(name, store.read(file)))
    return [Thought(f"{old} is now called {name}")]
