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
from rehearsal.recording import RecordingGitHub
from rehearsal.runner import kit
from rehearsal.writes import find, perform
from six6_bot.actions import verb_named
from six6_bot.actions.docs_change import pull_option
from six6_bot.github import ci
from six6_bot.github.app import App
from six6_bot.github.connection import connect
from six6_bot.github.forge import Forge
from six6_bot.protocol import forge
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, Invalid, RateLimited
from six6_bot.protocol.outbox import Action, FileEdit, marker
from six6_bot.protocol.signals import Signal
from six6_bot.sources.github import announcements
from six6_bot.sources.hearing import post_on_thread
from tests.fakes.app import FakeApp, private_key
from tests.fakes.deployment import Deployment
from tests.fakes.github import TOKEN, Clock

REPO = "/repos/{owner}/{repo}"
ISSUE = f"{REPO}/issues/{{issue_number}}"
PULL = f"{REPO}/pulls/{{pull_number}}"
SHORT_REPLIES = {
    f"GET {REPO}/branches/{{branch}}",
    f"GET {REPO}/git/blobs/{{file_sha}}",
    f"GET {REPO}/git/commits/{{commit_sha}}",
    f"GET {REPO}/git/trees/{{tree_sha}}",
    f"POST {REPO}/git/commits",
    f"POST {REPO}/git/refs",
    f"POST {REPO}/git/trees",
    f"GET {REPO}/pulls",
    f"POST {REPO}/pulls",
    f"GET {PULL}/requested_reviewers",
    f"POST {PULL}/requested_reviewers",
}
"""The endpoints whose replies the fake gives without the fields that the bot does not read."""
ENDPOINTS = {
    "GET /user",
    "GET /installation/repositories",
    "POST /app/installations/{installation_id}/access_tokens",
    f"GET {REPO}",
    f"GET {REPO}/installation",
    f"GET {REPO}/collaborators/{{username}}/permission",
    f"GET {REPO}/commits/{{ref}}",
    f"GET {REPO}/commits",
    f"GET {REPO}/tarball/{{ref}}",
    f"GET {REPO}/comments",
    f"GET {REPO}/commits/{{commit_sha}}/comments",
    f"POST {REPO}/commits/{{commit_sha}}/comments",
    f"DELETE {REPO}/comments/{{comment_id}}",
    f"DELETE {REPO}/labels/{{name}}",
    f"GET {REPO}/readme",
    f"GET {REPO}/contents/{{path}}",
    f"GET {REPO}/milestones",
    f"GET {REPO}/releases",
    f"GET {REPO}/dependabot/alerts",
    f"GET {REPO}/code-scanning/alerts",
    f"GET {REPO}/actions/runs",
    f"GET {REPO}/actions/runs/{{run_id}}",
    f"GET {REPO}/actions/runs/{{run_id}}/jobs",
    f"GET {REPO}/actions/runs/{{run_id}}/attempts/{{attempt_number}}/jobs",
    f"GET {REPO}/compare/{{basehead}}",
    f"POST {REPO}/actions/runs/{{run_id}}/rerun-failed-jobs",
    f"GET {REPO}/actions/jobs/{{job_id}}/logs",
    f"GET {REPO}/actions/workflows",
    f"GET {REPO}/actions/workflows/{{workflow_id}}",
    f"GET {REPO}/actions/workflows/{{workflow_id}}/runs",
    f"POST {REPO}/actions/workflows/{{workflow_id}}/dispatches",
    f"GET {REPO}/issues",
    f"POST {REPO}/issues",
    f"GET {REPO}/issues/comments",
    f"GET {ISSUE}",
    f"GET {ISSUE}/reactions",
    f"POST {ISSUE}/reactions",
    f"POST {REPO}/issues/comments/{{comment_id}}/reactions",
    f"POST {REPO}/comments/{{comment_id}}/reactions",
    f"PATCH {ISSUE}",
    f"GET {ISSUE}/comments",
    f"POST {ISSUE}/comments",
    f"POST {ISSUE}/labels",
    f"DELETE {ISSUE}/labels/{{name}}",
    f"POST {ISSUE}/assignees",
    *SHORT_REPLIES,
}
WRITE_ID = "a1" * 8
NOW = Clock().now


