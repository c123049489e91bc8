"""Downloads the log of a job, for the sense of red CI and for the model's tool."""

from six6_bot.github.ci import GitHubCi
from six6_bot.protocol.addresses import may_follow
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Deadline, Web

_LARGEST_LOG_BYTES = 200_000_000
_KEPT_END_BYTES = 1_000_000
_DOWNLOAD_SECONDS = 30


def download_log(github: GitHubCi, web: Web, repo: str, job: int, deadline: Deadline) -> str:
    """Returns the end of a job's log. GitHub usually names the storage that holds it, which gets no token."""
    text, url = github.job_log(repo, job)
    if url:
        seconds = min(_DOWNLOAD_SECONDS, deadline.left)
        download = web.get(url, lambda hop: may_follow(hop, url), _LARGEST_LOG_BYTES, seconds, tail=_KEPT_END_BYTES)
        if not download.whole:
            raise Six6Error("The log is too long to be read to its end")
        return end_of_log(download.body)
    return end_of_log(text.encode(errors="replace"))


def end_of_log(log: bytes) -> str:
    """Returns as much of a log's end as the bot reads."""
    if len(log) >= _KEPT_END_BYTES:
        _, _, log = log[-_KEPT_END_BYTES:].partition(b"\n")  # The first line may start in the middle of a secret.
    return log.decode(errors="replace")
