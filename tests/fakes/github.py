"""One stateful GitHub, with paging, permissions and faults on demand."""

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.fakes import shapes
from tests.fakes.contents import archive, listed_commits, read_contents
from tests.fakes.deletions import delete
from tests.fakes.failure import Failure
from tests.fakes.graphql import GraphQL
from tests.fakes.handed_over import answer_about_work, is_about_work
from tests.fakes.listings import listed_posts, paged
from tests.fakes.repo import STATUS, Repo
from tests.fakes.server import Server
from tests.fakes.shapes import user
from tests.fakes.workflow_runs import compare, log_address, read_actions, rerun

TOKEN = "fake-token-for-tests"
BOT = "github-actions[bot]"
SCOPES = {
    "issues": "issues",
    "pulls": "pull-requests",
    "git": "contents",
    "check-runs": "checks",
    "status": "statuses",
    "actions": "actions",
    "dependabot": "vulnerability-alerts",
    "code-scanning": "security-events",
}
"""The permission that a request needs, by the first part of its path within a repository, or a commit's last."""
_STATUS_LABELS = ["six6-status"]
_LONGEST_TITLE = 256
_REPO_PATH = re.compile(r"/(?:repos/(?P<name>[^/]+/[^/]+)|repositories/(?P<id>\d+))/?(?P<subpath>.*)")


class Clock:
    """A clock that moves only when a test moves it."""

    def __init__(self):
        self.now = datetime(2026, 3, 2, 9, tzinfo=UTC)

    def advance(self, **length):
        """Moves the clock on. The arguments are those of `timedelta`."""
        self.now += timedelta(**length)

    def stamp(self):
        """Returns the time as GitHub writes it."""
        return f"{self.now:%Y-%m-%dT%H:%M:%SZ}"

    def tick(self):
        """Moves the clock on by a second, and returns the new time as GitHub writes it."""
        self.advance(seconds=1)
        return self.stamp()


@dataclass
class Fault:
    """What happens to the next `times` requests that have this method and match this pattern."""

    method: str
    pattern: str
    times: int = 1
    failure: Failure | None = None
    after: bool = False
    """The request takes effect before it fails."""
    action: Callable[[], object] | None = None
    """Called before the request is answered, in place of a failure."""