def play_live_runs(github, folder):
    """Uses the command line, from a first run to an answered question, with two records a page."""
    bot = Deployment(folder, github)
    repo = bot.repo
    bot.commit("Describe the spout", {"docs/spout.md": "It drips.\n"})
    github.page_size = 2
    repo.private = True
    github.scopes["security-events"] = "read"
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
    alert = {"number": 1, "state": "open", "created_at": github.clock.tick(), "html_url": repo.web, "rule": rule}
    repo.code_alerts.append(alert)
    repo.ci("success", sha=repo.push_to_main("Boil the water"))
    repo.push_to_main("Pour it", by="")
    repo.ci("failure", "failure", "failure", sha=repo.push_to_main("Steep for less time"))
    repo.job()
    bot.run()
    [question] = [issue for issue in repo.bot_issues() if "CI" in issue["title"]]
    repo.order("reject we are replacing it", question["number"])
    bot.run()
    assert question["state"] == "closed"
    assert bot.six6("doctor", "--prove").code == 0


def play_investigations(github):
    """Makes the reads that those runs did not need."""
    repo = github.repo("owner/project")
    adapter = connect(github.url, TOKEN)
    run = repo.runs[-1]
    repo.commits["abc1234"] = {"spout.py": "+drips = False"}
    [job] = adapter.ci.jobs(repo.name, run["id"]).items
    repo.logs[job.id] = f"{github.url}/log"
    assert adapter.ci.job_log(repo.name, job.id)[1] == repo.logs[job.id]
    assert adapter.ci.compare(repo.name, repo.pushed[0]["sha"], run["head_sha"], most=8).total_commits == 2
    assert adapter.diff(repo.name, "abc1234").patches == repo.commits["abc1234"]
    assert adapter.ci.runs(repo.name, "main", str(run["workflow_id"]), "failure").items
    assert not adapter.ci.workflow(repo.name, str(run["workflow_id"])).is_retired
    assert adapter.ci.workflows(repo.name)
    repo.readme = "# Spout"
    assert adapter.files.readme(repo.name).decode() == repo.readme
    repo.files["docs/spout.md"] = "It drips."
    assert adapter.files.listing(repo.name, "docs", "file") == ["docs/spout.md"]
    assert adapter.files.read(repo.name, "docs/spout.md") == b"It drips."
    assert adapter.files.file_or_folder(repo.name, "docs")
    assert adapter.files.archive_address(repo.name)
    assert next(adapter.files.commits(repo.name, NOW))
    repo.comment_on_commit("abc1234", "/six6 why")
    assert adapter.commit_comments(repo.name, 1).items
    assert adapter.issues(repo.name, NOW).items
    assert adapter.labelled(repo.name, "bug").items
    assert adapter.latest_comments(repo.name).items
    assert not adapter.reads_as_a_person(repo.name)
    for post in ("issues/2", f"issues/comments/{repo.comments[0]['id']}", f"comments/{repo.commit_comments[-1]['id']}"):
        adapter.react(repo.name, post)
    repo.react(2, "+1")
    assert adapter.reactions(repo.name, 2)


def play_every_write(github):
    """Makes and finds each kind of write, with a personal token.

    GitHub refuses the first Issue for its assignee, and the adapter sends it again without.
    """
    github.login = "owner"
    repo = github.repo("owner/project")
    adapter = connect(github.url, TOKEN)
    opening = Action(verb="open_issue", repo=repo.name, title="T", body=marker(WRITE_ID), assignees=["stranger"])
    number = perform(adapter, opening).number
    next_runs_adapter = connect(github.url, TOKEN)
    assert find(next_runs_adapter, opening, WRITE_ID, NOW).number == number
    assert adapter.is_self(adapter.issue(repo.name, number).user)
    adapter.rewrite(repo.name, number, "Another text")
    for fields in (
        {"verb": "comment", "body": marker(WRITE_ID)},
        {"verb": "comment_on_commit", "commit": "abc1234", "body": marker(WRITE_ID)},
        {"verb": "label", "labels": ["bug", "area/good first issue"]},
        {"verb": "unlabel", "labels": ["area/good first issue"]},
        {"verb": "assign", "assignees": ["writer"]},
        {"verb": "close", "reason": "completed"},
        {"verb": "reopen"},
        {"verb": "close", "reason": "duplicate", "original": 2},
        {"verb": "request_review", "number": repo.open_pull("A fix", by="visitor"), "assignees": ["writer"]},
        {"verb": "rerun", "number": repo.runs[-1]["id"], "attempt": 1},
    ):
        action = Action(**{"repo": repo.name, "number": number} | fields)
        verb_named(action.verb).may_have_been_undone(adapter, action, NOW)
        perform(adapter, action)
        assert find(adapter, action, WRITE_ID, NOW)


