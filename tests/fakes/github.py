"""One stateful GitHub, with paging, permissions and faults on demand."""

import itertools
import re
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.fakes import shapes
from tests.fakes.server import Server
from tests.fakes.shapes import filtered, listed_runs, paged, user

TOKEN = "fake-token-for-tests"
STATUS = 9000
"""The number that the status Issue gets, so that other Issues count from 1 in every test."""
BOT = "github-actions[bot]"
SCOPES = {"actions": "actions", "dependabot": "vulnerability-alerts", "code-scanning": "security-events"}


class Clock:
    def __init__(self):
        self.now = datetime(2026, 3, 2, 9, tzinfo=UTC)

    def advance(self, **length):
        self.now += timedelta(**length)

    def stamp(self):
        return f"{self.now:%Y-%m-%dT%H:%M:%SZ}"

    def tick(self):
        self.advance(seconds=1)
        return self.stamp()


class Failure(Exception):
    def __init__(self, status, message="", headers=None):
        self.reply = status, shapes.error(message), headers or {}


class Repo:
    """Its public methods are what people do on the site."""

    def __init__(self, hub, name):
        self.hub, self.name, self.id = hub, name, next(hub.ids)
        self.private, self.has_issues = False, True
        self.access = {"owner": "admin", "writer": "write", "hidden": "write", "reader": "read"}
        self.associations = {"owner": "OWNER", "writer": "COLLABORATOR", "hidden": "CONTRIBUTOR", "reader": "MEMBER"}
        self.threads, self.moved, self.reactions = {}, {}, {}
        self.comments, self.events, self.runs, self.milestones, self.releases, self.alerts = [], [], [], [], [], []
        self.workflows = {"six6 tick": "active"}
        self.logs, self.commits = {}, {}
        """By run, the address of its one job's log. By hash, a commit's patches."""
        self.reruns, self.deleted_workflows, self.code_alerts = [], set(), []
        self._numbers = itertools.count(1)
        self.web, self.api = f"https://github.com/{name}", f"{hub.url}/repos/{name}"

    @property
    def issues(self):
        """Without the status Issue, which most tests are not about."""
        return {number: issue for number, issue in self.threads.items() if number < STATUS}

    def _post(self, by, body):
        at = self.hub.clock.tick()
        fields = {"id": next(self.hub.ids), "user": user(by), "body": body, "created_at": at, "updated_at": at}
        return fields | {"author_association": self.associations.get(by, "NONE")}

    def open(self, title, body="", by="user", **more):
        number = more.pop("number", None) or next(self._numbers)
        self.threads[number] = self._post(by, body) | {
            "number": number,
            "title": title,
            "state": "open",
            "state_reason": None,
            "closed_at": None,
            "labels": [],
            "assignees": [],
            "milestone": None,
            "comments": 0,
            "html_url": f"{self.web}/issues/{number}",
            "repository_url": self.api,
            **more,
        }
        return number

    def comment(self, number, body, by="owner"):
        comment = self._post(by, body) | {"issue_url": f"{self.api}/issues/{number}"}
        comment["html_url"] = f"{self.web}/issues/{number}#issuecomment-{comment['id']}"
        self.comments.append(comment)
        self.threads[number]["comments"] += 1
        self.threads[number]["updated_at"] = comment["created_at"]
        return comment

    def edit(self, post, **fields):
        post.update(fields, updated_at=self.hub.clock.tick())

    def _event(self, number, event, by, **more):
        at = self.threads[number]["updated_at"] = self.hub.clock.tick()
        fields = {"id": next(self.hub.ids), "event": event, "actor": user(by), "created_at": at}
        self.events.append(fields | {"issue": self.threads[number], **more})
        return at

    def label(self, number, name, by="owner"):
        self.threads[number]["labels"].append({"name": name})
        self._event(number, "labeled", by, label={"name": name})

    def unlabel(self, number, name, by="owner"):
        self.threads[number]["labels"].remove({"name": name})
        self._event(number, "unlabeled", by, label={"name": name})

    def close(self, number, reason="completed", by="owner"):
        at = self._event(number, "closed", by, state_reason=reason)
        self.threads[number].update(state="closed", state_reason=reason, closed_at=at)

    def reopen(self, number, by="owner"):
        self._event(number, "reopened", by)
        self.threads[number].update(state="open", state_reason="reopened", closed_at=None)

    def react(self, number, content, by="owner"):
        """As on the site, the same again takes it back."""
        given = self.reactions.setdefault(number, [])
        same = [reaction for reaction in given if (reaction["content"], reaction["user"]["login"]) == (content, by)]
        new = {"id": next(self.hub.ids), "user": user(by), "content": content, "created_at": self.hub.clock.tick()}
        given.remove(same[0]) if same else given.append(new)
        self.threads[number]["reactions"] = dict(Counter(reaction["content"] for reaction in given))

    def ci(self, *conclusions, name="CI", sha=None, **more):
        for conclusion in conclusions:
            run = next(self.hub.ids)
            self.runs.append(
                {
                    "id": run,
                    "name": name,
                    "workflow_id": sum(name.encode()),
                    "event": "push",
                    "status": "completed",
                    "conclusion": conclusion,
                    "head_branch": "main",
                    "head_sha": sha or f"{run:07x}".ljust(40, "a"),
                    "display_title": "Change the parser",
                    "run_attempt": 1,
                    "created_at": self.hub.clock.tick(),
                    "html_url": f"{self.web}/actions/runs/{run}",
                    **more,
                }
            )

    def rename(self, name):
        self.name, self.api = name, f"{self.hub.url}/repos/{name}"
        for issue in self.threads.values():
            issue["repository_url"] = self.api

    def alert(self, summary, severity="high"):
        number = len(self.alerts) + 1
        self.alerts.append(
            {
                "number": number,
                "state": "open",
                "created_at": self.hub.clock.tick(),
                "html_url": f"{self.web}/security/dependabot/{number}",
                "dependency": {"package": {"name": "leftpad"}},
                "security_advisory": {"summary": summary, "severity": severity},
            }
        )

    def bot_issues(self):
        return [issue for issue in self.issues.values() if "<!-- six6:" in issue["body"]]

    def ideas(self):
        return [issue for issue in self.bot_issues() if issue["title"].startswith("[topic-lab] ")]

    def order(self, text, number=None, by="owner"):
        """Comments a command, in a thread of its own unless one is given."""
        number = number or self.open("A chat", by="owner")
        self.comment(number, f"/six6 {text}", by)
        return number

    def bot_comments(self, number):
        on_issue = [c for c in self.comments if c["issue_url"].endswith(f"/{number}")]
        return [c["body"] for c in on_issue if c["user"]["login"] == self.hub.login and "<!-- six6:" in c["body"]]


