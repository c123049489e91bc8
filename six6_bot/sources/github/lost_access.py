"""Notes that a watched repository can no longer be read, and tells that from a passing fault."""

from datetime import timedelta

from six6_bot.protocol.signals import ACCESS, LOST
from six6_bot.reading.reading import Reading

_GRACE = timedelta(days=1)


def note_refused(reading: Reading, repo: str) -> None:
    """Notes that GitHub refused to show the repository. Another refusal a day later means that it is lost."""
    if repo not in reading.cursors.started:
        return
    cursor = reading.cursor(repo, ACCESS)
    if cursor.since is None:
        cursor.since = reading.now
        reading.access_news.append(f"Could not read {repo}")
    elif LOST not in cursor.seen and reading.now - cursor.since >= _GRACE:
        cursor.seen[LOST] = ""
        reading.access_news.append(f"{repo} can no longer be read, so its findings leave the brief")


def note_readable(reading: Reading, repo: str) -> None:
    """Forgets the earlier refusals, so that the repository's findings come back."""
    if reading.cursors.sources.pop(f"{repo}:{ACCESS}", None):
        reading.access_news.append(f"{repo} can be read again")