def play_handing_over(github):
    """Opens a draft pull request that changes a file, and starts a workflow."""
    repo = github.repo("owner/project")
    adapter = connect(github.url, TOKEN)
    edit = FileEdit(path="docs/spout.md", new="Wipe it.\n")
    [opening] = pull_option(adapter, repo.name, "Explain the spout", [edit], WRITE_ID).actions
    assert perform(adapter, opening).number == find(adapter, opening, WRITE_ID, NOW).number
    repo.startable_workflows.add("agent.yml")
    perform(adapter, Action(verb="start_workflow", repo=repo.name, workflow="agent.yml", inputs={"subject": "1"}))


def play_refusals(github):
    """Meets each kind of refusal."""
    repo = github.repo("owner/refusing")
    adapter = connect(github.url, TOKEN)
    opening = Action(verb="open_issue", repo=repo.name, title="T", body="B")
    number = repo.open("Here")
    repo.moved[99] = f"{github.repo('owner/project').api}/issues/1"

    def assert_raises(kind, call, *arguments):
        with pytest.raises(kind):
            call(*arguments)

    assert_raises(Forbidden, connect(github.url, "wrong").repository, repo.name)
    assert_raises(Gone, adapter.repository, "owner/nothing")
    assert_raises(Gone, adapter.issue, repo.name, 99)
    assert_raises(Gone, perform, adapter, Action(verb="unlabel", repo=repo.name, number=number, labels=["absent"]))
    assert_raises(Gone, perform, adapter, Action(verb="rerun", repo=repo.name, number=1))
    for status, kind in ((429, RateLimited), (502, ForgeError)):
        github.fail("POST", "/issues$", status)
        assert_raises(kind, perform, adapter, opening)
    assert_raises(Invalid, adapter.keep_unsent, opening)
    repo.has_issues = False
    assert_raises(Forbidden, perform, adapter, opening)


def play_as_an_app(github):
    """Gets a token as an App, and lists more repositories than fit on a page."""
    FakeApp(github)
    for index in range(20):
        github.repo(f"owner/member-{index}")
    app = App(github.url, "7", private_key())
    assert connect(github.url, app.grant("owner/project").token).repository("owner/project").private
    assert len(app.repositories("owner/project")) == len(github.repos)


def public_methods():
    """Returns the public methods of the two adapters, by class and name."""
    methods = {}
    for owner in (Forge, App):
        for name, method in inspect.getmembers(owner, inspect.isfunction):
            if not name.startswith("_"):
                methods[owner, name] = method
    return methods


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The fake GitHub, after every scenario has been played against it."""
    github = RecordingGitHub()

    def recording(key, method):
        @wraps(method)
        def call(*arguments, **named):
            github.called.add(key)
            return method(*arguments, **named)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for key, method in public_methods().items():
            patch.setattr(*key, recording(key, method))
        try:
            play_live_runs(github, tmp_path_factory.mktemp("live"))
            for scenario in (play_investigations, play_every_write, play_handing_over, play_refusals, play_as_an_app):
                scenario(github)
        finally:
            github.stop()
    github.exchanges = [exchange for exchange in github.exchanges if exchange.target != "/graphql"]
    return github


@pytest.fixture(scope="module")
def description():
    """GitHub's OpenAPI description."""
    return Description(kit() / "npm/node_modules/@octokit/openapi/generated/api.github.com.json")


def faults(check, exchanges):
    """Returns the faults that `check` finds in the exchanges, each once and with its request."""
    messages = set()
    for exchange in exchanges:
        path = exchange.target.partition("?")[0]
        messages.update(f"{exchange.method} {path}: {fault}" for fault in check(exchange))
    return sorted(messages)


def test_the_scenarios_reach_every_endpoint_and_every_method(recorded, description):
    assert {description.endpoint(exchange) for exchange in recorded.exchanges if exchange.status < 400} == ENDPOINTS
    assert recorded.called == set(public_methods())
    replies = [exchange for exchange in recorded.exchanges if exchange.status < 400 and exchange.reply != []]
    assert {description.endpoint(exchange) for exchange in replies} == ENDPOINTS, "an empty list shows no shape"
    print(
        len(recorded.exchanges),
        "exchanges:",
        sorted(Counter(exchange.status for exchange in recorded.exchanges).items()),
    )


