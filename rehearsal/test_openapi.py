"""Our requests and the fake's replies against GitHub's description, and our payloads against GitHub's examples."""

import inspect
import json
import re
from collections import Counter
from dataclasses import replace
from functools import cache, wraps
from urllib.parse import parse_qs, urlsplit

import pytest

from rehearsal.description import Description, Exchange
from rehearsal.runner import kit
from rehearsal.writes import find, perform
from six6_bot.actions import verb_named
from six6_bot.adapters.app import App
from six6_bot.adapters.github import GitHub, alert_summary
from six6_bot.protocol import forge
from six6_bot.protocol.commands import parse_command
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, RateLimited
from six6_bot.protocol.outbox import Action, marker
from six6_bot.protocol.signals import Signal
from six6_bot.senses import payloads
from tests.fakes.app import FakeApp, private_key
from tests.fakes.deployment import Deployment
from tests.fakes.github import TOKEN, Clock, FakeGitHub

REPO = "/repos/{owner}/{repo}"
ISSUE = f"{REPO}/issues/{{issue_number}}"
ENDPOINTS = {
    "GET /user",
    "GET /installation/repositories",
    "POST /app/installations/{installation_id}/access_tokens",
    f"GET {REPO}",
    f"GET {REPO}/installation",
    f"GET {REPO}/collaborators/{{username}}/permission",
    f"GET {REPO}/commits/{{ref}}",
    f"GET {REPO}/milestones",
    f"GET {REPO}/releases",
    f"GET {REPO}/dependabot/alerts",
    f"GET {REPO}/code-scanning/alerts",
    f"GET {REPO}/actions/runs",
    f"GET {REPO}/actions/runs/{{run_id}}",
    f"GET {REPO}/actions/runs/{{run_id}}/jobs",
    f"POST {REPO}/actions/runs/{{run_id}}/rerun-failed-jobs",
    f"GET {REPO}/actions/jobs/{{job_id}}/logs",
    f"GET {REPO}/actions/workflows",
    f"GET {REPO}/actions/workflows/{{workflow_id}}",
    f"GET {REPO}/actions/workflows/{{workflow_id}}/runs",
    f"GET {REPO}/issues",
    f"POST {REPO}/issues",
    f"GET {REPO}/issues/comments",
    f"GET {REPO}/issues/events",
    f"GET {ISSUE}",
    f"GET {ISSUE}/reactions",
    f"PATCH {ISSUE}",
    f"GET {ISSUE}/comments",
    f"POST {ISSUE}/comments",
    f"POST {ISSUE}/labels",
    f"DELETE {ISSUE}/labels/{{name}}",
    f"POST {ISSUE}/assignees",
}
WRITE = "a1" * 8
NOW = Clock().now


class RecordingGitHub(FakeGitHub):
    def __init__(self):
        super().__init__(Clock())
        self.exchanges, self.called = [], set()

    def handle(self, method, target, headers, body):
        status, reply, given = super().handle(method, target, headers, body)
        on_the_wire = reply if isinstance(reply, bytes) else json.loads(json.dumps(reply))
        self.exchanges.append(Exchange(method, target, body, status, on_the_wire, given))
        return status, reply, given


def live_runs(github, folder):
    """The command line, from a first run to an answered question, with two items a page."""
    bot = Deployment(folder, github)
    repo, github.page_size = bot.repo, 2
    repo.private, github.scopes["security-events"] = True, "read"
    bot.run()
    milestone = {"number": 1, "title": "2.0", "state": "open", "due_on": "2026-04-01T00:00:00Z"}
    repo.milestones.append(milestone)
    repo.releases.append({"id": 1, "tag_name": "v1", "published_at": github.clock.tick()})
    repo.open("A change", pull_request={}, milestone=milestone, reactions={"+1": 2})
    for index in range(3):
        number = repo.open(f"Crash {index}")
        repo.comment(number, "Here too", by="hidden")
        repo.label(number, "bug")
        repo.alert(f"Hole {index}", "low")
    repo.close(number, "not_planned")
    repo.reopen(number)
    rule = {"description": "SQL injection", "security_severity_level": "low"}
    found = {"number": 1, "state": "open", "created_at": github.clock.tick(), "html_url": repo.web, "rule": rule}
    repo.code_alerts.append(found)
    repo.ci("success", "failure", "failure", "failure")
    bot.run()
    [question] = [issue for issue in repo.bot_issues() if "CI" in issue["title"]]
    repo.order("reject we are replacing it", question["number"])
    bot.run()
    assert question["state"] == "closed"
    bot.six6("doctor")