class FakeGitHub(Server):
    """GitHub's API on loopback. In its methods, `subpath` is what follows `/repos/OWNER/NAME/`."""

    def __init__(self, clock):
        super().__init__()
        self.clock = clock
        self.ids = itertools.count(1000)
        self.repos = {}
        self.requests = []
        """Each request as "METHOD /path". The one that opens the status Issue ends in " status"."""
        self.faults = []
        self.login = BOT
        """The account that the token acts as."""
        self.other_tokens = {}
        """The account that each further token acts as, such as a person's own token."""
        self.fine_grained_logins = set()
        """The people whose tokens are of the kind that cannot read check runs."""
        self.scopes = {"contents": "write", "issues": "write", "actions": "write", "vulnerability-alerts": "read"}
        self.scopes |= {"pull-requests": "write", "checks": "read", "statuses": "read", "discussions": "read"}
        self.graphql = GraphQL(self)
        self.page_size = 100
        self.app = None
        self.requests_left = None
        """If set, it counts down, and replies carry the rate limit's headers."""

    def repo(self, name):
        """Returns the repository with this name, and creates it if there is none."""
        if name not in self.repos:
            self.repos[name] = Repo(self, name)
        return self.repos[name]

    def fail(self, method, pattern, status, message="", *, after=False, times=1, headers=None):
        """Makes matching requests fail. With `after`, the request takes effect and only its reply is lost."""
        failure = Failure(status, message, headers)
        self.faults.append(Fault(method, pattern, times=times, failure=failure, after=after))

    def during(self, method, pattern, action):
        """Calls `action` once, while the bot waits for such a request."""
        self.faults.append(Fault(method, pattern, action=action))

    @property
    def writes(self):
        """The requests that change something, except reactions, and those for the status Issue or the App's token."""
        left_out = re.compile(rf"^GET|/issues/{STATUS}| status$|/reactions$|^POST /(app/|graphql)")
        return [request for request in self.requests if not left_out.search(request)]

    def handle(self, method, target, headers, body):
        """Logs a request and answers it, unless a fault gets in the way."""
        url = urlsplit(target)
        request = f"{method} {url.path}"
        if method == "POST" and body and body.get("labels") == _STATUS_LABELS:
            request += " status"
        self.requests.append(request)
        fault = self._take_fault(method, request)
        token = headers.get("Authorization", "").rpartition(" ")[2]
        try:
            if fault and fault.action:
                fault.action()
            elif fault and not fault.after:
                raise fault.failure
            status, reply, reply_headers = self._route(method, url.path, dict(parse_qsl(url.query)), token, body)
        except Failure as failure:
            return failure.reply
        if self.requests_left is not None:
            self.requests_left -= 1
            reply_headers |= {"X-RateLimit-Remaining": str(self.requests_left), "X-RateLimit-Limit": "5000"}
        if fault and fault.after:
            return fault.failure.reply
        return status, reply, reply_headers

    def _take_fault(self, method, request):
        """Returns the first fault that applies to a request, and counts it as used once."""
        for fault in self.faults:
            if fault.times and fault.method == method and re.search(fault.pattern, request):
                fault.times -= 1
                return fault
        return None

    def _route(self, method, path, query, token, body):
        """Checks the token, and returns the status, body and headers of the reply."""
        if self.app and (reply := self.app.route(method, path, query, token, body)):
            return reply
        if path.startswith("/storage/"):
            return 200, archive(self.repos[path.removeprefix("/storage/")]), {}
        if not self._admits(token, path):
            raise Failure(401, "Bad credentials")
        login = self.other_tokens.get(token, self.login)
        if path == "/graphql":
            return 200, self.graphql.answer(body, login), {}
        if path == "/user":
            if login.endswith("[bot]"):
                raise Failure(403, "Resource not accessible by integration")
            return 200, shapes.profile(login), {}
        repo, subpath = self._find_repo(path)
        self._check_permission(repo, method, subpath)
        status, reply, headers = self._answer(repo, method, subpath, query, body, login)
        return status, shapes.filled(repo, subpath, reply), headers

    def _admits(self, token, path):
        if token == TOKEN or token in self.other_tokens:
            return True
        return self.app is not None and self.app.admits(token, path)

    def _find_repo(self, path):
        """Returns the repository that a path names, by its id or its new or first name, and the rest of the path."""
        if match := _REPO_PATH.fullmatch(path):
            for first_name, repo in self.repos.items():
                if match["name"] in (repo.name, first_name) or str(repo.id) == match["id"]:
                    return repo, match["subpath"]
        raise Failure(404, "Not Found")

    def _check_permission(self, repo, method, subpath):
        parts = subpath.split("/")
        area = parts[-1] if parts[0] == "commits" else parts[0]
        enough = ("read", "write") if method == "GET" else ("write",)
        if area in SCOPES and self.scopes.get(SCOPES[area]) not in enough:
            raise Failure(403, "Resource not accessible by integration")
        if area == "issues" and not repo.has_issues:
            raise Failure(410, "Issues are disabled for this repo")

    def _answer(self, repo, method, subpath, query, body, login):
        """Answers a request within a repository, with only the fields that the fake keeps."""
        if is_about_work(subpath):
            return answer_about_work(repo, method, subpath, query, body, login)
        if method == "DELETE" and subpath.startswith(("labels/", "comments/")):
            delete(repo, subpath)
            return 204, b"", {}
        if method != "GET":
            creates = method == "POST" and not subpath.endswith("/labels")
            status = 201 if creates else 200
            return status, self._write(repo, method, subpath, body, login), {}
        if log := re.fullmatch(r"actions/jobs/(\d+)/logs", subpath):
            return 302, b"", {"Location": log_address(repo, int(log[1]))}
        if subpath == "tarball":
            return 302, b"", {"Location": f"{self.url}/storage/{repo.name}"}
        if compared := re.fullmatch(r"compare/(\w+)\.\.\.(\w+)", subpath):
            return 200, compare(repo, *compared.groups(), query), {}
        commit = re.fullmatch(r"commits/(\w+)", subpath)
        if commit and commit[1] in repo.commits:
            return 200, shapes.commit(repo, commit[1]), {}
        result = self._read(repo, subpath, query)
        if isinstance(result, list):
            return paged(repo, subpath, query, result)
        return 200, result, {}

    def _read(self, repo, subpath, query):
        """Returns the record, or the whole listing, that a GET asks for."""
        if not subpath:
            fields = {"id": repo.id, "full_name": repo.name, "private": repo.private, "has_issues": repo.has_issues}
            fields["has_discussions"] = repo.has_discussions
            fields["created_at"] = repo.created_at
            fields["description"] = repo.description or None
            return fields | {"owner": user("owner") | {"type": repo.owner_type}, "default_branch": repo.default_branch}
        if subpath == "readme" and repo.readme:
            return shapes.file("README.md", repo.readme)
        if subpath.startswith("contents/"):
            return read_contents(repo, unquote(subpath.removeprefix("contents/")))
        listings = {
            "issues": lambda: listed_posts(repo.threads.values(), {"state": "open", "direction": "desc"} | query),
            "issues/comments": lambda: listed_posts(repo.comments, query),
            "comments": lambda: repo.commit_comments,
            "commits": lambda: listed_commits(repo, query),
            "milestones": lambda: _only_open(repo.milestones),
            "releases": lambda: repo.releases[::-1],
            "dependabot/alerts": lambda: _only_open(repo.alerts),
            "code-scanning/alerts": lambda: _only_open(repo.code_alerts),
        }
        if subpath in listings:
            return listings[subpath]()
        if match := re.fullmatch(r"collaborators/([^/]+)/permission", subpath):
            return _permission(repo, match[1])
        if subpath.startswith("actions/"):
            return read_actions(repo, subpath, query)
        if match := re.fullmatch(r"commits/(\w+)/comments", subpath):
            return [comment for comment in repo.commit_comments if comment["commit_id"] == match[1]]
        return _read_issue(repo, subpath, query)

    def _write(self, repo, method, subpath, body, login):
        """Makes the change that a request asks for, and returns the reply's body."""
        if subpath == "issues":
            return self._open_issue(repo, body, login)
        if match := re.fullmatch(r"actions/runs/(\d+)/rerun-failed-jobs", subpath):
            return rerun(repo, int(match[1]))
        if match := re.fullmatch(r"commits/(\w+)/comments", subpath):
            return repo.comment_on_commit(match[1], body["body"], login)
        if match := re.fullmatch(r"(issues/comments|issues|comments)/(\d+)/reactions", subpath):
            return _add_reaction(repo, match[1], int(match[2]), body["content"], login)
        issue, part = _find_issue(repo, subpath)
        return self._change_issue(repo, method, issue, part, body, login)

    def _open_issue(self, repo, body, login):
        assignees = body.get("assignees", [])
        has_unknown_assignee = any(person not in repo.access for person in assignees)
        if has_unknown_assignee or len(body["title"]) > _LONGEST_TITLE:
            raise Failure(422, "Validation Failed")
        fields = {"assignees": [user(person) for person in assignees]}
        if body["labels"] == _STATUS_LABELS:
            earlier_status_issues = [number for number in repo.threads if number >= STATUS]
            fields["number"] = STATUS + len(earlier_status_issues)
        number = repo.open(body["title"], body["body"], login, **fields)
        for label in body["labels"]:
            repo.label(number, label, login)
        return repo.threads[number]

    def _change_issue(self, repo, method, issue, part, body, login):
        number = issue["number"]
        if issue.get("locked") and part in ("comments", ""):
            raise Failure(403, "Unable to create comment because issue is locked.")
        if part == "comments":
            return repo.comment(number, body["body"], login)
        if part == "labels":
            for label in body["labels"]:
                repo.label(number, label, login)
        elif part == "assignees":
            repo.assign(number, body["assignees"], login)
        elif method == "DELETE":
            name = unquote(part.removeprefix("labels/"))
            if {"name": name} not in issue["labels"]:
                raise Failure(404, "Label does not exist")
            repo.unlabel(number, name, login)
        elif "body" in body:
            repo.edit(issue, body=body["body"])
        elif body["state"] == "closed":
            originals = [
                each["number"] for each in repo.threads.values() if each["id"] == body.get("duplicate_issue_id")
            ]
            repo.close(number, body["state_reason"], login, duplicate_of=next(iter(originals), None))
        else:
            repo.reopen(number, login)
        return issue["labels"] if part.startswith("labels") else issue


