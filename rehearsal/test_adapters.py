"""The adapters against emulate, a stand-in for GitHub that shares no assumptions with our own fake."""

import json
import socket
import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
import requests

from rehearsal.runner import kit
from rehearsal.writes import find, perform
from six6_bot.adapters.app import App
from six6_bot.adapters.github import GitHub
from six6_bot.protocol.errors import Forbidden, Gone
from six6_bot.protocol.outbox import Action, marker
from tests.fakes.app import private_key
from tests.fakes.deployment import CLEAN

REPO = "owner/project"
PERMISSIONS = {"contents": "write", "issues": "write", "metadata": "read"}
WRITE, ANOTHER = "a1" * 8, "b2" * 8
START = datetime.now(UTC) - timedelta(minutes=1)


def seed():
    people = ("owner", "stranger")
    installation = {"installation_id": 1, "account": "owner", "repository_selection": "all"}
    app = {"app_id": 7, "slug": "my-six6", "name": "My six6", "private_key": private_key(), "permissions": PERMISSIONS}
    return {
        "tokens": {f"token-of-{login}": {"login": login, "scopes": ["repo"]} for login in people},
        "github": {
            "users": [{"login": login} for login in people],
            "repos": [
                {"owner": "owner", "name": "project"},
                {"owner": "owner", "name": "secret", "private": True},
                {"owner": "stranger", "name": "theirs"},
            ],
            "apps": [app | {"installations": [installation]}],
        },
    }


@pytest.fixture
def url(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address, file = f"http://127.0.0.1:{port}", tmp_path / "seed.json"
    file.write_text(json.dumps(seed()))
    command = ["node", kit() / "npm/node_modules/emulate/dist/index.js", "start", "--service", "github"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--base-url", address, "--seed", file]
    with subprocess.Popen(command, cwd=tmp_path, env=CLEAN) as server:
        try:
            wait_for(server, port)
            yield address
        finally:
            server.terminate()


def wait_for(server, port):
    deadline = time.monotonic() + 30
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    pytest.fail("emulate did not start")


@pytest.fixture
def app(url):
    return App(url, "7", private_key())


@pytest.fixture(params=["a person's token", "the App's token"])
def forge(request, url, app):
    return GitHub(url, app.grant(REPO).token if "App" in request.param else "token-of-owner")


def seen(url, path):
    """Read without the adapter, which must not be its own witness."""
    reply = requests.get(f"{url}/repos/{REPO}/{path}", headers={"Authorization": "token token-of-owner"}, timeout=10)
    reply.raise_for_status()
    return reply.json()


def question(repo=REPO, **fields):
    return Action(verb="open_issue", repo=repo, title="CI is red", body=f"Track it?\n\n{marker(WRITE)}", **fields)


def test_an_issue_is_opened_and_found_again_by_its_marker(forge, url):
    action = question(labels=["needs-decision"], assignees=["owner"])
    assert find(forge, action, WRITE, START) is None
    receipt = perform(forge, action)

    issue = seen(url, f"issues/{receipt.number}")
    assert (issue["title"], issue["body"], issue["html_url"]) == (action.title, action.body, receipt.url)
    assert (issue["labels"][0]["name"], issue["assignees"][0]["login"]) == ("needs-decision", "owner")
    assert receipt.dropped == []
    assert find(forge, action, WRITE, START) == receipt
    assert find(forge, action, ANOTHER, START) is None


def test_an_unknown_assignee_does_not_lose_the_issue(forge, url):
    assert perform(forge, question(assignees=["nobody"])).dropped == ["nobody"]
    assert len(seen(url, "issues")) == 1


def test_a_comment_is_found_by_its_marker_and_a_strangers_copy_is_not(forge, url):
    number = perform(forge, question()).number
    action = Action(verb="comment", repo=REPO, number=number, body=f"Done.\n\n{marker(ANOTHER)}")
    perform(GitHub(url, "token-of-stranger"), action)
    assert find(forge, action, ANOTHER, START) is None

    receipt = perform(forge, action)
    _, ours = seen(url, f"issues/{number}/comments")
    assert (ours["body"], ours["html_url"]) == (action.body, receipt.url)
    assert find(forge, action, ANOTHER, START) == receipt


def test_each_change_takes_effect_and_is_found_only_afterwards(forge, url):
    number = perform(forge, question()).number

    def after(verb, **fields):
        action = Action(verb=verb, repo=REPO, number=number, **fields)
        assert find(forge, action, WRITE, START) is None
        perform(forge, action)
        assert find(forge, action, WRITE, START).number == number
        return seen(url, f"issues/{number}")

    assert {label["name"] for label in after("label", labels=["bug", "idea"])["labels"]} == {"bug", "idea"}
    assert [label["name"] for label in after("unlabel", labels=["idea"])["labels"]] == ["bug"]
    assert [person["login"] for person in after("assign", assignees=["owner"])["assignees"]] == ["owner"]
    closed = after("close", reason="not_planned")
    assert (closed["state"], closed["state_reason"]) == ("closed", "not_planned")
    assert after("reopen")["state"] == "open"


@pytest.mark.parametrize("name", ["help wanted", "area/ci", "C#"])
def test_a_label_is_removed_whatever_its_name(url, name):
    forge = GitHub(url, "token-of-owner")
    number = perform(forge, question(labels=["C", name])).number
    perform(forge, Action(verb="unlabel", repo=REPO, number=number, labels=[name]))
    assert [label["name"] for label in seen(url, f"issues/{number}")["labels"]] == ["C"]


def test_a_rewrite_keeps_the_marker_and_leaves_a_closed_issue_alone(forge, url):
    number = perform(forge, question()).number
    forge.rewrite(REPO, number, "Still red.")
    perform(forge, Action(verb="close", repo=REPO, number=number))
    forge.rewrite(REPO, number, "Too late.")
    assert seen(url, f"issues/{number}")["body"] == f"Still red.\n\n{marker(WRITE)}"


def test_a_grant_writes_as_the_app_in_its_one_repository(app, url):
    grant = app.grant(REPO)
    forge = GitHub(url, grant.token)
    author = seen(url, f"issues/{perform(forge, question()).number}")["user"]
    assert (author["login"], author["type"], grant.permissions) == ("my-six6[bot]", "Bot", PERMISSIONS)

    with pytest.raises((Forbidden, Gone)):
        perform(forge, question("owner/secret"))
    assert perform(GitHub(url, app.grant("owner/secret").token), question("owner/secret")).number == 1


def test_a_repository_without_the_app_is_named(app):
    with pytest.raises(Forbidden, match="not installed on stranger/theirs"):
        app.grant("stranger/theirs")


def test_the_key_of_another_app_is_refused(url):
    with pytest.raises(Forbidden, match="does not accept the App's key"):
        App(url, "7", private_key("another")).grant(REPO)