def test_our_requests_are_valid(recorded, description):
    messages = faults(description.request_faults, recorded.exchanges)
    assert not messages, "\n".join(messages)


def test_the_fakes_replies_are_valid(recorded, description):
    def reply_faults(exchange):
        is_short = description.endpoint(exchange) in SHORT_REPLIES
        return [fault for fault in description.reply_faults(exchange) if not (is_short and "is a required" in fault)]

    messages = faults(reply_faults, recorded.exchanges)
    assert not messages, "\n".join(messages)


def test_a_repository_is_named_by_its_id_only_where_a_link_did(recorded):
    def parts(address):
        return urlsplit(address).path, parse_qs(urlsplit(address).query)

    links = re.findall(r"<(.+?)>", "".join(exchange.headers.get("Link", "") for exchange in recorded.exchanges))
    by_id = [exchange.target for exchange in recorded.exchanges if exchange.target.startswith("/repositories/")]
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
    [message] = description.request_faults(Exchange(method, target, sent))
    assert fault in message


def test_a_wrong_reply_is_rejected(recorded, description):
    right = next(exchange for exchange in recorded.exchanges if description.endpoint(exchange) == f"POST {REPO}/issues")
    assert not description.reply_faults(right)
    assert description.reply_faults(replace(right, status=200)) == ["status 200 is not listed"]
    for reply, fault in (
        ({key: value for key, value in right.reply.items() if key != "locked"}, "'locked' is a required"),
        (right.reply | {"number": "1"}, "not of type 'integer'"),
        (right.reply | {"state_reason": "wontfix"}, "is not one of"),
        (right.reply | {"created_at": "today"}, "date-time"),
        (right.reply | {"user": right.reply["user"] | {"is_bot": True}}, "unknown field reply.user.is_bot"),
    ):
        [message] = description.reply_faults(replace(right, reply=reply))
        assert fault in message


@cache
def webhooks():
    """Returns GitHub's example payloads, by the name of their event."""
    file = kit() / "npm/node_modules/@octokit/webhooks-examples/api.github.com/index.json"
    return {event["name"]: event["examples"] for event in json.loads(file.read_text(encoding="utf-8"))}


def from_issue(repo, example):
    """Checks how an example's issue is read."""
    issue = forge.Issue.model_validate(example["issue"])
    assert issue.number == example["issue"]["number"]
    assert issue.user.login == example["issue"]["user"]["login"]
    assert (issue.pull_request is not None) == ("pull_request" in example["issue"])
    assert issue.reactions.get("+1") == example["issue"].get("reactions", {}).get("+1")
    return []


def from_comment(repo, example):
    """Checks how an example's comment is read, and returns the signal that it would give as a command."""
    comment = forge.Comment.model_validate(example["comment"])
    signal = post_on_thread(repo, comment.number, comment, comment.id)
    assert signal.number == example["issue"]["number"]
    assert signal.url == example["comment"]["html_url"]
    return [signal, *from_issue(repo, example)]


def from_run(repo, example):
    """Checks how an example's workflow run is read."""
    run = ci.WorkflowRun.model_validate(example["workflow_run"])
    real = example["workflow_run"]
    assert run.workflow_id == real["workflow_id"]
    assert run.head_sha == real["head_sha"]
    assert run.status == real["status"]
    assert ci.Workflow.model_validate(example["workflow"]).name == example["workflow"]["name"]
    return []


def from_job(repo, example):
    """Checks how an example's job is read."""
    assert ci.Job.model_validate(example["workflow_job"]).conclusion == (example["workflow_job"]["conclusion"] or "")
    return []


def from_milestone(repo, example):
    """Checks how an example's milestone is read, and returns its signal."""
    signal = announcements.milestone_signal(repo, forge.Milestone.model_validate(example["milestone"]), NOW)
    assert signal.title == example["milestone"]["title"]
    assert bool(signal.due) == bool(example["milestone"]["due_on"])
    return [signal]


def from_release(repo, example):
    """Checks that only a full release gives a signal, and returns it."""
    real = example["release"]
    signal = announcements.release_signal(repo, forge.Release.model_validate(real))
    assert bool(signal) == (not real["draft"] and not real["prerelease"])
    return [signal]


def from_alert(repo, example):
    """Checks that an example's alert gets a summary and a known severity."""
    alert = forge.Alert.model_validate(example["alert"])
    assert alert.summary
    assert alert.severity in ("low", "medium", "high", "critical")
    return []


READERS = {
    "issues": from_issue,
    "issue_comment": from_comment,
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