def _add_reaction(repo, kind, key, content, login):
    """Records a reaction to an issue, which `key` numbers, or to the comment or commit comment with that id."""
    posts = {
        "issues": repo.threads,
        "issues/comments": {comment["id"]: comment for comment in repo.comments},
        "comments": {comment["id"]: comment for comment in repo.commit_comments},
    }
    if key not in posts[kind]:
        raise Failure(404, "Not Found")
    repo.bot_reactions[posts[kind][key]["id"]] = content
    at = repo.hub.clock.stamp()
    return {"id": key, "node_id": f"RE_{key}", "user": shapes.account(login), "content": content, "created_at": at}


def _read_issue(repo, subpath, query):
    """Returns an issue, or one of its listings."""
    issue, part = _find_issue(repo, subpath)
    if part == "comments":
        return listed_posts(repo.comments_on(issue["number"]), query)
    if part == "reactions":
        return repo.reactions.get(issue["number"], [])
    return issue


def _permission(repo, login):
    """Returns a person's access. As on the site, the role `triage` has the permission `read`."""
    role = repo.access.get(login, "none")
    return {"permission": "read" if role == "triage" else role, "role_name": role}


def _only_open(records):
    return [record for record in records if record["state"] == "open"]


def _find_issue(repo, subpath):
    """Returns the issue that a path names, and what follows its number, such as `comments`."""
    match = re.fullmatch(r"issues/(?P<number>\d+)/?(?P<part>.*)", subpath)
    if not match:
        raise Failure(404, "Not Found")
    number = int(match["number"])
    if number in repo.moved:
        location = f"{repo.moved[number]}/{match['part']}".rstrip("/")
        raise Failure(301, "Moved Permanently", {"Location": location})
    if number in repo.deleted:
        raise Failure(410, "This issue was deleted")
    if number not in repo.threads:
        raise Failure(404, "Not Found")
    return repo.threads[number], match["part"]
