"""The states that releases stored. Each is a folder here, and is never recorded again."""

from pathlib import Path

from six6_bot.store.disk import CACHE

FORMAT_1 = Path(__file__).with_name("format-1")
"""The state of a local bot."""
FORMAT_2 = Path(__file__).with_name("format-2")
"""The state of a live bot. `github-2.json` has what GitHub held then."""


def files_in(folder):
    """Returns the content of every file outside the cache, by its name in the state."""
    paths = [path for path in folder.rglob("*") if path.is_file() and CACHE not in path.relative_to(folder).parts]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def snapshot(mind):
    """Returns the files of a local mind."""
    return files_in(mind.base)
