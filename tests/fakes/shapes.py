"""Fills the fake GitHub's records with the fields that GitHub's OpenAPI description requires.

The records themselves stay small, and a record's own value wins over a filler. rehearsal/test_openapi.py checks the
result.
"""

import re
from base64 import b64encode
from functools import cache
from urllib.parse import quote
from zlib import crc32

_URL = "http://127.0.0.1:9"
"""For the addresses that the bot never follows."""
_LONG_AGO = "2020-01-01T00:00:00Z"
_SHA = "0" * 40


def _fields(value, names):
    """Returns a field with this value for each of the space-separated names."""
    return dict.fromkeys(names.split(), value)


def _urls(names):
    """Returns a field `NAME_url` for each of the space-separated names."""
    return {f"{name}_url": _URL for name in names.split()}


_NODE = {"id": 1, "node_id": "node", "url": _URL}
_DATED = _NODE | {"html_url": _URL, "created_at": _LONG_AGO, "updated_at": _LONG_AGO}
_USER = _NODE | {"gravatar_id": "", "site_admin": False}
_USER |= _urls("avatar events followers following gists html organizations received_events repos starred subscriptions")
_PROFILE = _DATED | _fields(None, "bio blog company email hireable location name")
_PROFILE |= _fields(0, "followers following public_gists public_repos")
_MINIMAL_REPOSITORY = _NODE | {"description": None, "fork": False}
_MINIMAL_REPOSITORY |= _urls(
    "archive assignees blobs branches collaborators comments commits compare contents contributors deployments"
    " downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels"
    " languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags"
    " teams trees"
)
_REPOSITORY = _DATED | _urls("clone git ssh svn") | {"pushed_at": _LONG_AGO}
_REPOSITORY |= _fields(None, "homepage language license mirror_url")
_REPOSITORY |= _fields(False, "archived disabled has_discussions has_downloads has_pages has_projects has_wiki")
_REPOSITORY |= _fields(
    0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count"
)
_ISSUE = _NODE | _urls("comments events labels") | {"locked": False}
_PULL = _urls("diff html patch") | {"url": _URL}
_REACTIONS = _fields(0, "+1 -1 laugh confused heart hooray eyes rocket")
_LABEL = _NODE | {"description": None, "color": "ededed", "default": False}
_MILESTONE = _DATED | _urls("labels") | _fields(None, "creator description due_on closed_at")
_MILESTONE |= {"number": 1, "title": "", "state": "open", "open_issues": 0, "closed_issues": 0}
_RUN = _NODE | _urls("jobs logs check_suite cancel rerun artifacts workflow")
_RUN |= {"run_number": 1, "head_commit": None, "pull_requests": []}
_JOB = _NODE | _urls("run check_run") | _fields(_LONG_AGO, "created_at started_at completed_at")
_JOB |= _fields(None, "workflow_name head_branch runner_id runner_name runner_group_id runner_group_name")
_JOB |= {"head_sha": _SHA, "status": "completed", "labels": []}
_RELEASE = _NODE | _urls("html assets upload tarball zipball") | _fields(False, "draft prerelease")
_RELEASE |= {"created_at": _LONG_AGO, "published_at": None, "name": None, "target_commitish": "main", "assets": []}
_FILE = _urls("blob contents raw") | _fields(0, "additions deletions changes") | {"sha": _SHA, "status": "modified"}
_ALERT = {"url": _URL, "updated_at": _LONG_AGO} | _fields(None, "fixed_at dismissed_at dismissed_by dismissed_reason")
_ALERT |= {"dismissed_comment": None}
_ADVISORY = _fields(_LONG_AGO, "published_at updated_at") | _fields(None, "cve_id withdrawn_at")
_ADVISORY |= {"ghsa_id": "GHSA-2222-2222-2222", "description": "", "cvss": {"score": 0, "vector_string": None}}
_ADVISORY |= _fields([], "cwes identifiers references")
_INSTALLATION = _urls("html access_tokens repositories") | _fields(_LONG_AGO, "created_at updated_at")
_INSTALLATION |= _fields(None, "single_file_name suspended_by suspended_at")
_INSTALLATION |= {"app_id": 7, "app_slug": "my-six6", "target_id": 1, "target_type": "Organization", "events": []}
_INSTALLATION |= {"repository_selection": "selected"}


def user(login):
    """Returns the short form of an account, which the fake's records hold."""
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


@cache
def account(login):
    return _USER | user(login) | {"id": crc32(login.encode())}


def _user(person):
    if not person:
        return person
    return account(person["login"]) | person


def _minimal_repository(repo):
    named = {"id": repo.id, "name": repo.name.partition("/")[2], "full_name": repo.name, "html_url": repo.web}
    return _MINIMAL_REPOSITORY | named | {"private": repo.private, "owner": account("owner")}


def repository(repo):
    """Returns a repository as a listing gives it."""
    settings = {"has_issues": repo.has_issues, "default_branch": repo.default_branch}
    return _REPOSITORY | _minimal_repository(repo) | settings


def _issue(issue):
    assignees = [_user(person) for person in issue["assignees"]]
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


def workflow_file(name):
    return f".github/workflows/{quote(name.lower().replace(' ', '-'))}.yml"


def _run(run, repository_fields):
    derived = {"path": workflow_file(run["name"]), "updated_at": run["created_at"]}
    return _RUN | derived | _fields(repository_fields, "repository head_repository") | run


