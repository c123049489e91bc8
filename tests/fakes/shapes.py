"""How the fake GitHub's records are sent: filtered, paged, and with the fields that the OpenAPI description requires.

The records themselves stay small, and whatever a record says wins. rehearsal/test_openapi.py checks the result.
"""

import re
from functools import cache
from urllib.parse import quote, urlencode
from zlib import crc32

_URL = "http://127.0.0.1:9"
"""For the addresses that the bot never follows."""
_THEN = "2020-01-01T00:00:00Z"
_SHA = "0" * 40


def _all(value, names):
    return dict.fromkeys(names.split(), value)


def _urls(names):
    return {f"{name}_url": _URL for name in names.split()}


_NODE = {"id": 1, "node_id": "node", "url": _URL}
_DATED = _NODE | {"html_url": _URL, "created_at": _THEN, "updated_at": _THEN}
_USER = _NODE | {"gravatar_id": "", "site_admin": False}
_USER |= _urls("avatar events followers following gists html organizations received_events repos starred subscriptions")
_PROFILE = _DATED | _all(None, "bio blog company email hireable location name")
_PROFILE |= _all(0, "followers following public_gists public_repos")
_MINIMAL_REPOSITORY = _NODE | {"description": None, "fork": False}
_MINIMAL_REPOSITORY |= _urls(
    "archive assignees blobs branches collaborators comments commits compare contents contributors deployments"
    " downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels"
    " languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags"
    " teams trees"
)
_REPOSITORY = _DATED | _urls("clone git ssh svn") | {"pushed_at": _THEN}
_REPOSITORY |= _all(None, "homepage language license mirror_url")
_REPOSITORY |= _all(False, "archived disabled has_discussions has_downloads has_pages has_projects has_wiki")
_REPOSITORY |= _all(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count")
_ISSUE = _NODE | _urls("comments events labels") | {"locked": False}
_PULL = _urls("diff html patch") | {"url": _URL}
_REACTIONS = _all(0, "+1 -1 laugh confused heart hooray eyes rocket")
_LABEL = _NODE | {"description": None, "color": "ededed", "default": False}
_MILESTONE = _DATED | _urls("labels") | _all(None, "creator description due_on closed_at")
_MILESTONE |= {"number": 1, "title": "", "state": "open", "open_issues": 0, "closed_issues": 0}
_RUN = _NODE | _urls("jobs logs check_suite cancel rerun artifacts workflow")
_RUN |= {"run_number": 1, "head_commit": None, "pull_requests": []}
_JOB = _NODE | _urls("run check_run") | _all(_THEN, "created_at started_at completed_at")
_JOB |= _all(None, "workflow_name head_branch runner_id runner_name runner_group_id runner_group_name")
_JOB |= {"head_sha": _SHA, "status": "completed", "labels": []}
_RELEASE = _NODE | _urls("html assets upload tarball zipball") | _all(False, "draft prerelease")
_RELEASE |= {"created_at": _THEN, "published_at": None, "name": None, "target_commitish": "main", "assets": []}
_FILE = _urls("blob contents raw") | _all(0, "additions deletions changes") | {"sha": _SHA, "status": "modified"}
_ALERT = {"url": _URL, "updated_at": _THEN} | _all(None, "fixed_at dismissed_at dismissed_by dismissed_reason")
_ALERT |= {"dismissed_comment": None}
_ADVISORY = _all(_THEN, "published_at updated_at") | _all(None, "cve_id withdrawn_at")
_ADVISORY |= {"ghsa_id": "GHSA-2222-2222-2222", "description": "", "cvss": {"score": 0, "vector_string": None}}
_ADVISORY |= _all([], "cwes identifiers references")
_INSTALLATION = _urls("html access_tokens repositories") | _all(_THEN, "created_at updated_at")
_INSTALLATION |= _all(None, "single_file_name suspended_by suspended_at")
_INSTALLATION |= {"app_id": 7, "app_slug": "my-six6", "target_id": 1, "target_type": "Organization", "events": []}
_INSTALLATION |= {"repository_selection": "selected"}


def user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


@cache
def _account(login):
    return _USER | user(login) | {"id": crc32(login.encode())}


def _user(person):
    return person and _account(person["login"]) | person


def _minimal_repository(repo):
    named = {"id": repo.id, "name": repo.name.partition("/")[2], "full_name": repo.name, "html_url": repo.web}
    return _MINIMAL_REPOSITORY | named | {"private": repo.private, "owner": _account("owner")}


def repository(repo):
    return _REPOSITORY | _minimal_repository(repo) | {"has_issues": repo.has_issues, "default_branch": "main"}


def _issue(issue):
    assignees = [*map(_user, issue["assignees"])]
    full = _ISSUE | issue | {"user": _user(issue["user"]), "labels": [_LABEL | label for label in issue["labels"]]}
    full |= {"assignees": assignees, "assignee": next(iter(assignees), None)}
    if issue["milestone"]:
        full["milestone"] = _MILESTONE | issue["milestone"]
    if "pull_request" in issue:
        full["pull_request"] = _PULL | issue["pull_request"]
    if counts := issue.get("reactions"):
        total = sum(counts.get(name, 0) for name in _REACTIONS)
        full["reactions"] = _REACTIONS | {"url": _URL, "total_count": total} | counts
    return full


def _comment(comment):
    return _NODE | comment | {"user": _user(comment["user"])}


def _event(event):
    full = _NODE | _all(None, "commit_id commit_url") | event
    full |= {"actor": _user(event["actor"]), "issue": _issue(event["issue"])}
    return full | ({"label": {"color": _LABEL["color"]} | event["label"]} if "label" in event else {})


def _workflow_file(name):
    return f".github/workflows/{quote(name.lower().replace(' ', '-'))}.yml"


def _run(run, home):
    own = {"path": _workflow_file(run["name"]), "updated_at": run["created_at"]}
    return _RUN | own | _all(home, "repository head_repository") | run


def _runs(page, repo):
    home = _minimal_repository(repo)
    return page | {"workflow_runs": [_run(run, home) for run in page["workflow_runs"]]}


def _workflow(workflow):
    name = workflow.get("name", "CI")
    return _DATED | _urls("badge") | {"name": name, "path": _workflow_file(name)} | workflow


def _counted(key, shape):
    return lambda page: {"total_count": len(page[key]), key: [*map(shape, page[key])]}


def _commit(commit):
    inner = {"url": _URL, "author": None, "committer": None, "comment_count": 0, "tree": {"sha": _SHA, "url": _URL}}
    outer = {"node_id": "node", "url": _URL, "comments_url": _URL, "author": None, "committer": None, "parents": []}
    return outer | commit | {"commit": inner | commit["commit"], "files": [_FILE | file for file in commit["files"]]}


def _dependabot_alert(alert):
    package = {"ecosystem": "npm"} | alert["dependency"]["package"]
    hole = {"package": package, "severity": alert["security_advisory"]["severity"]}
    hole |= {"vulnerable_version_range": "< 1", "first_patched_version": None}
    advisory = _ADVISORY | {"vulnerabilities": [hole]} | alert["security_advisory"]
    parts = {"dependency": {"package": package}, "security_advisory": advisory, "security_vulnerability": hole}
    return _ALERT | alert | parts


_SHAPES = {
    r"issues(/\d+(/assignees)?)?": _issue,
    r"issues(/\d+)?/comments": _comment,
    r"issues/events": _event,
    r"issues/\d+/reactions": lambda reaction: {"node_id": "node"} | reaction | {"user": _user(reaction["user"])},
    r"issues/\d+/labels(/.+)?": lambda label: _LABEL | _all(None, "archived_at archived_by") | label,
    r"actions/runs/\d+/jobs": _counted("jobs", lambda job: _JOB | job),
    r"actions/workflows": _counted("workflows", _workflow),
    r"actions/workflows/\d+": _workflow,
    r"commits/\w+": _commit,
    r"milestones": lambda milestone: _MILESTONE | milestone,
    r"releases": lambda release: _RELEASE | {"author": _account("owner")} | release,
    r"dependabot/alerts": _dependabot_alert,
    r"code-scanning/alerts": lambda alert: _ALERT | _urls("instances") | _all({}, "tool most_recent_instance") | alert,
    r"collaborators/[^/]+/permission": lambda access: {"role_name": access["permission"], "user": None} | access,
}


def filled(repo, rest, body):
    """The reply to a path under a repository. `body` is left as it is."""
    if not rest:
        return repository(repo) | _all(0, "network_count subscribers_count") | body | {"owner": _user(body["owner"])}
    if rest.endswith("/runs"):
        return _runs(body, repo)
    if re.fullmatch(r"actions/runs/\d+", rest):
        return _run(body, _minimal_repository(repo))
    shape = next((shape for pattern, shape in _SHAPES.items() if re.fullmatch(pattern, rest)), None)
    if shape is None:
        return body
    return [*map(shape, body)] if isinstance(body, list) else shape(body)


def profile(login):
    return _PROFILE | _account(login) | {"user_view_type": "public"}


def installation(permissions):
    return _INSTALLATION | {"id": 1, "account": None, "permissions": permissions}


def error(message):
    return {"message": message, "documentation_url": _URL}


def job(repo, run):
    """A run has one job, with the run's id. It failed if it has a log."""
    fields = {"id": run, "run_id": run, "name": "test", "html_url": f"{repo.web}/actions/runs/{run}/job/{run}"}
    return fields | {"conclusion": "failure" if run in repo.logs else "success"}


def commit(repo, sha):
    files = [{"filename": name, "patch": patch} for name, patch in repo.commits[sha].items()]
    return {"sha": sha, "commit": {"message": "A change"}, "files": files, "html_url": f"{repo.web}/commit/{sha}"}


def paged(repo, rest, query, items):
    """Dependabot's alerts go by cursor, and the rest by number. A link keeps the size that it was made with."""
    asked, number = int(query.get("per_page", 30)), int(query.get("page", 1))
    size = asked if "page" in query else min(repo.hub.page_size, asked)
    start = int(query.get("after", (number - 1) * size))
    onward = {"after": start + size} if rest == "dependabot/alerts" else {"per_page": size, "page": number + 1}
    following = f"{repo.hub.url}/repositories/{repo.id}/{rest}?{urlencode(query | onward)}"
    headers = {"Link": f'<{following}>; rel="next"'} if start + size < len(items) else {}
    page = items[start : start + size]
    return 200, {"total_count": len(items), "workflow_runs": page} if rest.endswith("/runs") else page, headers


def listed_runs(repo, query):
    on_branch = [run for run in repo.runs[::-1] if run["head_branch"] == query.get("branch", run["head_branch"])]
    return [run for run in on_branch if query.get("status", run["status"]) in (run["status"], run["conclusion"])]


def filtered(posts, query):
    wanted = [post for post in posts if post["updated_at"] >= query.get("since", "")]
    wanted = [post for post in wanted if query.get("state", "all") in ("all", post.get("state"))]
    wanted = [post for post in wanted if "labels" not in query or {"name": query["labels"]} in post["labels"]]
    key = f"{query.get('sort', 'created')}_at"
    return sorted(wanted, key=lambda post: (post[key], post["id"]), reverse=query.get("direction") == "desc")
