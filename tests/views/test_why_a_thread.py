"""`six6 why N` says whose turn it is on any thread, and what the briefs have said of it."""

from tests.fakes.github import STATUS


def test_it_gives_the_turn_and_the_lines_of_earlier_briefs(local_bot, repo, clock):
    number = repo.open_pull("Descale the kettle")
    local_bot.run()
    assert "the wait is still short" in local_bot.six6("why", number).out
    clock.advance(days=7)
    local_bot.run()
    waiting = local_bot.six6("why", number).out
    assert "the maintainers' turn, since 2026-03-02 (5 working days): no maintainer has responded." in waiting
    assert "It is on the front" in waiting

    clock.advance(days=2)
    repo.review(number, "CHANGES_REQUESTED", "This leaks.")
    local_bot.run()
    reviewed = local_bot.six6("why", f"#{number}").out
    assert "its author's turn, since 2026-03-11: a request for changes is unanswered." in reviewed
    assert 'from 2026-03-09 to 2026-03-11: #1 "Descale the kettle". Nobody has reviewed it.' in reviewed


def test_it_says_whether_an_answer_or_a_mute_keeps_a_thread_out(local_bot, repo, clock):
    crash = repo.open("Crash on save", "Segmentation fault")
    pull = repo.open_pull("Descale the kettle")
    clock.advance(days=7)
    local_bot.run()
    local_bot.six6("comment", 1, "/six6 reject")
    local_bot.six6("mute", "descale")
    assert "because the question about it was answered" in local_bot.six6("why", crash).out
    assert "because it was muted" in local_bot.six6("why", pull).out


def test_it_says_when_a_thread_is_in_the_fold(local_bot, repo, clock):
    numbers = [repo.open_pull(f"Add recipe {index}", by=f"cook{index}") for index in range(13)]
    clock.advance(days=7)
    local_bot.run()
    assert "in the fold" in local_bot.six6("why", numbers[-1]).out


def test_the_comment_command_answers_for_a_thread_that_no_brief_has_named(bot, repo):
    number = repo.open("The lid squeaks @everyone")
    repo.comment(number, "Which version is this?")
    repo.order(f"why {number}", STATUS)
    bot.run()
    (reply,) = repo.bot_comments(STATUS)
    assert "a question to the author is unanswered" in reply
    assert "No brief has had it" in reply
    assert "@everyone" not in reply


def test_a_deleted_issue_is_not_named_among_the_nearest(local_bot, repo):
    earlier = repo.open("The lid rattles when the water boils")
    repo.open("Add a Welsh translation")
    later = repo.open("A loose lid lets steam out", by="other")
    local_bot.run()
    assert f"nearest earlier issues are #{earlier}" in local_bot.six6("why", later).out
    repo.delete(earlier)
    repo.open("The handle is hot")
    local_bot.run()
    assert f"#{earlier}" not in local_bot.six6("why", later).out