def _runs(page, repo):
    repository_fields = _minimal_repository(repo)
    return page | {"workflow_runs": [_run(run, repository_fields) for run in page["workflow_runs"]]}


def _workflow(workflow):
    name = workflow.get("name", "CI")
    return _DATED | _urls("badge") | {"name": name, "path": workflow_file(name)} | workflow


def _jobs(page):
    return {"total_count": len(page["jobs"]), "jobs": [_JOB | job for job in page["jobs"]]}


def _workflows(page):
    workflows = [_workflow(workflow) for workflow in page["workflows"]]
    return {"total_count": len(workflows), "workflows": workflows}


def _commit(commit):
    inner = {"url": _URL, "author": None, "committer": None, "comment_count": 0, "tree": {"sha": _SHA, "url": _URL}}
    outer = {"node_id": "node", "url": _URL, "comments_url": _URL, "author": None, "committer": None, "parents": []}
    return outer | commit | {"commit": inner | commit["commit"], "files": [_FILE | file for file in commit["files"]]}


def _dependabot_alert(alert):
    package = {"ecosystem": "npm"} | alert["dependency"]["package"]
    vulnerability = {"package": package, "severity": alert["security_advisory"]["severity"]}
    vulnerability |= {"vulnerable_version_range": "< 1", "first_patched_version": None}
    advisory = _ADVISORY | {"vulnerabilities": [vulnerability]} | alert["security_advisory"]
    parts = {"dependency": {"package": package}, "security_advisory": advisory, "security_vulnerability": vulnerability}
    return _ALERT | alert | parts


def _listed_commit(commit):
    return _commit({"html_url": _URL, "files": []} | commit | {"author": _user(commit.get("author"))})


def _comparison(comparison):
    base = _listed_commit({"sha": _SHA, "commit": {"message": ""}})
    fields = _urls("permalink diff patch") | {"url": _URL, "base_commit": base, "merge_base_commit": base}
    fields |= {"status": "ahead", "ahead_by": comparison["total_commits"], "behind_by": 0}
    return fields | comparison | {"commits": [_listed_commit(commit) for commit in comparison["commits"]]}


_FILLER_BY_PATH = {
    r"issues(/\d+(/assignees)?)?": _issue,
    r"issues(/\d+)?/comments": _comment,
    r"issues/\d+/reactions": lambda reaction: {"node_id": "node"} | reaction | {"user": _user(reaction["user"])},
    r"issues/\d+/labels(/.+)?": lambda label: _LABEL | _fields(None, "archived_at archived_by") | label,
    r"actions/runs/\d+(/attempts/\d+)?/jobs": _jobs,
    r"compare/.+": _comparison,
    r"actions/workflows": _workflows,
    r"actions/workflows/\d+": _workflow,
    r"commits": _listed_commit,
    r"commits/\w+": _commit,
    r"(commits/\w+/)?comments": lambda comment: _fields(None, "path position line") | _comment(comment),
    r"milestones": lambda milestone: _MILESTONE | milestone,
    r"releases": lambda release: _RELEASE | {"author": account("owner")} | release,
    r"dependabot/alerts": _dependabot_alert,
    r"code-scanning/alerts": lambda alert: (
        _ALERT | _urls("instances") | _fields({}, "tool most_recent_instance") | alert
    ),
    r"collaborators/[^/]+/permission": lambda access: {"role_name": access["permission"], "user": None} | access,
}


def filled(repo, subpath, body):
    """Returns the reply to a path within a repository, with every required field. `body` is left as it is."""
    if not subpath:
        counts = _fields(0, "network_count subscribers_count")
        return repository(repo) | counts | body | {"owner": _user(body["owner"])}
    if subpath.endswith("/runs"):
        return _runs(body, repo)
    if re.fullmatch(r"actions/runs/\d+", subpath):
        return _run(body, _minimal_repository(repo))
    for pattern, fill in _FILLER_BY_PATH.items():
        if re.fullmatch(pattern, subpath):
            return [fill(record) for record in body] if isinstance(body, list) else fill(body)
    return body


def profile(login):
    """Returns the reply to `GET /user`."""
    return _PROFILE | account(login) | {"user_view_type": "public"}


def installation(permissions):
    """Returns the App's installation, with these permissions."""
    return _INSTALLATION | {"id": 1, "account": None, "permissions": permissions}


def error(message):
    """Returns the body of an error reply."""
    return {"message": message, "documentation_url": _URL}


def file(name, text):
    """Returns a file of the default branch, with its content."""
    addresses = _urls("html git download") | {"url": _URL, "_links": {"self": _URL, "git": _URL, "html": _URL}}
    content = {"type": "file", "encoding": "base64", "content": b64encode(text.encode()).decode(), "size": len(text)}
    return addresses | content | {"name": name, "path": name, "sha": _SHA}


def commit(repo, sha):
    """Returns a commit with its patches."""
    files = [{"filename": name, "patch": patch} for name, patch in repo.commits[sha].items()]
    message = repo.commit_messages.get(sha, "A change")
    author = account(repo.commit_authors[sha]) if sha in repo.commit_authors else None
    fields = {"sha": sha, "commit": {"message": message}, "files": files, "author": author}
    return fields | {"html_url": f"{repo.web}/commit/{sha}"}
