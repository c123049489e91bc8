"""Follows a repository when it is renamed or transferred.

Records hold the repository's name, so this must run before anything is read, or every thread would look new.
A watched repository keeps its old name until the settings give the new one.
"""

import re
from contextlib import suppress

from six6_bot.modules import Context
from six6_bot.protocol.errors import ForgeError
from six6_bot.protocol.findings import Thought
from six6_bot.store.disk import Store
from six6_bot.store.encoding import as_utf8
from six6_bot.store.files import CURSORS, SUBCONSCIOUS, THREADS_FOLDER


def follow(context: Context) -> list[Thought]:
    """Gives the records of each renamed repository its new name."""
    return _follow_home(context) + _follow_watched(context)


def _follow_home(context: Context) -> list[Thought]:
    """Records the home repository's name and id. A known id with a new name is a rename, which all records get."""
    store = context.store
    name = context.access.home
    repo_id = context.access.home_id
    cursors = CURSORS.load(store)
    old_name = cursors.home
    is_same_repository = cursors.home_id == repo_id
    if not repo_id or (is_same_repository and old_name == name):
        return []
    cursors.home = name
    cursors.home_id = repo_id
    CURSORS.save(store, cursors)
    if not is_same_repository:
        return []
    return [_rename_in_records(store, old_name, name)]


def _follow_watched(context: Context) -> list[Thought]:
    """When a name is new in the settings, asks where each name that has left them leads. GitHub redirects those."""
    known = CURSORS.view(context.store).started.keys()
    new_names = {name.lower(): name for name in context.access.watched if name not in known}
    connect = context.agent.backends.forge
    if not new_names or connect is None:
        return []
    thoughts = []
    for old_name in sorted(known - context.access.watched):
        with suppress(ForgeError):
            if name := new_names.pop(connect().repository(old_name).full_name.lower(), ""):
                thoughts.append(_rename_in_records(context.store, old_name, name))
    return thoughts


def _rename_in_records(store: Store, old_name: str, new_name: str) -> Thought:
    """Replaces the name where it is a value or part of an id. Links stay as they are, since GitHub redirects them.

    It edits the text of the JSON files, so it need not know each record. Markdown is for people, and is left alone.
    """
    name_outside_links = re.compile(rf'(?<=[" ]){re.escape(old_name)}(?=["#:])'.encode())
    files = store.names(SUBCONSCIOUS.name) + store.names("data/**/*.json*")
    store.prefetch(files)
    for file in files:
        new_file = file.replace(f"{THREADS_FOLDER}{old_name}/", f"{THREADS_FOLDER}{new_name}/")
        store.write(new_file, name_outside_links.sub(new_name.encode(), as_utf8(store.read_bytes(file) or b"")))
        if new_file != file:
            store.delete(file)
    return Thought(f"{old_name} is now called {new_name}")
