"""An answer that comes after its question has ended, or after the fault has gone, is replied to."""

import pytest


@pytest.mark.parametrize("status", ["rejected", "withdrawn", "expired"])
def test_a_bare_yes_to_an_ended_question_is_told_so_once(bot, repo, clock, status):
    number = bot.asked()
    if status == "rejected":
        repo.comment(number, "no")
    elif status == "withdrawn":
        repo.ci("success")
    else:
        clock.advance(days=8)
    bot.run()
    repo.comment(number, "yes")
    bot.run()
    bot.run()
    [_, reply] = repo.bot_comments(number)
    assert f"already settled ({status}" in reply
    assert repo.reruns == []


@pytest.mark.parametrize("is_paused", [False, True])
def test_an_approval_after_the_fault_has_gone_gets_one_reply(bot, repo, is_paused):
    number = bot.asked()
    if is_paused:
        repo.order("pause")
    repo.comment(number, "yes")
    repo.ci("success")
    bot.run()
    [reply] = repo.bot_comments(number)
    assert "I did nothing" in reply
    assert repo.reruns == []