@dataclass
class Fault:
    method: str
    pattern: str
    failure: Failure | None
    after: bool
    times: int
    then: object = None


class FakeGitHub(Server):
    def __init__(self, clock):
        super().__init__()
        self.clock, self.ids = clock, itertools.count(1000)
        self.repos, self.requests, self.faults = {}, [], []
        self.login, self.page_size, self.app, self.requests_left = BOT, 100, None, None
        self.scopes = {"issues": "write", "actions": "write", "vulnerability-alerts": "read"}

    def repo(self, name):
        if name not in self.repos:
            self.repos[name] = Repo(self, name)
        return self.repos[name]

    def fail(self, method, pattern, status, message="", *, after=False, times=1, headers=None):
        """With `after`, the request takes effect and only its reply is lost."""
        self.faults.append(Fault(method, pattern, Failure(status, message, headers), after, times))

    def during(self, method, pattern, action):
        """Calls `action` once, while the bot waits for such a request."""
        self.faults.append(Fault(method, pattern, None, False, 1, action))

    @property
    def writes(self):
        """Besides those that keep the status Issue."""
        return [
            request
            for request in self.requests
            if not re.search(rf"^GET|/issues/{STATUS}| status$|^POST /app/", request)
        ]

    def handle(self, method, target, headers, body):
        url = urlsplit(target)
        is_status = method == "POST" and (body or {}).get("labels") == ["six6-status"]
        self.requests.append(f"{method} {url.path}" + " status" * is_status)
        fault = next(
            (f for f in self.faults if f.times and f.method == method and re.search(f.pattern, self.requests[-1])), None
        )
        try:
            if fault:
                fault.times -= 1
                if fault.then:
                    fault.then()
                elif not fault.after:
                    raise fault.failure
            token, query = headers.get("Authorization", "").rpartition(" ")[2], dict(parse_qsl(url.query))
            reply = self.app and self.app.route(method, url.path, query, token, body)
            if not reply and token != TOKEN and not (self.app and self.app.admits(token, url.path)):
                raise Failure(401, "Bad credentials")
            reply = reply or self._route(method, url.path, query, body)
            if self.requests_left is not None:
                self.requests_left -= 1
                reply[2].update({"X-RateLimit-Remaining": str(self.requests_left), "X-RateLimit-Limit": "5000"})
            return fault.failure.reply if fault and fault.after else reply
        except Failure as failure:
            return failure.reply

    def _route(self, method, path, query, body):
        if path == "/user":
            if self.login.endswith("[bot]"):
                raise Failure(403, "Resource not accessible by integration")
            return 200, shapes.profile(self.login), {}
        found = re.fullmatch(r"/(?:repos/([^/]+/[^/]+)|repositories/(\d+))/?(.*)", path)
        repo = next((r for r in self.repos.values() if found and (r.name == found[1] or str(r.id) == found[2])), None)
        if repo is None:
            raise Failure(404, "Not Found")
        rest = found[3]
        self._authorise(repo, method, rest.partition("/")[0])
        status, result, headers = self._answer(repo, method, rest, query, body)
        return status, shapes.filled(repo, rest, result), headers

    def _answer(self, repo, method, rest, query, body):
        if method != "GET":
            created = method == "POST" and not rest.endswith("/labels")
            return 201 if created else 200, self._write(repo, method, rest, body), {}
        if (found := re.fullmatch(r"actions/jobs/(\d+)/logs", rest)) and int(found[1]) in repo.logs:
            return 302, b"", {"Location": repo.logs[int(found[1])]}
        if found := re.fullmatch(r"actions/runs/(\d+)/jobs", rest):
            return 200, {"jobs": [shapes.job(repo, int(found[1]))]}, {}
        if (found := re.fullmatch(r"commits/(\w+)", rest)) and found[1] in repo.commits:
            return 200, shapes.commit(repo, found[1]), {}
        result = self._read(repo, rest, query)
        return paged(repo, rest, query, result) if isinstance(result, list) else (200, result, {})

    def _authorise(self, repo, method, area):
        scope = SCOPES.get(area, "issues" if area == "issues" else None)
        if scope and self.scopes.get(scope) not in (("read", "write") if method == "GET" else ("write",)):
            raise Failure(403, "Resource not accessible by integration")
        if area == "issues" and not repo.has_issues:
            raise Failure(410, "Issues are disabled for this repo")

    def _read(self, repo, rest, query):
        lists = {
            "issues": lambda: filtered(repo.threads.values(), {"state": "open", "direction": "desc"} | query),
            "issues/comments": lambda: filtered(repo.comments, query),
            "issues/events": lambda: repo.events[::-1],
            "actions/runs": lambda: listed_runs(repo, query),
            "milestones": lambda: [item for item in repo.milestones if item["state"] == "open"],
            "releases": lambda: repo.releases[::-1],
            "dependabot/alerts": lambda: [alert for alert in repo.alerts if alert["state"] == "open"],
            "code-scanning/alerts": lambda: [alert for alert in repo.code_alerts if alert["state"] == "open"],
        }
        if rest in lists:
            return lists[rest]()
        if rest == "actions/workflows":
            return {"workflows": [{"name": name, "state": state} for name, state in repo.workflows.items()]}
        if not rest:
            fields = {"id": repo.id, "full_name": repo.name, "private": repo.private, "has_issues": repo.has_issues}
            return fields | {"owner": user("owner"), "default_branch": "main"}
        if found := re.fullmatch(r"collaborators/([^/]+)/permission", rest):
            return {"permission": repo.access.get(found[1], "none")}
        if found := re.fullmatch(r"actions/workflows/(\d+)(/runs)?", rest):
            runs = [run for run in listed_runs(repo, query) if run["workflow_id"] == int(found[1])]
            return runs if found[2] else {"state": "deleted" if int(found[1]) in repo.deleted_workflows else "active"}
        if found := re.fullmatch(r"actions/runs/(\d+)", rest):
            return _run(repo, found[1])
        issue, part = self._issue(repo, rest)
        if part == "comments":
            return filtered([c for c in repo.comments if c["issue_url"].endswith(f"/{issue['number']}")], query)
        return repo.reactions.get(issue["number"], []) if part == "reactions" else issue

    def _issue(self, repo, rest):
        found = re.fullmatch(r"issues/(\d+)/?(.*)", rest)
        if found and int(found[1]) in repo.moved:
            raise Failure(301, "Moved Permanently", {"Location": f"{repo.moved[int(found[1])]}/{found[2]}".rstrip("/")})
        if not found or int(found[1]) not in repo.threads:
            raise Failure(404, "Not Found")
        return repo.threads[int(found[1])], found[2]

    def _write(self, repo, method, rest, body):
        if rest == "issues":
            if any(login not in repo.access for login in body.get("assignees", [])) or len(body["title"]) > 256:
                raise Failure(422, "Validation Failed")
            own = {"assignees": [*map(user, body.get("assignees", []))]}
            if body["labels"] == ["six6-status"]:
                own["number"] = STATUS + sum(number >= STATUS for number in repo.threads)
            number = repo.open(body["title"], body["body"], self.login, **own)
            for label in body["labels"]:
                repo.label(number, label, self.login)
            return repo.threads[number]
        if found := re.fullmatch(r"actions/runs/(\d+)/rerun-failed-jobs", rest):
            run = _run(repo, found[1])
            run.update(run_attempt=run["run_attempt"] + 1, status="queued", conclusion=None)
            repo.reruns.append(run["id"])
            return {}
        return self._change_issue(repo, method, *self._issue(repo, rest), body)

    def _change_issue(self, repo, method, issue, part, body):
        number = issue["number"]
        if part == "comments":
            return repo.comment(number, body["body"], self.login)
        if part == "labels":
            for label in body["labels"]:
                repo.label(number, label, self.login)
        elif part == "assignees":
            issue["assignees"] += [user(login) for login in body["assignees"] if login in repo.access]
            repo._event(number, "assigned", self.login)
        elif method == "DELETE":
            if {"name": (name := unquote(part.removeprefix("labels/")))} not in issue["labels"]:
                raise Failure(404, "Label does not exist")
            repo.unlabel(number, name, self.login)
        elif "body" in body:
            repo.edit(issue, body=body["body"])
        elif body["state"] == "closed":
            repo.close(number, body["state_reason"], self.login)
        else:
            repo.reopen(number, self.login)
        return issue["labels"] if part.startswith("labels") else issue


def _run(repo, number):
    if found := next((run for run in repo.runs if run["id"] == int(number)), None):
        return found
    raise Failure(404, "Not Found")
