"""The `ThreadApi` port on GitHub's REST API. The port says what each method does."""

from datetime import datetime
from typing import Any
from urllib.parse import quote

from six6_bot.adapters.github_client import OLDEST_FIRST, GitHubClient, read_payload, utc
from six6_bot.protocol.errors import Gone
from six6_bot.protocol.forge import Issue, Page
from six6_bot.protocol.threads import Check, CheckSource, PullState, TimelineEntry, TimelinePart

_PATH_AND_EVENT: dict[TimelinePart, tuple[str, str]] = {
    "timeline": ("issues/{}/timeline", ""),
    "events": ("issues/{}/events", ""),
    "comments": ("issues/{}/comments", "commented"),
    "reviews": ("pulls/{}/reviews", "reviewed"),
    "commits": ("pulls/{}/commits", "committed"),
    "review_comments": ("pulls/{}/comments", "review_comment"),
}
"""Where each part is, and what its entries are if they do not say so themselves."""


class GitHubThreads:
    def __init__(self, client: GitHubClient) -> None:
        self._client = client

    def open_threads(self, repo: str, since: datetime, page: str = "") -> Page[Issue]:
        return self._client.page(Issue, f"/repos/{repo}/issues", page, state="open", since=utc(since), **OLDEST_FIRST)

    def entries(self, repo: str, number: int, part: TimelinePart, page: str = "") -> Page[TimelineEntry]:
        path, event = _PATH_AND_EVENT[part]
        response = self._client.raw_page(f"/repos/{repo}/{path.format(number)}", page)
        if not isinstance(response.data, list):
            raise Gone(f"{repo} has no listing {path.format(number)}")
        records = [_as_timeline_has_it(record, event) for record in response.data if record]
        return Page([read_payload(TimelineEntry, record) for record in records], response.next_page)

    def pull(self, repo: str, number: int) -> PullState:
        pull = self._client.request("GET", f"/repos/{repo}/pulls/{number}").data or {}
        fields = {name: pull.get(name) for name in ("body", "draft", "mergeable")}
        fields["head"] = (pull.get("head") or {}).get("sha")
        fields["base"] = (pull.get("base") or {}).get("ref")
        return read_payload(PullState, fields)

    def checks(self, repo: str, commit: str, source: CheckSource) -> list[Check]:
        path = f"/repos/{repo}/commits/{quote(commit, safe='')}"
        if source == "statuses":
            statuses = (self._client.raw_page(f"{path}/status", "").data or {}).get("statuses") or []
            return [read_check(status.get("context"), status.get("state")) for status in statuses]
        runs = (self._client.raw_page(f"{path}/check-runs", "").data or {}).get("check_runs") or []
        return [
            read_check(run.get("name"), run.get("conclusion") or run.get("status"), run.get("started_at"))
            for run in runs
        ]


def read_check(name: str | None, result: str | None, started_at: str | None = None) -> Check:
    """Returns a check from the values of either API, which differ in letter case."""
    return read_payload(Check, {"name": name, "result": (result or "").lower(), "started_at": started_at})


def _as_timeline_has_it(record: dict[str, Any], event: str) -> dict[str, Any]:
    if event == "committed":
        return {"event": event, "committer": (record.get("commit") or {}).get("committer")}
    return record | {"event": event} if event else record