def investigations(github):
    repo, hub = github.repo("owner/project"), GitHub(github.url, TOKEN)
    run = repo.runs[-1]
    repo.logs[run["id"]], repo.commits["abc1234"] = f"{github.url}/log", {"spout.py": "+drips = False"}
    [job] = hub.jobs(repo.name, run["id"])
    assert hub.job_log(repo.name, job.id)[1] == repo.logs[run["id"]]
    assert hub.diff(repo.name, "abc1234").patches == repo.commits["abc1234"]
    assert hub.runs(repo.name, "main", str(run["workflow_id"]), "failure").items
    assert hub.is_active(repo.name, str(run["workflow_id"]))
    assert hub.workflows(repo.name)
    assert hub.labelled(repo.name, "bug").items
    assert hub.thread(repo.name, 2)[1]
    assert hub.latest_comments(repo.name).items
    repo.react(2, "+1")
    assert hub.reactions(repo.name, 2)


def every_write(github):
    """With a personal token. GitHub refuses the first Issue for its assignee, and the adapter sends it without."""
    github.login = "owner"
    repo, hub = github.repo("owner/project"), GitHub(github.url, TOKEN)
    opening = Action(verb="open_issue", repo=repo.name, title="T", body=marker(WRITE), assignees=["stranger"])
    number = perform(hub, opening).number
    assert find(hub, opening, WRITE, NOW).number == number
    hub.rewrite(repo.name, number, "Another text")
    for fields in (
        {"verb": "comment", "body": marker(WRITE)},
        {"verb": "label", "labels": ["bug", "area/good first issue"]},
        {"verb": "unlabel", "labels": ["area/good first issue"]},
        {"verb": "assign", "assignees": ["writer"]},
        {"verb": "close", "reason": "completed"},
        {"verb": "reopen"},
        {"verb": "rerun", "number": repo.runs[-1]["id"], "attempt": 1},
    ):
        action = Action(**{"repo": repo.name, "number": number} | fields)
        verb_named(action.verb).may_have_been_undone(hub, action, NOW)
        perform(hub, action)
        assert find(hub, action, WRITE, NOW)


def refusals(github):
    repo, hub = github.repo("owner/refusing"), GitHub(github.url, TOKEN)
    opening, number = Action(verb="open_issue", repo=repo.name, title="T", body="B"), repo.open("Here")
    repo.moved[99] = f"{github.repo('owner/project').api}/issues/1"

    def refused(kind, call, *arguments):
        with pytest.raises(kind):
            call(*arguments)

    refused(Forbidden, GitHub(github.url, "wrong").repository, repo.name)
    refused(Gone, hub.repository, "owner/nothing")
    refused(Gone, hub.thread, repo.name, 99)
    refused(Gone, perform, hub, Action(verb="unlabel", repo=repo.name, number=number, labels=["absent"]))
    refused(Gone, perform, hub, Action(verb="rerun", repo=repo.name, number=1))
    for status, kind in ((429, RateLimited), (502, ForgeError)):
        github.fail("POST", "/issues$", status)
        refused(kind, perform, hub, opening)
    repo.has_issues = False
    refused(Forbidden, perform, hub, opening)


def as_an_app(github):
    FakeApp(github)
    for index in range(20):
        github.repo(f"owner/member-{index}")
    app = App(github.url, "7", private_key())
    assert GitHub(github.url, app.grant("owner/project").token).repository("owner/project").private
    assert len(app.repositories("owner/project")) == len(github.repos)


