"""The workflow files and action.yml, executed."""

import json

import pytest

from rehearsal.origins import Project
from rehearsal.runner import kit
from tests.fakes.app import FakeApp, private_key
from tests.fakes.github import STATUS, TOKEN, user
from tests.fakes.model import completion

NO = "/six6 reject we are replacing this CI"


def event_on(project, number, name, action, by):
    """Returns a real webhook payload in which the fields that a workflow reads match an issue."""
    events = json.loads((kit() / "npm/node_modules/@octokit/webhooks-examples/api.github.com/index.json").read_bytes())
    examples = next(event["examples"] for event in events if event["name"] == name)
    payload = next(example for example in examples if example["action"] == action)
    issue = project.repo.issues[number]
    payload["repository"]["default_branch"] = "main"
    payload["issue"] |= {field: issue[field] for field in ("labels", "title", "body", "author_association")}
    payload["sender"]["type"] = user(by)["type"]
    return payload


def comment_event(project, number, text, by="owner"):
    """Posts a comment, and returns the payload of its event."""
    comment = project.repo.comment(number, text, by)
    payload = event_on(project, number, "issue_comment", "created", by)
    payload["comment"] |= {field: comment[field] for field in ("body", "author_association")}
    return payload


def ask(actions, project, workflow, payload=None):
    """Makes CI red, runs a workflow, and returns the question that it opens."""
    if project.name == "owner/fork":  # A fork's own CI is read only if it is watched.
        project.commit("Watch the fork", {".github/six6.yml": "watch: [owner/fork]\n"})
    project.repo.ci("failure", "failure")
    result = actions.run(project, workflow, payload=payload)
    questions = [issue for issue in project.repo.bot_issues() if {"name": "needs-decision"} in issue["labels"]]
    assert questions, result.log
    [question] = questions
    return question


def use_app(actions):
    """Installs an App, gives the workflows its id and key, and returns it."""
    app = FakeApp(actions.github)
    actions.variables["SIX6_APP_ID"] = app.variables["SIX6_APP_ID"]
    actions.secrets["SIX6_APP_KEY"] = private_key()
    return app


@pytest.mark.parametrize(
    ("kind", "hourly", "on_comment"), [("fork", "tick.yml", "autoloop.yml"), ("installed", "six6.yml", "six6.yml")]
)
def test_the_schedule_asks_about_red_ci_and_a_comment_answers(request, actions, origins, kind, hourly, on_comment):
    project = request.getfixturevalue(kind)
    assert project.branches == ["main"]

    question = ask(actions, project, hourly, {"schedule": "17 * * * *"})
    assert project.branches == ["main", "six6-state"]
    assert set(origins.pushes) == {(project.name, TOKEN)}
    assert question["state"] == "open"
    assert question["labels"] == [{"name": "needs-decision"}]
    assert all(run["html_url"] in question["body"] for run in project.repo.runs)
    assert "Re-run" in question["body"], "`can-rerun` did not reach the bot"
    assert question["html_url"] in project.read("README.md")
    assert not list(actions.artifacts.iterdir())

    actions.run(project, on_comment, "issue_comment", comment_event(project, question["number"], NO))
    assert question["state"] == "closed"
    assert question["state_reason"] == "not_planned"
    assert len(project.repo.bot_comments(question["number"])) == 1
    assert project.decision()["answer"]["why"] == "we are replacing this CI"
    assert TOKEN not in project.history()


@pytest.mark.parametrize(("kind", "workflow"), [("fork", "autoloop.yml"), ("installed", "six6.yml")])
@pytest.mark.parametrize(
    ("text", "by"),
    [(NO, "another[bot]"), ("Thanks!", "owner"), ("/six6 tell me a story", "stranger")],
    ids=["a bot", "small talk", "a stranger"],
)
def test_a_comment_that_is_no_answer_skips_the_job(request, actions, github, kind, workflow, text, by):
    project = request.getfixturevalue(kind)
    payload = comment_event(project, project.repo.open("A chat"), text, by)
    result = actions.run(project, workflow, "issue_comment", payload)
    assert list(result.jobs.values()) == ["skipped"]
    assert github.requests == []
    assert project.branches == ["main"]


@pytest.mark.parametrize(
    ("kind", "hourly", "on_comment"), [("fork", "tick.yml", "autoloop.yml"), ("installed", "six6.yml", "six6.yml")]
)
def test_a_new_issue_begins_a_conversation_and_a_follow_up_needs_no_prefix(
    request, actions, model, kind, hourly, on_comment
):
    project = request.getfixturevalue(kind)
    actions.run(project, hourly, payload={"schedule": "17 * * * *"})
    actions.variables |= model.variables
    actions.secrets["LLM_API_KEY"] = actions.variables.pop("LLM_API_KEY")
    model.script("assistant", completion({"answer": "## Notes\n\n- A lid"}))
    number = project.repo.open("Notes", "/six6 Draft the notes for the next release.", by="owner")

    actions.run(project, on_comment, "issues", event_on(project, number, "issues", "opened", "owner"))
    assert project.repo.bot_comments(number)[0].startswith("## Notes\n\n- A lid")
    assert project.repo.issues[number]["labels"] == [{"name": "six6"}]
    assert list(project.repo.bot_reactions.values()) == ["eyes"]

    model.script("interpreter", completion({"commands": [{"name": "remember", "argument": "We release on Mondays"}]}))
    actions.run(project, on_comment, "issue_comment", comment_event(project, number, "Mind that we release on Mondays"))
    assert "/six6 forget fact-" in project.repo.bot_comments(number)[1]
    assert "We release on Mondays" in project.read("MEMORY.md")


