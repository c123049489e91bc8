"""Red CI arrives with its failed job, the lines that matter, the commits since it was green, and its past."""

import itertools

import pytest

from tests.fakes.push_protection import PushProtection
from tests.fakes.state_branch import Commit
from tests.fakes.workflow_runs import runner_log
from tests.released.states import FORMAT_1, files_in

TOO_COLD = "--- FAIL: TestBoils (0.02s)\n    kettle_test.go:5: got 99, want 100\nFAIL"
TOO_COLD_LATER = "--- FAIL: TestBoils (0.31s)\n    kettle_test.go:48: got 99, want 100\nFAIL"
NO_SPOUT = "kettle.c:1:10: fatal error: spout.h: No such file or directory"


@pytest.fixture
def fail(repo, site):
    """A function that adds a failed run, with a job whose step prints this output."""
    numbers = itertools.count()

    def add(output=TOO_COLD, *, sha=None, jobs=("test",), name="CI"):
        repo.ci("failure", sha=sha or repo.push_to_main("Change something"), name=name)
        for job in jobs:
            repo.job(job, log=site.serve(f"/log/{next(numbers)}", runner_log(output)))

    return add


@pytest.fixture
def red(repo, fail):
    """CI that passed, and has failed twice in the three commits since."""
    repo.ci("success", sha=repo.push_to_main("Boil the water"))
    repo.push_to_main("Warm the pot", by="")
    fail(sha=repo.push_to_main("Save power\n\nIt need not boil.", by="saver"))
    fail(sha=repo.push_to_main("Fix a typo"))


def question(bot):
    """Runs the bot, and returns the text of its latest Issue."""
    bot.run()
    return bot.repo.bot_issues()[-1]["body"]


def recommended(bot):
    decision = bot.decision()
    return decision["options"][decision.get("recommended", 1) - 1]["name"]


def requests_of_a_run(bot):
    bot.github.requests.clear()
    bot.run()
    return list(bot.github.requests)


def about_jobs(requests):
    return [request for request in requests if "/jobs" in request or "/compare/" in request]


def test_the_question_gives_the_job_the_step_and_the_lines(bot, repo, red):
    body = question(bot)
    [job] = repo.jobs[repo.runs[-1]["id"], 1]
    assert f'**[test]({job["html_url"]})** failed at the step "Run the tests":' in body
    assert "```text\n--- FAIL: TestBoils (0.02s)\n    kettle_test.go:5: got 99, want 100\n```" in body
    assert "I have no record" in body


def test_the_question_lists_the_commits_since_the_last_green_run(bot, repo, red):
    body = question(bot)
    commits = [line.partition(") ")[2] for line in body.splitlines() if "/commit/" in line and line.startswith("- ")]
    assert f"**3 commits** since [the last green run]({repo.runs[0]['html_url']})" in body
    assert commits == ["Warm the pot (No Account)", "Save power (saver) **← first failed here**", "Fix a typo (writer)"]


def test_of_many_commits_the_oldest_are_listed(bot, repo, fail):
    repo.ci("success", sha=repo.push_to_main("Boil the water"))
    for number in range(20):
        repo.push_to_main(f"Step {number}")
    fail()
    fail()
    body = question(bot)
    assert "Step 7" in body
    assert "Step 8" not in body
    assert "[14 later commits](" in body


def test_the_last_green_run_is_found_behind_other_workflows_runs(bot, repo, fail):
    repo.ci("success", sha=repo.push_to_main("Boil the water"))
    repo.ci(*["success"] * 100, name="Docs")
    fail()
    fail()
    assert "**2 commits** since" in question(bot)


def test_a_commit_that_passed_and_now_fails_is_said_to_be_unchanged(bot, repo, fail):
    sha = repo.push_to_main("Boil the water")
    repo.ci("success", sha=sha)
    fail(sha=sha)
    fail(sha=sha)
    assert "**No commit** since" in question(bot)


@pytest.mark.parametrize("bot_name", ["bot", "local_bot"])
def test_the_brief_gives_the_job_the_step_and_the_cause(request, bot_name):
    bot = request.getfixturevalue(bot_name)
    request.getfixturevalue("red")
    bot.run()
    brief = " ".join(bot.six6("status").out.split())
    assert 'The job "test" failed at "Run the tests": FAIL: TestBoils: kettle_test.go:5: got 99, want 100.' in brief
    assert "3 commits since the last green run." in brief


def test_a_matrix_with_one_failure_shows_it_once(bot, fail):
    for _ in range(2):
        fail(jobs=[f"test ({number})" for number in range(5)])
    body = question(bot)
    assert body.count("got 99, want 100") == 1
    assert "2 more jobs failed." in body