def public_methods():
    members = ((owner, *member) for owner in (GitHub, App) for member in inspect.getmembers(owner, inspect.isfunction))
    return {(owner, name): method for owner, name, method in members if not name.startswith("_")}


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    github = RecordingGitHub()

    def noted(key, method):
        @wraps(method)
        def call(*arguments, **named):
            github.called.add(key)
            return method(*arguments, **named)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for key, method in public_methods().items():
            patch.setattr(*key, noted(key, method))
        try:
            live_runs(github, tmp_path_factory.mktemp("live"))
            for scenario in (investigations, every_write, refusals, as_an_app):
                scenario(github)
        finally:
            github.stop()
    return github


@pytest.fixture(scope="module")
def description():
    return Description(kit() / "npm/node_modules/@octokit/openapi/generated/api.github.com.json")


def faults(judge, exchanges):
    return sorted(
        {f"{one.method} {one.target.partition('?')[0]}: {fault}" for one in exchanges for fault in judge(one)}
    )


def test_the_scenarios_reach_every_endpoint_and_every_method(recorded, description):
    assert {description.endpoint(one) for one in recorded.exchanges if one.status < 400} == ENDPOINTS
    assert recorded.called == set(public_methods())
    replies = [one for one in recorded.exchanges if one.status < 400 and one.reply != []]
    assert {description.endpoint(one) for one in replies} == ENDPOINTS, "an empty list shows no shape"
    print(len(recorded.exchanges), "exchanges:", sorted(Counter(one.status for one in recorded.exchanges).items()))


def test_our_requests_are_valid(recorded, description):
    found = faults(description.request_faults, recorded.exchanges)
    assert not found, "\n".join(found)


def test_the_fakes_replies_are_valid(recorded, description):
    found = faults(description.reply_faults, recorded.exchanges)
    assert not found, "\n".join(found)


def test_a_repository_is_named_by_its_id_only_where_a_link_did(recorded):
    def parts(address):
        return urlsplit(address).path, parse_qs(urlsplit(address).query)

    links = re.findall(r"<(.+?)>", "".join(one.headers.get("Link", "") for one in recorded.exchanges))
    by_id = [one.target for one in recorded.exchanges if one.target.startswith("/repositories/")]
    assert all(parts(target) in map(parts, links) for target in by_id)
    assert any("after=" in target for target in by_id)
    assert any("page" in parts(target)[1] for target in by_id)


@pytest.mark.parametrize(
    ("method", "target", "sent", "fault"),
    [
        ("GET", "/repos/a/b/tickets", None, "no such endpoint"),
        ("DELETE", "/repos/a/b/issues/1", None, "no such endpoint"),
        ("GET", "/repos/a/b/issues/first", None, "issue_number"),
        ("GET", "/repos/a/b/issues?status=open", None, "unknown parameter status"),
        ("GET", "/repos/a/b/dependabot/alerts?page=2", None, "unknown parameter page"),
        ("GET", "/repos/a/b/issues?state=any", None, "'any' is not one of"),
        ("GET", "/repos/a/b/issues?since=yesterday", None, "date-time"),
        ("POST", "/repos/a/b/issues", None, "a body is required"),
        ("POST", "/repos/a/b/issues", {"body": "B"}, "'title' is a required"),
        ("PATCH", "/repos/a/b/issues/1", {"state_reason": "wontfix"}, "'wontfix' is not one of"),
        ("PATCH", "/repos/a/b/issues/1", {"reason": "completed"}, "unknown field body.reason"),
    ],
)
def test_a_wrong_request_is_rejected(description, method, target, sent, fault):
    [found] = description.request_faults(Exchange(method, target, sent))
    assert fault in found


def test_a_wrong_reply_is_rejected(recorded, description):
    right = next(one for one in recorded.exchanges if description.endpoint(one) == f"POST {REPO}/issues")
    assert not description.reply_faults(right)
    assert description.reply_faults(replace(right, status=200)) == ["status 200 is not listed"]
    for reply, fault in (
        ({key: value for key, value in right.reply.items() if key != "locked"}, "'locked' is a required"),
        (right.reply | {"number": "1"}, "not of type 'integer'"),
        (right.reply | {"state_reason": "wontfix"}, "is not one of"),
        (right.reply | {"created_at": "today"}, "date-time"),
        (right.reply | {"user": right.reply["user"] | {"is_bot": True}}, "unknown field reply.user.is_bot"),
    ):
        [found] = description.reply_faults(replace(right, reply=reply))
        assert fault in found


