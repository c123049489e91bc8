"""Removes repeats from a run's notices, so that a person reads each fault once."""

from collections.abc import Iterable, Sequence

from six6_bot.protocol.errors import Notice


def without_repeats(notices: Iterable[Notice]) -> list[Notice]:
    """Returns one notice for each text, whichever sources gave it."""
    by_text = {str(notice): notice for notice in notices}
    return list(by_text.values())


def distinct_errors(notices: Sequence[Notice]) -> list[str]:
    """Returns the text of each error, unless another error gives it as its cause.

    One missing permission stops a sense and a write alike, and the write's error quotes the sense's.
    """
    errors = dict.fromkeys(str(notice) for notice in notices if notice.level == "error")
    return [error for error in errors if not any(other.endswith(f": {error}") for other in errors)]