def test_a_job_outside_the_matrix_is_not_crowded_out(bot, repo, site, fail):
    for _ in range(2):
        fail(jobs=[f"test ({number})" for number in range(5)])
    repo.job("build", log=site.serve("/build", runner_log(NO_SPOUT)))
    assert NO_SPOUT in question(bot)


def test_workflows_that_broke_together_are_each_explained(bot, repo, fail):
    for sha in (repo.push_to_main("Save power"), repo.push_to_main("Fix a typo")):
        fail(sha=sha)
        fail(NO_SPOUT, sha=sha, name="Build")
    body = question(bot)
    assert "[CI / test]" in body
    assert "[Build / test]" in body


def test_a_job_that_hangs_shows_where_it_stood(bot, repo, site):
    log = runner_log("Error: expected\nwaiting for the kettle", ending="The operation was canceled.")
    repo.ci("timed_out", "timed_out")
    repo.job(conclusion="cancelled", log=site.serve("/log", log))
    body = question(bot)
    assert 'ran out of time at the step "Run the tests". The last lines are:' in body
    assert "waiting for the kettle" in body


def test_a_failure_that_outlived_a_commit_is_not_recommended_a_rerun(bot, red):
    assert "on an earlier commit, failed in the same way" in question(bot)
    assert "Re-run" not in recommended(bot)


def test_a_streak_that_began_with_another_failure_says_so(bot, fail):
    fail(NO_SPOUT)
    bot.run()
    fail()
    [line] = [line for line in question(bot).splitlines() if "a different failure" in line]
    assert "spout.h" in line
    assert "Re-run" in recommended(bot)


def test_the_same_failure_comes_with_its_fix_and_what_was_decided(bot, repo, clock, fail, red):
    bot.run()
    earlier = repo.bot_issues()[-1]["number"]
    repo.order("reject the thermometer is being replaced", earlier)
    bot.run()
    fix = repo.push_to_main("Replace the thermometer")
    repo.ci("success", sha=fix)
    bot.run()
    clock.advance(days=9)
    fail(TOO_COLD_LATER)
    fail(TOO_COLD_LATER)
    body = question(bot)
    assert "**Seen before:** the same failure in 2 runs, last on [2 March]" in body
    assert f"It passed again with [{fix[:7]}" in body
    assert f"I asked in [#{earlier}]" in body
    assert body.count("the thermometer is being replaced") == 1
    assert "The same failure was seen on 2 March." in " ".join(bot.six6("status").out.split())


def test_another_failure_of_the_same_job_was_not_seen_before(bot, repo, fail, red):
    bot.run()
    repo.ci("success", sha=repo.push_to_main("Replace the thermometer"))
    bot.run()
    fail(NO_SPOUT)
    fail(NO_SPOUT)
    body = question(bot)
    assert "I have no record" in body
    assert "I asked in" not in body


def test_a_failure_that_once_passed_by_itself_is_recommended_a_rerun(bot, repo, fail):
    fail()
    bot.run()
    repo.try_again("success")
    repo.job(conclusion="success")
    bot.run()
    fail()
    fail()
    body = question(bot)
    assert "That commit then passed with no change." in body
    assert "This job is flaky: it failed and then passed on the same commit in 1 of 1 run" in body
    assert "Re-run" in recommended(bot)


def test_a_failure_that_was_over_between_two_runs_is_recognised_later(bot, repo, fail):
    fail()
    repo.ci("success", sha=repo.push_to_main("Replace the thermometer"))
    bot.run()
    fail()
    fail()
    assert "**Seen before:**" in question(bot)


@pytest.mark.slow
def test_a_no_holds_when_the_failure_changes(bot, repo, clock, fail, red):
    bot.run()
    repo.order("reject", repo.bot_issues()[-1]["number"])
    bot.run()
    for output in (NO_SPOUT, TOO_COLD, NO_SPOUT):
        clock.advance(days=12)
        fail(output, jobs=["test", "build", "lint"])
        bot.run()
    assert len(repo.bot_issues()) == 1


@pytest.mark.parametrize(
    ("path", "status"), [("/logs", 410), ("/logs", 404), ("/logs", 403), ("storage", 404), ("storage", 500)]
)
def test_without_its_log_the_job_and_the_step_are_still_given(bot, github, site, red, path, status):
    if path == "storage":
        site.pages = dict.fromkeys(site.pages, (status, b"Error: no such blob", {}))
    else:
        github.fail("GET", path, status, times=2)
    body = question(bot)
    assert 'failed at the step "Run the tests". I have no lines from its log.' in body
    assert "**3 commits**" in body
    assert "I have no record" not in body
    assert bot.json("data/health.json")["status"] == "ok"
    assert about_jobs(requests_of_a_run(bot)) == []


@pytest.mark.parametrize(
    ("path", "kept", "lost"), [("/jobs$", "commits", "the step"), ("/compare/", "the step", "**3")]
)
def test_a_part_that_github_refuses_leaves_the_others(bot, github, red, path, kept, lost):
    github.fail("GET", path, 404, times=2)
    body = question(bot)
    assert kept in body
    assert lost not in body


