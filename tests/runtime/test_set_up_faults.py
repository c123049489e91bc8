"""Each fault in the set-up gets one clear message with the remedy, and loses nothing."""

import pytest

from tests.fakes.deployment import git


def error_message(result):
    """Returns the one line of error that a command printed."""
    [line] = [line for line in result.err.splitlines() if line.startswith("six6:")]
    return line


def test_a_misspelt_setting_is_named_before_anything_is_read(bot, repo, github):
    bot.settings("attention:\n  issues_per_wek: 2\n")
    github.requests.clear()
    message = error_message(bot.run(code=2))
    assert message.startswith("six6: .github/six6.yml:2: unknown setting `attention.issues_per_wek`.")
    assert message.endswith("Did you mean `attention.issues_per_week`?")
    assert not github.requests


def test_a_missing_token_says_how_to_get_one(new_bot):
    assert "GITHUB_TOKEN=$(gh auth token)" in error_message(new_bot.run(code=2, GITHUB_TOKEN=""))
    assert not new_bot.head


def test_a_wrong_token_asks_for_a_valid_one(new_bot):
    assert "Set GITHUB_TOKEN to a valid one" in error_message(new_bot.run(code=1, GITHUB_TOKEN="wrong"))


@pytest.mark.parametrize("scope", ["read", None])
def test_a_missing_permission_is_named_and_the_question_waits_for_it(bot, repo, github, scope):
    github.scopes["issues"] = scope
    repo.ci("failure", "failure")
    assert "Add `issues: write` to the workflow's `permissions`" in error_message(bot.run(code=1))
    github.scopes["issues"] = "write"
    bot.run()
    assert len(repo.issues) == 1
    assert bot.json("data/health.json")["status"] == "ok"


def test_a_sense_that_is_forbidden_is_a_warning(bot, github):
    del github.scopes["actions"]
    assert "Add `actions: read`" in bot.run().out
    head = bot.head
    bot.run()
    assert bot.head == head
    assert bot.json("data/health.json")["status"] == "warn"


def test_with_issues_switched_off_the_question_waits_in_the_brief(bot, repo):
    repo.has_issues = False
    repo.ci("failure", "failure")
    result = bot.run(code=1)
    assert "Issues are switched off. Turn them on under Settings" in error_message(result)
    assert "CI keeps failing" in result.out
    assert "(not posted yet)" in result.out
    repo.has_issues = True
    bot.run()
    assert len(repo.issues) == 1


@pytest.mark.real_git
@pytest.mark.parametrize(
    ("refusal", "remedy"),
    [
        ("GH013: Repository rule violations. Commits must have verified signatures.", "requires signed commits"),
        ("GH006: Protected branch update failed", "exclude six6-state"),
        ("Permission denied", "`contents: write`"),
    ],
)
def test_a_refused_push(bot, repo, github, refusal, remedy):
    bot.hook(f"echo '{refusal}'; exit 1")
    repo.ci("failure", "failure")
    line = error_message(bot.run(code=1))
    assert refusal in line
    assert remedy in line
    assert not github.writes
    bot.hook("exit 0")
    bot.run()
    assert len(repo.issues) == 1


@pytest.mark.real_git
def test_an_unreadable_remote_is_not_taken_for_a_new_mind(bot):
    clone = bot.clone()
    git(clone, "remote", "set-url", "origin", bot.folder / "missing.git")
    bot.clone = lambda: clone
    assert "could not be read" in error_message(bot.run(code=1))


def test_a_decider_who_cannot_be_assigned_does_not_stop_the_question(bot, repo):
    bot.settings("deciders: '@nobody'\n")
    repo.ci("failure", "failure")
    assert "GitHub left nobody off Issue 1" in bot.run().out
    assert len(repo.issues) == 1


def test_a_misspelt_watch_is_named_and_stops_nothing(bot):
    bot.settings("watch: no/such\n")
    assert "no/such does not exist, or the token cannot see it" in bot.run().out


def test_a_locked_question_is_closed_without_its_acknowledgement(bot, repo, github):
    question = bot.asked()
    repo.comment(question, "no")
    github.fail("POST", "/comments$", 403, "Unable to create comment because issue is locked.", times=99)
    bot.run()
    bot.run()
    head = bot.head
    bot.run()
    assert repo.issues[question]["state"] == "closed"
    assert bot.head == head


@pytest.mark.slow
def test_a_write_that_keeps_being_refused_rests_and_is_given_up_in_the_end(bot, repo, github, clock):
    repo.comment(repo.open("A change", pull_request={}), "/six6 help")
    github.fail("POST", "/comments$", 403, "Resource not accessible by integration", times=99)
    assert "pull-requests: write" in bot.run(code=1).err
    bot.run(code=1)
    head = bot.head
    assert "needs care" in bot.run().out
    assert bot.head == head
    for _ in range(9):
        clock.advance(days=1)
        bot.run(code=1)
    assert len(bot.lines("deadletter/outbox-deadletter.jsonl")) == 1


def test_a_question_outlasts_a_repository_that_was_not_found(bot, repo, github):
    github.fail("POST", "/issues$", 404, "Not Found")
    repo.ci("failure", "failure")
    bot.run(code=1)
    bot.run()
    assert len(repo.bot_issues()) == 1
