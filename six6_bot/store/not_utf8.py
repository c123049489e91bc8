"""Finds text that was not saved as UTF-8. Its encoding is never guessed, so such text is kept and left unread."""

import re

NOT_UTF8 = "this is not UTF-8. Save the file as UTF-8"
"""The cause and the remedy, as they follow a file's name and line."""

# `decode` turns each byte that is not UTF-8 into one of these surrogates.
UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def undecoded_lines(text: str) -> dict[int, str]:
    """Returns the lines of a decoded file that hold bytes which are not UTF-8, by their numbers."""
    if not UNDECODED_BYTE.search(text):
        return {}
    return {number: line for number, line in enumerate(text.split("\n"), 1) if UNDECODED_BYTE.search(line)}
