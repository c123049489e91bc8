"""The GitHub client sends the right requests, and tells one kind of failure from another."""

from datetime import UTC, datetime, timedelta, timezone

import pytest
import requests
import responses

from six6_bot.github.connection import connect
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, Invalid, RateLimited

API = "http://127.0.0.1:9"
NOW = datetime(2026, 3, 2, tzinfo=UTC)


@pytest.fixture
def client():
    return connect(API, "token")


@responses.activate
def test_since_is_sent_in_utc_with_the_pinned_version(client):
    responses.get(f"{API}/repos/a/b/issues", json=[])
    client.issues("a/b", datetime(2026, 3, 2, 9, tzinfo=timezone(timedelta(hours=9))))
    request = responses.calls[0].request
    assert request.params["since"] == "2026-03-02T00:00:00Z"
    assert request.params["state"] == "all"
    assert request.headers["X-GitHub-Api-Version"] == "2022-11-28"


@responses.activate
def test_a_deleted_user_and_an_empty_body_are_read(client):
    issue = {"number": 1, "user": None, "body": None, "created_at": "2026-01-01T00:00:00Z"}
    responses.get(f"{API}/repos/a/b/issues", json=[issue | {"updated_at": issue["created_at"]}])
    [parsed] = client.issues("a/b", NOW).items
    assert parsed.user.login == "ghost"
    assert parsed.body == ""


@responses.activate
@pytest.mark.parametrize(
    ("reply", "error_class"),
    [
        ({"status": 502, "body": "<html>"}, ForgeError),
        ({"body": requests.Timeout()}, ForgeError),
        ({"status": 201, "body": "not json"}, ForgeError),
        ({"status": 403, "json": {"message": "No"}, "headers": {"x-ratelimit-remaining": "0"}}, RateLimited),
        ({"status": 429, "json": {}}, RateLimited),
        ({"status": 403, "json": {"message": "Resource not accessible by integration"}}, Forbidden),
        ({"status": 410, "json": {"message": "Issues are disabled for this repo"}}, Forbidden),
        ({"status": 410, "json": {"message": "This issue was deleted"}}, Gone),
        ({"status": 422, "json": {"message": "Validation Failed"}}, Invalid),
        ({"status": 307, "json": {"message": "Moved Permanently"}, "headers": {"location": f"{API}/other"}}, Gone),
    ],
)
def test_a_write_is_tried_once_and_its_failure_is_told_apart(client, reply, error_class):
    responses.post(f"{API}/repos/a/b/issues", **reply)
    with pytest.raises(ForgeError) as raised:
        client.open_issue("a/b", "Title", "Body", labels=[], assignees=[])
    assert type(raised.value) is error_class
    assert len(responses.calls) == 1


@responses.activate
def test_a_repositorys_name_has_no_say_in_which_permission_is_missing(client):
    responses.get(f"{API}/repos/actions/releases/issues", status=403, json={"message": "Forbidden"})
    with pytest.raises(Forbidden, match="`issues: write`"):
        client.issues("actions/releases", NOW)


@responses.activate
def test_a_read_is_retried(client):
    responses.get(f"{API}/repos/a/b", status=503)
    responses.get(f"{API}/repos/a/b", json={"full_name": "a/b"})
    assert client.repository("a/b").full_name == "a/b"


@responses.activate
def test_the_token_does_not_follow_a_link_to_another_host(client):
    with pytest.raises(ForgeError):
        client.comments("a/b", datetime.now(UTC), "http://127.0.0.2:9/repositories/1/issues/comments")
    assert not responses.calls
