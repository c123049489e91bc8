"""Keeps removed words from coming back out of git's history, when somebody comments under a thought's commit."""

import re

from six6_bot.store import daily_log
from six6_bot.store.disk import Store
from six6_bot.store.files import RECENT_LOGS
from six6_bot.threads.erasure.quotations import ERASED, words_of

_THOUGHT = re.compile(
    r"(?P<job>[a-z-]+): (?P<text>.*)\n\n\[skip ci\]\n\nWhy: (?P<reason>.*)\n(?P<sources>(?:- .*\n)*)"
    r"(?P<credit>.* \((?P<id>[\w-]+)\)\.)\s*"
)
_WORDS_FOR_A_NUMBER = {"issue", "pull", "request", "discussion", "thread"}
"""A commit has these where the log has a `#`."""


def as_it_stands(store: Store, message: str) -> str:
    """Returns a thought's message without its sources' titles, and without its words if the daily log has lost any.

    The log has the same words, and is swept after a removal. Any other commit's message is returned as it is.
    """
    thought = _THOUGHT.fullmatch(message)
    if thought is None:
        return message
    said = set(words_of(f"{thought['text']} {thought['reason']}")) - _WORDS_FOR_A_NUMBER
    if not said <= set(words_of(_logged_about(store, thought["id"]))):
        return f"{thought['job']}: {ERASED}\n\n[skip ci]\n\n{thought['credit']}\n"
    labels = re.sub(r"(?m): .*", "", thought["sources"])
    return message[: thought.start("sources")] + labels + message[thought.end("sources") :]


def _logged_about(store: Store, thought_id: str) -> str:
    """Returns the logs' lines with this id. Older logs are fetched only if the recent ones lack its conclusion."""
    names = daily_log.log_names(store)
    lines = []
    for batch in (names[-RECENT_LOGS:], names[:-RECENT_LOGS]):
        store.prefetch(batch)
        lines += [line for name in batch for line in store.read(name, "replace").splitlines() if thought_id in line]
        if any(" · Why: " in line for line in lines):
            break
    return "\n".join(lines)
