"""State commits start no build."""

import pytest


@pytest.mark.real_git
def test_every_state_commit_says_skip_ci_below_its_subject(new_bot):
    new_bot.run("init")
    new_bot.asked()
    messages = [message.strip() for message in new_bot.log("%B%x00").split("\0")[:-1]]
    assert messages[0] == "recovery: A new mind begins\n\n[skip ci]"
    assert {message.split("\n")[2] for message in messages} == {"[skip ci]"}
