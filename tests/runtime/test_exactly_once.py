"""Whatever is lost, killed, raced or rolled back, nothing is written twice."""

import re
import shlex
from pathlib import Path

import pytest

from six6_bot.protocol.outbox import marker
from tests.fakes.deployment import BRANCH, git


def test_an_issue_whose_reply_was_lost_is_found_and_its_answer_understood(bot, repo, github):
    github.fail("POST", "/issues$", 502, after=True)
    repo.ci("failure", "failure")
    bot.run(code=1)
    assert github.writes == ["POST /repos/owner/project/issues"]
    repo.comment(1, "no")
    bot.run()
    assert len(repo.issues) == 1
    assert bot.decision()["status"] == "rejected"
    assert bot.json("data/health.json")["status"] == "ok"


def test_a_write_that_never_arrived_is_repeated_only_after_its_claim_ends(bot, repo, github, clock):
    """A run claims a write before it sends it. While the claim lasts, that run might still be sending."""
    github.fail("POST", "/issues$", 502)
    repo.ci("failure", "failure")
    bot.run(code=1)
    clock.advance(minutes=22)
    bot.run()
    assert not repo.issues
    clock.advance(minutes=2)
    bot.run()
    assert len(repo.issues) == 1


@pytest.mark.real_git
@pytest.mark.parametrize("fatal_path", ["rerun-failed-jobs$", "/comments$"])
def test_a_run_killed_between_writes_is_finished_by_the_next(bot, repo, github, clock, fatal_path):
    number = bot.asked()
    repo.comment(number, "yes")
    github.during("POST", fatal_path, lambda: process.kill())
    process = bot.start()
    process.communicate()
    clock.advance(hours=1)
    bot.run()
    assert len(repo.reruns) == 1
    assert len(repo.bot_comments(number)) == 1
    assert repo.issues[number]["state"] == "closed"


def test_an_unconfirmed_rerun_is_reported_and_not_repeated(bot, repo, github, clock):
    number = bot.asked()
    repo.comment(number, "yes")
    github.fail("POST", "rerun-failed-jobs$", 504)
    bot.run(code=1)
    clock.advance(hours=1)
    bot.run(code=1)
    assert sum("rerun" in write for write in github.writes) == 1
    assert "never confirmed" in repo.bot_comments(number)[0]


@pytest.mark.real_git
def test_runs_at_the_same_time_open_one_issue(new_bot, repo):
    repo.ci("failure", "failure")
    processes = [new_bot.start() for _ in range(3)]
    errors = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0], errors
    assert len(repo.issues) == 1
    assert new_bot.decision()["issue_number"] == 1
    assert new_bot.six6("validate").code == 0


@pytest.mark.real_git
def test_receipts_are_applied_again_on_a_new_head(bot, repo, github):
    task = {"type": "x-todo", "msg": "Pushed meanwhile"}
    github.during("POST", "/issues$", lambda: bot.append("data/inbox.jsonl", task))
    number = bot.asked()
    assert bot.decision()["issue_number"] == number
    assert bot.lines("data/inbox.jsonl") == [task]
    assert not git(bot.origin, "log", "--merges", BRANCH)


@pytest.mark.real_git
@pytest.mark.parametrize("answered", [False, True])
def test_a_rolled_back_branch_repeats_nothing(bot, repo, github, answered):
    earlier_head = bot.head
    number = bot.asked()
    repo.comment(number, "2")
    if answered:
        bot.run()
    bot.roll_back(earlier_head)
    bot.run()
    bot.run()
    assert len(repo.issues) == 2
    assert len(repo.bot_comments(number)) == 1
    assert bot.decision()["status"] == "approved"


@pytest.mark.real_git
def test_the_manuals_rollback_files_nothing_again_and_keeps_the_spending(bot, repo, github, model):
    """Runs the very `git restore` command that the manual gives."""
    bot.variables |= model.variables
    earlier_head = bot.head
    repo.comment(bot.asked(), "no")
    bot.run()
    usage_log = bot.read("memory/usage.jsonl")
    clone = bot.clone("--single-branch", "--branch=six6-state")
    manual = (Path(__file__).parents[2] / "docs/troubleshooting.md").read_text()
    restore_command = re.search(r"(?m)^git (restore .*)", manual)[1]
    git(clone, *shlex.split(restore_command.replace("COMMIT", earlier_head)))
    git(clone, "commit", "--message", "Roll back")
    git(clone, "push")
    assert bot.read("data/decisions.jsonl") == ""
    assert bot.read("memory/usage.jsonl") == usage_log
    github.requests.clear()
    for _ in range(2):
        bot.run()
    assert github.writes == []
    assert bot.decision()["status"] == "rejected"


@pytest.mark.real_git
def test_a_rolled_back_branch_does_not_rerun_again(bot, repo):
    earlier_head = bot.head
    repo.comment(bot.asked(), "1")
    bot.run()
    repo.runs[-1].update(status="completed", conclusion="failure")
    bot.roll_back(earlier_head)
    bot.run()
    bot.run()
    assert len(repo.reruns) == 1
    assert len(repo.issues) == 1


@pytest.mark.real_git
def test_after_a_rollback_a_yes_is_to_what_was_posted(bot, repo):
    earlier_head = bot.head
    repo.comment(bot.asked(), "yes")
    repo.ci("failure", "failure")
    bot.roll_back(earlier_head)
    bot.run()
    bot.run()
    assert len(repo.reruns) == 1
    assert len(repo.issues) == 1


def test_an_unconfirmed_close_is_not_repeated_over_a_reopening(bot, repo, github, clock):
    number = bot.asked()
    repo.comment(number, "no")
    github.fail("PATCH", "/issues/", 502, after=True)
    bot.run(code=1)
    repo.reopen(number)
    clock.advance(hours=1)
    assert "never confirmed this close" in bot.run(code=1).err
    assert repo.issues[number]["state"] == "open"


def test_a_strangers_copy_of_the_marker_is_not_the_bots_issue(bot, repo, github):
    github.fail("POST", "/issues$", 403, "Resource not accessible by integration")
    repo.ci("failure", "failure")
    bot.run(code=1)
    [pending_write, *_] = bot.lines("data/outbox.jsonl")
    forged = repo.open("Nothing to see", marker(pending_write["id"]), by="stranger")
    bot.run()
    assert bot.decision()["issue_number"] == forged + 1


def test_a_transferred_issue_is_not_followed_into_another_repository(bot, repo, github, clock):
    number = bot.asked()
    elsewhere = github.repo("else/where")
    repo.transfer(number, elsewhere)
    clock.advance(days=8)
    assert "Moved or deleted" in bot.run().err
    bot.run()
    assert not elsewhere.comments
    assert elsewhere.issues[1]["state"] == "open"


def test_a_rate_limit_leaves_the_writes_to_the_next_run(bot, repo, github):
    github.fail("POST", "/issues$", 403, "You have exceeded a secondary rate limit", headers={"retry-after": "900"})
    repo.ci("failure", "failure")
    repo.ci("failure", "failure", name="Docs")
    assert "rate limit" in bot.run().out
    assert len(github.writes) == 1
    bot.run()
    assert len(repo.issues) == 2


def test_the_deadline_is_checked_before_each_write(bot, repo, github, monkeypatch):
    repo.ci("failure", "failure")
    repo.ci("failure", "failure", name="Docs")
    github.during("POST", "/issues$", lambda: monkeypatch.setattr("six6_bot.protocol.ports.Deadline.left", 0))
    bot.run()
    assert len(repo.issues) == 1
    monkeypatch.undo()
    bot.run()
    assert len(repo.issues) == 2
