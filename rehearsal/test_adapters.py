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
from six6_bot.github.app import App
from six6_bot.github.connection import connect
from six6_bot.protocol.errors import Forbidden, Gone
from six6_bot.protocol.outbox import Action, marker
from tests.fakes.app import private_key
from tests.fakes.deployment import CLEAN

REPO = "owner/project"
PERMISSIONS = {"contents": "write", "issues": "write", "metadata": "read"}
WRITE_ID = "a1" * 8
OTHER_WRITE_ID = "b2" * 8
START = datetime.now(UTC) - timedelta(minutes=1)


def initial_data():
    """Returns the accounts, repositories and App that emulate starts with."""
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
    """Starts emulate, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    file = tmp_path / "seed.json"
    file.write_text(json.dumps(initial_data()))
    command = ["node", kit() / "npm/node_modules/emulate/dist/index.js", "start", "--service", "github"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--base-url", address, "--seed", file]
    with subprocess.Popen(command, cwd=tmp_path, env=CLEAN) as server:
        try:
            wait_for(server, port)
            yield address
        finally:
            server.terminate()


def wait_for(server, port):
    """Waits until emulate takes connections."""
    deadline = time.monotonic() + 30
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    pytest.fail("emulate did not start")


@pytest.fixture
def app(url):
    """The adapter for the App."""
    return App(url, "7", private_key())


@pytest.fixture(params=["a person's token", "the App's token"])
def forge(request, url, app):
    """The GitHub adapter, once with each kind of token."""
    return connect(url, app.grant(REPO).token if "App" in request.param else "token-of-owner")


def fetch(url, path):
    """Reads a path of the repository without the adapter, so that the adapter does not check its own work."""
    reply = requests.get(f"{url}/repos/{REPO}/{path}", headers={"Authorization": "token token-of-owner"}, timeout=10)
    reply.raise_for_status()
    return reply.json()


def question(repo=REPO, **fields):
    """Returns an action that opens an Issue with a marker."""
    return Action(verb="open_issue", repo=repo, title="CI is red", body=f"Track it?\n\n{marker(WRITE_ID)}", **fields)


def test_an_issue_is_opened_and_found_again_by_its_marker(forge, url):
    action = question(labels=["needs-decision"], assignees=["owner"])
    assert find(forge, action, WRITE_ID, START) is None
    receipt = perform(forge, action)

    issue = fetch(url, f"issues/{receipt.number}")
    assert issue["title"] == action.title
    assert issue["body"] == action.body
    assert issue["html_url"] == receipt.url
    assert issue["labels"][0]["name"] == "needs-decision"
    assert issue["assignees"][0]["login"] == "owner"
    assert receipt.dropped == []
    assert find(forge, action, WRITE_ID, START) == receipt
    assert find(forge, action, OTHER_WRITE_ID, START) is None


def test_an_unknown_assignee_does_not_lose_the_issue(forge, url):
    assert perform(forge, question(assignees=["nobody"])).dropped == ["nobody"]
    assert len(fetch(url, "issues")) == 1


def test_a_comment_is_found_by_its_marker_and_a_strangers_copy_is_not(forge, url):
    number = perform(forge, question()).number
    action = Action(verb="comment", repo=REPO, number=number, body=f"Done.\n\n{marker(OTHER_WRITE_ID)}")
    perform(connect(url, "token-of-stranger"), action)
    assert find(forge, action, OTHER_WRITE_ID, START) is None

    receipt = perform(forge, action)
    _, ours = fetch(url, f"issues/{number}/comments")
    assert ours["body"] == action.body
    assert ours["html_url"] == receipt.url
    assert find(forge, action, OTHER_WRITE_ID, START) == receipt


def test_each_change_takes_effect_and_is_found_only_afterwards(forge, url):
    number = perform(forge, question()).number

    def change(verb, **fields):
        action = Action(verb=verb, repo=REPO, number=number, **fields)
        assert find(forge, action, WRITE_ID, START) is None
        perform(forge, action)
        assert find(forge, action, WRITE_ID, START).number == number
        return fetch(url, f"issues/{number}")

    assert {label["name"] for label in change("label", labels=["bug", "idea"])["labels"]} == {"bug", "idea"}
    assert [label["name"] for label in change("unlabel", labels=["idea"])["labels"]] == ["bug"]
    assert [person["login"] for person in change("assign", assignees=["owner"])["assignees"]] == ["owner"]
    closed = change("close", reason="not_planned")
    assert closed["state"] == "closed"
    assert closed["state_reason"] == "not_planned"
    assert change("reopen")["state"] == "open"


@pytest.mark.parametrize("name", ["help wanted", "area/ci", "C#"])
def test_a_label_is_removed_whatever_its_name(url, name):
    forge = connect(url, "token-of-owner")
    number = perform(forge, question(labels=["C", name])).number
    perform(forge, Action(verb="unlabel", repo=REPO, number=number, labels=[name]))
    assert [label["name"] for label in fetch(url, f"issues/{number}")["labels"]] == ["C"]


def test_a_rewrite_keeps_the_marker_and_leaves_a_closed_issue_alone(forge, url):
    number = perform(forge, question()).number
    forge.rewrite(REPO, number, "Still red.")
    perform(forge, Action(verb="close", repo=REPO, number=number))
    forge.rewrite(REPO, number, "Too late.")
    assert fetch(url, f"issues/{number}")["body"] == f"Still red.\n\n{marker(WRITE_ID)}"


def test_a_grant_writes_as_the_app_in_its_one_repository(app, url):
    grant = app.grant(REPO)
    forge = connect(url, grant.token)
    author = fetch(url, f"issues/{perform(forge, question()).number}")["user"]
    assert author["login"] == "my-six6[bot]"
    assert author["type"] == "Bot"
    assert grant.permissions == PERMISSIONS

    with pytest.raises((Forbidden, Gone)):
        perform(forge, question("owner/secret"))
    assert perform(connect(url, app.grant("owner/secret").token), question("owner/secret")).number == 1


def test_a_repository_without_the_app_is_named(app):
    with pytest.raises(Forbidden, match="not installed on stranger/theirs"):
        app.grant("stranger/theirs")


def test_the_key_of_another_app_is_refused(url):
    with pytest.raises(Forbidden, match="does not accept the App's key"):
        App(url, "7", private_key("another")).grant(REPO)
