"""The dashboard of a live bot: made by hand, kept as an artifact after a run, or published by pages.yml."""

import shlex
from pathlib import Path

import pytest
import yaml

from tests.fakes.github import TOKEN
from tests.views.dashboard.reading import Page, page_of

PAGES_WORKFLOW = Path(__file__).parents[3] / ".github/workflows/pages.yml"


def test_it_links_to_the_branch_and_is_the_actions_output(bot, tmp_path):
    bot.remember("We release on Mondays")
    head = bot.head
    action_output = tmp_path / "out"
    page = page_of(bot, GITHUB_OUTPUT=str(action_output))
    assert "https://github.com/owner/project/blob/six6-state/memory/2026-03-02.md" in page.links("memory")
    assert action_output.read_text() == f"dashboard={page.path}\n"
    assert bot.head == head


def test_a_question_links_to_its_issue_and_its_comment_answers_it(bot, repo):
    number = bot.asked()
    page = page_of(bot)
    assert repo.issues[number]["html_url"] in page.links("owed")
    repo.comment(number, page.command("approve"))
    bot.run()
    assert bot.decision()["status"] == "approved"
    assert "(chosen)" in page_of(bot).text("decisions")


def test_its_hints_are_comments_and_it_holds_no_path_or_token(bot, tmp_path):
    page = page_of(bot)
    assert page.command("idea") == "/six6 idea Your idea"
    assert str(tmp_path) not in page.path.read_text()
    assert TOKEN not in page.path.read_text()


@pytest.mark.parametrize(
    ("conclusions", "state"),
    [(["success"], "Well"), (["success", "failure", "skipped"], "Broken"), (["cancelled"], "Silent")],
)
def test_actions_tells_a_quiet_bot_from_a_failing_one(bot, repo, clock, conclusions, state):
    clock.advance(days=46)
    repo.ci(*conclusions, name="six6 tick")
    repo.ci("success", name="six6 pages")
    repo.ci("success", name="CI")
    assert page_of(bot).state == state


def test_a_failed_job_links_to_its_log(bot, repo):
    repo.ci("failure", name="six6 tick")
    assert repo.runs[-1]["html_url"] in page_of(bot).links("alerts")


def test_a_workflow_that_github_switched_off_is_named(bot, repo, clock):
    repo.ci("success", name="six6 tick")
    repo.workflows["six6 tick"] = "disabled_inactivity"
    clock.advance(days=46)
    alerts = page_of(bot).text("alerts")
    assert "has not run for 46 days" in alerts
    assert "Switched off after 60 quiet days: six6 tick" in alerts


def test_without_a_look_at_actions_it_does_not_claim_to_know(bot, github, clock):
    del github.scopes["actions"]
    clock.advance(days=46)
    alerts = page_of(bot).text("alerts")
    assert "no sign of a run for 46 days" in alerts
    assert "It may only be quiet" in alerts


def test_a_token_that_github_refuses_is_at_the_top(bot):
    page = page_of(bot, GITHUB_TOKEN="revoked")
    assert page.state == "Broken"
    assert "token" in page.text("alerts")


@pytest.mark.real_git
def test_the_artifact_knows_of_the_run_before_it_without_asking_github(bot, github, clock, tmp_path):
    base_dir = ("--base-dir", tmp_path / "runner")
    clock.advance(days=46)
    assert bot.six6("run", *base_dir).code == 0
    github.requests.clear()
    assert page_of(bot, *base_dir).state == "Well"
    assert github.requests == []

    bot.hook("echo 'GH006: Protected branch update failed'; exit 1")
    bot.repo.open("Crash on save")
    assert bot.six6("run", *base_dir).code == 1
    page = page_of(bot, *base_dir)
    assert page.state == "Broken"
    assert "The last run failed. The push to six6-state was refused" in page.text("alerts")


@pytest.mark.real_git
def test_a_branch_that_cannot_be_read_gives_a_page_that_says_so(bot, tmp_path, monkeypatch):
    clone = bot.clone()
    monkeypatch.setattr(bot, "clone", lambda: clone)
    bot.origin.rename(tmp_path / "moved.git")
    page = page_of(bot, code=1)
    assert page.state == "Broken"
    assert "The branch six6-state could not be read" in page.text("alerts")


def test_the_pages_workflow_makes_a_true_page_with_only_its_own_permissions(bot, repo, github, clock):
    job = yaml.safe_load(PAGES_WORKFLOW.read_text())["jobs"]["publish"]
    [command] = [step["with"]["command"] for step in job["steps"] if step["uses"] == "./"]
    clock.advance(days=46)
    repo.ci("success", name="six6 tick")
    github.scopes = job["permissions"]
    writes_before = list(github.writes)
    assert bot.six6(*shlex.split(command)).code == 0
    assert Page(bot.checkout / "_site/index.html").state == "Well"
    assert github.writes == writes_before


def test_its_cost_is_what_the_provider_billed_and_what_usage_says_in_each_month(bot, repo, model, clock):
    bot.variables |= model.variables
    bot.settings(f"models: {{prices: {{{model.variables['LLM_MODEL']}: {{input: 1000, output: 2000}}}}}}")
    for title in ("Crash on save", "Crash on load"):
        calls_before = len(model.requests)
        repo.open(title)
        bot.run()
        calls = len(model.requests) - calls_before
        total = bot.six6("usage", "--json").json["total"]
        tokens = total["input_tokens"] + total["output_tokens"]
        dollars = (total["input_tokens"] + 2 * total["output_tokens"]) / 1000
        page = page_of(bot)
        assert calls > 0
        assert page.table("cost")[-1] == ["Total", str(calls), "0", f"{tokens:,}", f"${dollars:,.2f}"]
        assert f"Tokens this month{tokens:,} of" in page.text("cost")
        clock.advance(days=29, hours=20)
    assert "No model call this month" in page_of(bot).text("cost")
