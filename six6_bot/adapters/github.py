"""GitHub's REST API, through PyGithub's requester.

PyGithub's own objects fetch lazily, one request per attribute, so replies are read into our payloads instead.
"""

import logging
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypeVar
from urllib.parse import quote

import requests
from github import Auth, Github, GithubException
from pydantic import ValidationError
from urllib3.util import Retry

from six6_bot.adapters.github_errors import explained
from six6_bot.protocol.base import describe_errors
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, Invalid
from six6_bot.protocol.forge import (
    Alert,
    Comment,
    Event,
    Issue,
    Job,
    Milestone,
    Page,
    Payload,
    Post,
    Reaction,
    Release,
    Repository,
    Run,
    User,
    Workflow,
)
from six6_bot.protocol.outbox import Action, Receipt, marker, marker_in
from six6_bot.protocol.ports import AlertSource, Diff
from six6_bot.protocol.status import STATUS

P = TypeVar("P", bound=Payload)
_MOST_COMMENTS = 500
_OLDEST_FIRST = {"sort": "updated", "direction": "asc"}


class GitHub:
    def __init__(self, api_url: str, token: str, now: datetime, *, timeout: int = 20) -> None:
        # A repeated POST files a duplicate, and a long Retry-After would outlast the job.
        reads_only = Retry(
            total=2,
            backoff_factor=0.3,
            allowed_methods={"GET"},
            status_forcelist={500, 502, 503, 504},
            respect_retry_after_header=False,
            raise_on_status=False,
        )
        self._requester = Github(
            auth=Auth.Token(token) if token else None,
            base_url=api_url.rstrip("/"),
            timeout=timeout,
            retry=reads_only,
            seconds_between_requests=None,
            # GitHub allows 80 creations a minute. A server on this machine is not GitHub.
            seconds_between_writes=None if api_url.startswith("http://") else 1.0,
            api_version="2022-11-28",
        ).requester
        logging.getLogger("github").setLevel(logging.ERROR)
        self._now = now
        self._repositories: dict[str, Repository] = {}
        self._writers: dict[tuple[str, str], bool] = {}

    def repository(self, repo: str) -> Repository:
        if repo not in self._repositories:
            self._repositories[repo] = self._get(Repository, f"/repos/{repo}")
        return self._repositories[repo]

    def issues(self, repo: str, since: datetime, page: str = "") -> Page[Issue]:
        return self._page(Issue, f"/repos/{repo}/issues", page, state="all", since=_utc(since), **_OLDEST_FIRST)

    def comments(self, repo: str, since: datetime, page: str = "") -> Page[Comment]:
        return self._page(Comment, f"/repos/{repo}/issues/comments", page, since=_utc(since), **_OLDEST_FIRST)

    def latest_comments(self, repo: str, page: str = "") -> Page[Comment]:
        return self._page(Comment, f"/repos/{repo}/issues/comments", page, sort="updated", direction="desc")

    def events(self, repo: str, page: str = "") -> Page[Event]:
        return self._page(Event, f"/repos/{repo}/issues/events", page)

    def runs(self, repo: str, branch: str, workflow: str = "", status: str = "completed") -> Page[Run]:
        path = f"/repos/{repo}/actions/workflows/{workflow}/runs" if workflow else f"/repos/{repo}/actions/runs"
        data, following = self._list(path, "", branch=branch, status=status)
        return Page([_read(Run, item) for item in data["workflow_runs"]], following)

    def is_active(self, repo: str, workflow: str) -> bool:
        with suppress(Gone):
            state = self._request("GET", f"/repos/{repo}/actions/workflows/{workflow}")[1].get("state")
            return state not in ("deleted", "disabled_manually")
        return False

    def workflows(self, repo: str) -> list[Workflow]:
        return [_read(Workflow, item) for item in self._list(f"/repos/{repo}/actions/workflows", "")[0]["workflows"]]

    @property
    def requests_left(self) -> int | None:
        """In this hour, as the last reply gave it."""
        left = self._requester.rate_limiting[0]
        return left if left >= 0 else None

    def jobs(self, repo: str, run: int) -> list[Job]:
        return [_read(Job, item) for item in self._list(f"/repos/{repo}/actions/runs/{run}/jobs", "")[0]["jobs"]]

    def job_log(self, repo: str, job: int) -> tuple[str, str]:
        headers, data = self._request("GET", f"/repos/{repo}/actions/jobs/{job}/logs")
        return str((data or {}).get("data", "")), headers.get("location", "")

    def diff(self, repo: str, sha: str) -> Diff:
        data = self._request("GET", f"/repos/{repo}/commits/{sha}")[1]
        patches = {file["filename"]: file.get("patch") or "" for file in data.get("files") or []}
        return Diff(data["commit"]["message"], patches, data.get("html_url") or "")

    def thread(self, repo: str, number: int) -> tuple[Issue, list[Comment]]:
        read = Action(verb="comment", repo=repo, number=number)
        return self._issue(read), list(islice(self._all(Comment, f"{_path(read)}/comments"), _MOST_COMMENTS))

    def labelled(self, repo: str, label: str) -> Page[Issue]:
        return self._page(Issue, f"/repos/{repo}/issues", "", labels=label, state="open")

    def reactions(self, repo: str, number: int) -> list[Reaction]:
        return self._page(Reaction, f"/repos/{repo}/issues/{number}/reactions", "").items

    def milestones(self, repo: str, page: str = "") -> Page[Milestone]:
        return self._page(Milestone, f"/repos/{repo}/milestones", page, state="open")

    def releases(self, repo: str) -> Page[Release]:
        return self._page(Release, f"/repos/{repo}/releases", "", per_page="10")

    def alerts(self, repo: str, source: AlertSource, page: str = "") -> Page[Alert]:
        data, following = self._list(f"/repos/{repo}/{source}/alerts", page, state="open")
        return Page([_read(Alert, item | _gist(item)) for item in data], following)

    def can_write(self, repo: str, login: str) -> bool:
        if (repo, login) not in self._writers:
            try:
                permission = self._request("GET", f"/repos/{repo}/collaborators/{login}/permission")[1]["permission"]
            except Gone:
                permission = "none"
            self._writers[repo, login] = permission in ("admin", "maintain", "write")
        return self._writers[repo, login]

    def is_self(self, user: User) -> bool:
        return user.is_bot or user.login == self._login

    def is_own(self, repo: str, body: str, author: User) -> bool:
        """It may have written with a maintainer's own token before, and they can command it in any case."""
        if marker_in(body) is None:
            return False
        with suppress(Forbidden):
            return self.is_self(author) or self.can_write(repo, author.login)
        return False

    def rewrite(self, repo: str, number: int, text: str) -> None:
        edit = Action(verb="comment", repo=repo, number=number)
        issue = self._issue(edit)
        own = marker_in(issue.body)
        body = f"{text.rstrip()}\n\n{marker(own)}" if own else text.rstrip()
        if issue.state == "open" and issue.body.replace("\r\n", "\n").strip() != body:
            self._request("PATCH", _path(edit), body=body)

    @cached_property
    def _login(self) -> str | None:
        """The person behind a personal token. An installation token has none, and is refused here."""
        with suppress(Forbidden, Gone):
            return self._get(User, "/user").login
        return None

    def find(self, action: Action, write_id: str, since: datetime) -> Receipt | None:
        if action.verb == "open_issue":
            # The status Issue can be older than the state, if the branch was deleted.
            path = f"/repos/{action.repo}/issues"
            older = self._page(Issue, path, "", labels=STATUS, state="all").items if STATUS in action.labels else []
            return self._marked(action.repo, chain(older, self._issues_created(action.repo, since)), write_id)
        if action.verb == "rerun":
            run = self._get(Run, f"/repos/{action.repo}/actions/runs/{action.number}")
            started = run.run_attempt > action.attempt or run.status != "completed"
            return Receipt(at=self._now, number=run.id, url=run.html_url) if started else None
        issue = self._issue(action)
        if action.verb == "comment":
            return self._marked(
                action.repo, self._all(Comment, f"{_path(action)}/comments", since=_utc(since)), write_id
            )
        return Receipt(at=self._now, number=issue.number, url=issue.html_url) if issue.shows(action) else None

    def is_unclear(self, action: Action, since: datetime) -> bool:
        if action.verb in ("close", "reopen"):
            return self._issue(action).may_have_undone(action, since)
        return action.verb == "rerun"

    def perform(self, action: Action) -> Receipt:
        path = _path(action)
        match action.verb:
            case "open_issue":
                return self._open_issue(action)
            case "comment":
                return _receipt(_read(Comment, self._request("POST", f"{path}/comments", body=action.body)[1]))
            case "label":
                self._request("POST", f"{path}/labels", labels=action.labels)
            case "unlabel":
                self._request("DELETE", f"{path}/labels/{quote(action.labels[0], safe='')}")
            case "assign":
                issue = _read(Issue, self._request("POST", f"{path}/assignees", assignees=action.assignees)[1])
                if not issue.shows(action):
                    raise Invalid(f"GitHub would not assign {', '.join(action.assignees)}")
            case "close":
                self._request("PATCH", path, state="closed", state_reason=action.reason)
            case "reopen":
                self._request("PATCH", path, state="open")
            case "rerun":
                self._request("POST", f"/repos/{action.repo}/actions/runs/{action.number}/rerun-failed-jobs")
        return Receipt(at=self._now, number=action.number)

    def _open_issue(self, action: Action) -> Receipt:
        path = f"/repos/{action.repo}/issues"
        fields: dict[str, Any] = {"title": action.title, "body": action.body, "labels": action.labels}
        try:
            reply = self._request("POST", path, **fields, assignees=action.assignees)[1]
        except Invalid:
            if not action.assignees:
                raise
            reply = self._request("POST", path, **fields)[1]
        issue = _read(Issue, reply)
        return _receipt(issue).model_copy(update={"dropped": issue.lacks(action)})

    def _issue(self, action: Action) -> Issue:
        """PyGithub follows a transfer's redirect even with a POST, which would write to a repository nobody chose."""
        issue = self._get(Issue, _path(action))
        here = f"/{self.repository(action.repo).full_name}".lower()
        if issue.number != action.number or not (issue.repository_url or here).lower().endswith(here):
            raise Gone(f"Issue {action.number} of {action.repo} was transferred to another repository")
        return issue

    def _issues_created(self, repo: str, since: datetime) -> Iterator[Issue]:
        for issue in self._all(Issue, f"/repos/{repo}/issues", state="all", sort="created", direction="desc"):
            if issue.created_at < since:
                return
            yield issue

    def _marked(self, repo: str, posts: Iterator[Post], write_id: str) -> Receipt | None:
        ours = (post for post in posts if marker_in(post.body) == write_id and self.is_own(repo, post.body, post.user))
        return next(map(_receipt, ours), None)

    def _get(self, shape: type[P], path: str) -> P:
        return _read(shape, self._request("GET", path)[1])

    def _all(self, shape: type[P], path: str, **query: str) -> Iterator[P]:
        page = self._page(shape, path, "", **query)
        yield from page.items
        while page.next:
            page = self._page(shape, path, page.next)
            yield from page.items

    def _page(self, shape: type[P], path: str, page: str, **query: str) -> Page[P]:
        data, following = self._list(path, page, **query)
        return Page([_read(shape, item) for item in data], following)

    def _list(self, path: str, page: str, **query: str) -> tuple[Any, str]:
        headers, data = self._request("GET", page or path, None if page else {"per_page": "100", **query})
        links = requests.utils.parse_header_links(headers.get("link", ""))
        return data or [], next((link["url"] for link in links if link.get("rel") == "next"), "")

    def _request(self, verb: str, path: str, query: dict[str, str] | None = None, **body: object) -> tuple[Any, Any]:
        try:
            headers, data = self._requester.requestJsonAndCheck(verb, path, query, input=body or None)
        except GithubException as error:
            raise explained(error, verb, path.partition("?")[0]) from None
        # PyGithub raises the last three on a foreign redirect, a foreign link and a body that is not JSON.
        except (requests.RequestException, RuntimeError, AssertionError, ValueError) as error:
            raise ForgeError(
                f"GitHub gave no usable answer ({type(error).__name__})",
                "The next run tries again. If this lasts, check GITHUB_API_URL and the network.",
            ) from None
        # PyGithub takes a 307 for a success, and a write that was redirected has not happened.
        if verb != "GET" and "location" in headers and isinstance(data, dict) and "message" in data:
            raise Gone(f"{path} has moved", "If the repository was renamed, set GITHUB_REPOSITORY to its new name.")
        return headers, data


def _read(shape: type[P], data: object) -> P:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        raise ForgeError(
            f"GitHub sent a {shape.__name__.lower()} that cannot be read ({describe_errors(error)})"
        ) from None


def _gist(alert: dict[str, Any]) -> dict[str, str]:
    if advisory := alert.get("security_advisory"):
        package = ((alert.get("dependency") or {}).get("package") or {}).get("name") or "a dependency"
        return {"summary": f"{package}: {advisory.get('summary', '')}", "severity": advisory.get("severity", "")}
    rule = alert.get("rule") or {}
    return {"summary": rule.get("description") or "", "severity": rule.get("security_severity_level") or "low"}


def _receipt(post: Post) -> Receipt:
    return Receipt(at=post.created_at, number=getattr(post, "number", 0), url=post.html_url, body=post.body)


def _path(action: Action) -> str:
    return f"/repos/{action.repo}/issues/{action.number}"


def _utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
