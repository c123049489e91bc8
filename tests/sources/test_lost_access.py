"""A watched repository that is deleted, hidden or taken off the list leaves the brief. A passing fault does not."""

import pytest

WATCHED = "upstream/tool"


@pytest.fixture
def watched(new_bot, github):
    """A watched repository whose red CI has been asked about."""
    upstream = github.repo(WATCHED)
    new_bot.settings(f"watch: [{WATCHED}]\n")
    upstream.ci("failure", "failure")
    assert "has failed" in new_bot.run().out
    return upstream


@pytest.mark.slow
def test_a_deleted_repository_leaves_the_brief_after_a_day_and_can_come_back(new_bot, watched, github, repo, clock):
    [question] = repo.bot_issues()
    del github.repos[WATCHED]
    assert "has failed" in new_bot.run().out
    clock.advance(days=1)
    assert "has failed" not in new_bot.run().out
    assert "can no longer be read" in repo.bot_comments(question["number"])[-1]
    head = new_bot.head
    new_bot.run()
    assert new_bot.head == head
    github.repos[WATCHED] = watched
    assert "has failed" in new_bot.run().out
    assert "green again" not in new_bot.everything()


@pytest.mark.slow
def test_passing_faults_days_apart_change_nothing(new_bot, watched, github, repo, clock):
    for _ in range(2):
        del github.repos[WATCHED]
        assert "has failed" in new_bot.run().out
        github.repos[WATCHED] = watched
        new_bot.run()
        clock.advance(days=1)
    assert [issue["state"] for issue in repo.bot_issues()] == ["open"]


def test_a_repository_that_is_taken_off_the_list_leaves_at_once(new_bot, watched, repo):
    [question] = repo.bot_issues()
    new_bot.settings("watch: []\n")
    assert "has failed" not in new_bot.run().out
    assert "no longer watched" in repo.bot_comments(question["number"])[-1]


def test_a_thread_is_not_read_again_once_its_repository_is_private(new_bot, github, repo):
    upstream = github.repo(WATCHED)
    new_bot.settings(f"watch: [{WATCHED}]\n")
    new_bot.run()
    number = upstream.open("Crash on start", "It segfaults every time.")
    new_bot.run()
    upstream.private = True
    upstream.comment(number, "It happens at our customer Marmalade too.", by="user")
    repo.order("status")  # Its reply links to the thread.

    assert "is private" in new_bot.run().out
    assert new_bot.files_with("Marmalade") == []


@pytest.mark.slow
@pytest.mark.parametrize("is_deleted", [True, False])
def test_the_threads_of_a_repository_that_is_no_longer_read_are_not_passed_off_as_current(
    new_bot, watched, github, repo, clock, is_deleted
):
    number = watched.open("The lid rattles", number=7)
    watched.comment(number, "My passphrase is marmalade.", by="user")
    new_bot.run()
    assert new_bot.recall("passphrase")
    if is_deleted:
        del github.repos[WATCHED]
    else:
        new_bot.settings("watch: []\n")
    new_bot.run()

    clock.advance(days=1)
    chat = repo.order("ask what is the passphrase?")
    new_bot.run()

    assert "marmalade" not in repo.bot_comments(chat)[0]
    assert "turn" not in new_bot.six6("why", number).out
