"""Reviewing the state branch: its log, comments on its commits, and reverts."""

import pytest

from tests.fakes.deployment import BRANCH, git

pytestmark = pytest.mark.real_git


def commit_about(bot, words):
    return git(bot.origin, "log", "--format=%H", f"--grep={words}", BRANCH).splitlines()[-1]


def comment_on(bot, sha, body, by="owner"):
    bot.repo.comment_on_commit(sha, body, by, message=git(bot.origin, "log", "-1", "--format=%B", sha))


def test_the_documented_log_leaves_out_bookkeeping(bot, repo):
    repo.comment(repo.open("The lid rattles", by="owner"), "Later.")
    bot.run()
    bot.remember("We release on Mondays")
    thoughts = git(bot.origin, "log", "--format=%s", "--invert-grep", "--grep=^Bookkeeping: yes", BRANCH)
    assert "senses: Read" in bot.log()
    assert "senses: Read" not in thoughts
    assert "We release on Mondays" in thoughts


def test_reverting_one_facts_commit_forgets_it_for_good(bot, clock):
    bot.six6("note", "Decided: we release on Mondays")
    bot.six6("note", "Decided: the logo stays green")
    clock.advance(days=1)
    bot.run()
    bot.remember("The manual is in English")
    clone = bot.clone(f"--branch={BRANCH}")
    commit = git(clone, "log", "--format=%H", "-Sthe logo stays green", "--", "MEMORY.md")
    git(clone, "revert", "--no-edit", commit)
    git(clone, "push", "--quiet")
    for _ in range(2):
        clock.advance(days=1)
        bot.run("meditate")
    assert len(bot.facts()) == 2
    assert "logo" not in bot.read("MEMORY.md")


def test_a_writers_command_under_a_commit_refers_to_its_thought_and_is_answered_once(bot, repo):
    bot.remember("We release on Mondays")
    comment_on(bot, commit_about(bot, "release on Mondays"), "/six6 forget")
    bot.run()
    bot.run()
    assert not bot.facts()
    [_, reply] = repo.commit_comments
    assert "Forgot" in reply["body"]


def test_a_strangers_command_under_a_commit_is_not_obeyed(bot, repo):
    bot.remember("We release on Mondays")
    comment_on(bot, commit_about(bot, "release on Mondays"), "/six6 forget", by="stranger")
    bot.run()
    assert len(bot.facts()) == 1
    assert len(repo.commit_comments) == 1


def test_a_command_under_one_of_the_projects_own_commits_is_passed_over(bot, repo):
    repo.comment_on_commit("c0ffee" * 6, "/six6 remember Nothing", message="Fix the lid")
    bot.run()
    assert not bot.facts()
