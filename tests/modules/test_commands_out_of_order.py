"""In a backlog the newest commands are read first. The one that was given last must still hold."""

import pytest


def give_in_a_backlog(bot, first, second):
    """Gives two commands, so far apart that the bot reads the second some runs before the first."""
    repo = bot.repo
    bot.github.page_size = 4
    chat = repo.open("A chat", by="owner")
    for command in (first, second):
        for _ in range(40):
            repo.comment(chat, "Hello")
        repo.order(command, chat)
    for _ in range(4):
        bot.run()
    replies = repo.bot_comments(chat)
    assert len(replies) == 2
    assert any("holds" in reply for reply in replies)


@pytest.fixture(autouse=True)
def _few_requests(bot):
    bot.settings("senses: {requests_per_source: 12}")


@pytest.mark.parametrize(
    ("first", "second", "standing", "is_standing"),
    [
        ("pause", "resume", "Paused", False),
        ("resume", "pause", "Paused", True),
        ("mute oven", "unmute oven", "Muted", False),
        ("unmute all", "mute oven", "Muted", True),
    ],
)
def test_the_later_command_holds(bot, first, second, standing, is_standing):
    give_in_a_backlog(bot, first, second)

    assert (standing in bot.run("status").out) is is_standing


def test_a_private_members_command_does_not_wait_behind_a_backlog(bot, github, repo):
    github.page_size = 4
    chat = repo.open("A chat", by="owner")
    for _ in range(60):
        repo.comment(chat, "Hello")
    repo.order("pause", chat, by="hidden")

    bot.run()

    assert len(repo.bot_comments(chat)) == 1


def test_the_later_note_holds(bot):
    give_in_a_backlog(bot, "remember The release day is Monday", "remember The release day is Friday")

    assert "Friday" in bot.read("MEMORY.md")
    assert "Monday" not in bot.read("MEMORY.md")
