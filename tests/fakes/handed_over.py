"""The fake GitHub's side of handing work on: new pull requests, requests for a review, and started workflows."""

import re
from urllib.parse import unquote

from tests.fakes.failure import Failure
from tests.fakes.git_data import hash_of, read_git, write_git
from tests.fakes.pulls import read_pull
from tests.fakes.shapes import user

_PATHS = re.compile(r"(?:git|branches)/.+|pulls|pulls/\d+/requested_reviewers|actions/workflows/[^/]+/dispatches")


def is_about_work(subpath):
    return bool(_PATHS.fullmatch(subpath))


def answer_about_work(repo, method, subpath, query, body, login):
    """Returns the status, body and headers of the reply."""
    if method == "GET":
        return 200, _read(repo, subpath, query), {}
    if subpath.endswith("/dispatches"):
        _start_workflow(repo, unquote(subpath.split("/")[2]), body)
        return 204, b"", {}
    if subpath.endswith("/requested_reviewers"):
        return 201, _request_review(repo, int(subpath.split("/")[1]), body["reviewers"], login), {}
    if subpath == "pulls":
        return 201, _open_pull(repo, body, login), {}
    return 201, write_git(repo, subpath, body), {}


def _read(repo, subpath, query):
    if subpath == "pulls":
        branch = query["head"].partition(":")[2]
        return [_in_short(repo, number) for number, pull in repo.pulls.items() if pull.branch == branch]
    if subpath.endswith("/requested_reviewers"):
        events = repo.events_on(int(subpath.split("/")[1]))
        logins = [event["requested_reviewer"]["login"] for event in events if event["event"] == "review_requested"]
        return {"users": [user(login) for login in logins], "teams": []}
    return read_git(repo, subpath)


def _in_short(repo, number):
    """Returns a pull request as a listing has it."""
    pull = read_pull(repo, int(number))
    return {name: value for name, value in pull.items() if name not in ("mergeable", "comments")}


def _start_workflow(repo, file, body):
    if file not in repo.startable_workflows:
        raise Failure(404, "Not Found")
    repo.started_workflows.append((file, body["inputs"]))


def _request_review(repo, number, logins, by):
    if any(login not in repo.access for login in logins):
        raise Failure(422, "Reviews may only be requested from collaborators.")
    for login in logins:
        repo.request_review(number, login, by)
    return _in_short(repo, number)


def _open_pull(repo, body, login):
    """As on the site, only a pull request that is still open keeps a second one from the same branch away."""
    if not repo.lets_actions_open_pulls:
        raise Failure(403, "GitHub Actions is not permitted to create or approve pull requests.")
    hash_of(repo, f"refs/heads/{body['head']}")
    earlier = [number for number, pull in repo.pulls.items() if pull.branch == body["head"]]
    if any(repo.threads[number]["state"] == "open" for number in earlier):
        raise Failure(422, "A pull request already exists.")
    number = repo.open_pull(body["title"], body["body"], login, draft=body["draft"])
    repo.pulls[number].branch = body["head"]
    return read_pull(repo, int(number))