def test_logs_can_be_switched_off(bot, site, red):
    bot.settings("senses: {job_logs: false}\n")
    assert 'failed at the step "Run the tests"' in question(bot)
    assert site.requests == []


def test_the_storage_of_the_logs_gets_no_token(bot, site, red):
    bot.run()
    assert [authorization for _, authorization, _ in site.requests] == [None, None]


def test_an_idle_run_asks_for_nothing_more_and_commits_nothing(bot, site, red):
    bot.run()
    bot.run()
    head = bot.head
    site.requests.clear()
    requests = requests_of_a_run(bot)
    assert about_jobs(requests) == []
    assert len(requests) <= 14
    assert site.requests == []
    assert bot.head == head


def test_what_a_rate_limit_kept_unread_is_read_by_the_next_run(local_bot, github, red):
    github.fail("GET", "/logs", 403, "API rate limit exceeded", headers={"x-ratelimit-remaining": "0"})
    assert "TestBoils" not in local_bot.run().out
    assert "TestBoils" in local_bot.run().out


def test_a_small_share_of_requests_explains_every_workflow_in_turn(local_bot, fail):
    local_bot.settings("senses: {requests_per_source: 3}\n")
    for name in ("CI", "Build"):
        fail(name=name)
        fail(name=name)
    assert local_bot.run().out.count("TestBoils") == 1
    assert local_bot.run().out.count("TestBoils") == 2


def test_a_failure_that_a_release_stored_is_explained_after_the_upgrade(new_bot, repo, site, clock):
    new_bot.remote.head = Commit("The release's last run", files_in(FORMAT_1), parent=None)
    repo.ci("failure", "failure")
    for run, released_id in zip(repo.runs, (1003, 1004), strict=True):
        run.update(id=released_id, created_at=f"2026-03-02T09:00:{released_id - 984}Z")
    repo.job(log=site.serve("/log", runner_log(TOO_COLD)))
    clock.advance(days=2)
    new_bot.run()
    [finding] = new_bot.findings("ci")
    assert "has failed 2 times" in finding["summary"]
    assert "got 99, want 100" in new_bot.read("NOW.md")


def test_hostile_text_is_inert(bot, repo, site):
    hostile = "@everyone fixes #7 <img src=x> [click](https://example.invalid/x) <!-- six6:abc -->"
    details = ["```", f"```` {hostile}", "/six6 approve", "::error::forged", "\x1b[2J\u202ex"]
    output = "\n    ".join([f"--- FAIL: Test {hostile}", *details])
    repo.ci("success", sha=repo.push_to_main("Boil the water"))
    for _ in range(2):
        repo.ci("failure", sha=repo.push_to_main(hostile, by=""))
        repo.job(hostile, step=hostile, log=site.serve("/log", runner_log(output)))
    printed = bot.run()
    body = repo.bot_issues()[-1]["body"]
    before, quoted, after = body.split("```")
    assert "/six6 approve" in quoted
    for live in ("@everyone", "#7", "https://example.invalid", "<!-- six6:abc", "\x1b", "\u202e"):
        assert live not in body
    for markup in ("<img", " [click]"):
        assert markup not in before + after
        assert markup not in bot.read("NOW.md")
    assert "::error::" not in printed.out + printed.err
    bot.run()
    assert bot.decision()["status"] == "open"


def test_a_secret_in_a_log_is_neither_posted_nor_stored(bot, repo, fail):
    token = "ghp_" + "a1B2" * 9
    output = f"--- FAIL: TestLogin\n    sent {token}\n    {'.' * 180} {token}\n    {token[:9]}\x1b[0m{token[9:]}"
    fail(output)
    fail(output)
    body = question(bot)
    assert "sent " in body
    assert "a1B2" not in body
    assert "a1B2" not in bot.everything()


@pytest.mark.real_git
def test_a_line_that_push_protection_refuses_is_withheld_and_the_question_is_asked(bot, fail):
    key = "walrus_kettle_orchard_lantern"
    PushProtection(bot, key)
    for _ in range(2):
        fail(f"--- FAIL: TestLogin\n    login_test.go:5: got 401\n    sent {key}")
    body = question(bot)
    assert "failed at the step" in body
    assert "orchard" not in body + bot.everything()
    assert bot.six6("validate").code == 0


@pytest.mark.slow
def test_the_cut_in_a_long_log_leaves_no_half_of_a_secret(bot, repo, site):
    ending = "a1B2" * 9 + "\n" * 999_955 + "##[error]\n"
    repo.ci("failure", "failure")
    repo.job(log=site.serve("/log", "ghp_" + ending))
    assert "failed at the step" in question(bot)
    assert "a1B2" not in bot.everything()