def test_a_bare_no_on_a_question_is_applied_and_remembered_overnight(actions, fork, github):
    question = ask(actions, fork, "tick.yml")
    actions.run(fork, "autoloop.yml", "issue_comment", comment_event(fork, question["number"], "no"))
    assert question["state"] == "closed"
    assert "CI keeps failing" not in fork.read("MEMORY.md")

    github.clock.advance(days=1)
    actions.run(fork, "meditation.yml")
    assert "CI keeps failing on main. What should happen? No." in fork.read("MEMORY.md")


@pytest.mark.parametrize(
    ("kind", "workflow", "cron"), [("fork", "monitor.yml", "37 8 * * *"), ("installed", "six6.yml", "29 6 * * *")]
)
def test_the_daily_check_keeps_the_dashboard(request, actions, kind, workflow, cron):
    project = request.getfixturevalue(kind)
    question = ask(actions, project, workflow, {"schedule": cron})
    [page] = (actions.artifacts / "six6-dashboard").glob("*.html")
    assert question["html_url"] in page.read_text()
    assert project.repo.threads[STATUS]["labels"] == [{"name": "six6-status"}]


def test_a_missing_permission_fails_the_job_and_the_dashboard_is_still_kept(actions, fork, github):
    del github.scopes["issues"]
    result = actions.run(fork, "monitor.yml", code=1)
    assert "Add `issues: write` to the workflow's `permissions`" in result.log
    [page] = actions.artifacts.glob("six6-dashboard/*.html")
    assert 'class="pill error" href="#health">Broken<' in page.read_text()


def test_a_refused_token_fails_the_job_and_the_artifact_says_so(actions, fork):
    actions.secrets["SIX6_TOKEN"] = "revoked"
    actions.run(fork, "monitor.yml", code=1)
    [page] = actions.artifacts.glob("six6-dashboard/*.html")
    assert "state could not be read" in page.read_text()


def test_pages_publishes_the_dashboard_only_once_its_variable_is_set(actions, fork):
    question = ask(actions, fork, "tick.yml")
    assert actions.run(fork, "pages.yml").jobs == {"pages": "skipped"}
    assert not list(actions.artifacts.iterdir())

    actions.variables["SIX6_PAGES"] = "public"
    actions.run(fork, "pages.yml")
    [page] = (actions.artifacts / "published").iterdir()
    assert page.name == "index.html"
    assert question["html_url"] in page.read_text()
    assert TOKEN not in page.read_text()


@pytest.mark.parametrize(("kind", "workflow"), [("fork", "tick.yml"), ("installed", "six6.yml")])
def test_the_proof_is_started_from_the_actions_tab(request, actions, kind, workflow):
    project = request.getfixturevalue(kind)
    project.repo.ci(None, name="six6", id=1, status="in_progress")  # act gives every run this id.
    result = actions.run(project, workflow, "workflow_dispatch", {"inputs": {"prove": "true"}})
    assert "six6 doctor --live --prove: passed\n" in result.log
    assert "| ok | Have the permission to re-run CI |" in result.log
    assert [issue["state"] for issue in project.repo.threads.values()] == ["closed"]
    assert project.branches == ["main"]


@pytest.mark.parametrize(("kind", "workflow"), [("fork", "tick.yml"), ("installed", "six6.yml")])
def test_without_the_tick_for_the_proof_the_button_makes_a_run(request, actions, kind, workflow):
    project = request.getfixturevalue(kind)
    actions.run(project, workflow, "workflow_dispatch", {"inputs": {"prove": "false"}})
    assert project.branches == ["main", "six6-state"]


def test_a_tag_in_a_fork_releases_nothing(actions, fork):
    result = actions.run(fork, "release.yml", "push", {"ref": "refs/tags/v1.2.3"})
    assert set(result.jobs.values()) == {"skipped"}


def test_with_an_app_the_state_is_pushed_with_its_token(actions, installed, origins):
    app = use_app(actions)
    question = ask(actions, installed, "six6.yml")
    assert question["user"]["login"] == "my-six6[bot]"
    assert {token for _, token in origins.pushes} == set(app.tokens)


def test_the_fleet_is_off_until_its_variable_is_set(actions, fork, github):
    use_app(actions)
    # act works out a matrix even for a job that it will skip, and stops at the empty one.
    result = actions.run(fork, "fleet.yml", job="plan")
    assert result.jobs == {"plan": "skipped"}
    assert github.requests == []


def test_the_fleet_runs_each_repository_with_its_own_token_and_gives_one_brief(actions, fork, origins):
    app = use_app(actions)
    actions.variables["SIX6_FLEET"] = "true"
    fork.commit("Give each repository a job", {".github/six6.yml": "fleet:\n  per_job: 1\n"})
    red = Project(origins, "owner/red")
    green = Project(origins, "owner/green")
    red.repo.ci("failure", "failure")
    green.repo.ci("success")

    result = actions.run(fork, "fleet.yml")
    assert list(result.jobs.values()) == ["success"] * 4
    assert {(repo, *app.tokens[token]) for repo, token in origins.pushes} == {(red.name, "red"), (green.name, "green")}
    assert len(red.repo.bot_issues()) == 1
    assert green.repo.bot_issues() == []
    assert fork.branches == ["main"]
    assert "2 repositories: 1 decision, 0 failed" in result.log
    assert red.repo.bot_issues()[0]["html_url"] in result.log