@cache
def webhooks():
    file = kit() / "npm/node_modules/@octokit/webhooks-examples/api.github.com/index.json"
    return {event["name"]: event["examples"] for event in json.loads(file.read_text(encoding="utf-8"))}


def from_issue(repo, example):
    issue = forge.Issue.model_validate(example["issue"])
    opening, closing = payloads.issue_signal(repo, issue, "outsider"), payloads.closing_signal(repo, issue)
    assert (opening.number, opening.actor) == (example["issue"]["number"], example["issue"]["user"]["login"])
    assert (opening.kind == "pull") == ("pull_request" in example["issue"])
    assert bool(closing) == (example["issue"].get("state") == "closed")
    assert issue.reactions.get("+1") == example["issue"].get("reactions", {}).get("+1")
    # The listing of events has no webhook, so an entry is put together from the same real parts.
    entry = {"id": 1, "event": example["action"], "created_at": issue.updated_at, "actor": example["sender"]}
    event = forge.Event.model_validate(entry | {"issue": example["issue"], "label": example.get("label")})
    return [opening, closing, payloads.event_signal(repo, event)]


def from_comment(repo, example):
    comment = forge.Comment.model_validate(example["comment"])
    signal = payloads.comment_signal(repo, comment, payloads.apparent_trust(comment))
    assert (signal.number, signal.url) == (example["issue"]["number"], example["comment"]["html_url"])
    return [signal, payloads.command_signal(repo, comment, parse_command("/six6 help")), *from_issue(repo, example)]


def from_review_comment(repo, example):
    """A comment on a line of a diff belongs to no Issue, and the bot does not list those. It is a post all the same."""
    assert "issue_url" not in example["comment"]
    assert forge.Post.model_validate(example["comment"]).body == example["comment"]["body"]
    return []


def from_run(repo, example):
    run, real = forge.WorkflowRun.model_validate(example["workflow_run"]), example["workflow_run"]
    assert (run.workflow_id, run.head_sha, run.status) == (real["workflow_id"], real["head_sha"], real["status"])
    assert forge.Workflow.model_validate(example["workflow"]).name == example["workflow"]["name"]
    return []


def from_job(repo, example):
    assert forge.Job.model_validate(example["workflow_job"]).conclusion == (example["workflow_job"]["conclusion"] or "")
    return []


def from_milestone(repo, example):
    signal = payloads.milestone_signal(repo, forge.Milestone.model_validate(example["milestone"]), NOW)
    assert (signal.title, bool(signal.due)) == (example["milestone"]["title"], bool(example["milestone"]["due_on"]))
    return [signal]


def from_release(repo, example):
    real = example["release"]
    signal = payloads.release_signal(repo, forge.Release.model_validate(real))
    assert bool(signal) == (not real["draft"] and not real["prerelease"])
    return [signal]


def from_alert(repo, example):
    alert = forge.Alert.model_validate(example["alert"] | alert_summary(example["alert"]))
    assert alert.summary
    assert alert.severity in ("low", "medium", "high", "critical")
    return []


READERS = {
    "issues": from_issue,
    "issue_comment": from_comment,
    "pull_request_review_comment": from_review_comment,
    "workflow_run": from_run,
    "workflow_job": from_job,
    "milestone": from_milestone,
    "release": from_release,
    "dependabot_alert": from_alert,
    "code_scanning_alert": from_alert,
}


@pytest.mark.parametrize("event", READERS)
def test_every_real_payload_is_read(event):
    assert webhooks()[event]
    for example in webhooks()[event]:
        repo = forge.Repository.model_validate(example["repository"]).full_name
        for signal in filter(None, READERS[event](repo, example)):
            assert Signal.model_validate_json(signal.model_dump_json()) == signal
