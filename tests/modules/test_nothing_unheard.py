"""What a writer wrote in an unusual place is either taken in or named."""


def test_a_comments_later_commands_are_named(bot, repo):
    number = repo.order("remember We ship on Fridays\n/six6 idea Dark mode\n\n> /six6 pause")

    bot.run()
    bot.run()

    assert "Fridays" in bot.read("MEMORY.md")
    assert bot.seeds() == []
    [notice] = [reply for reply in repo.bot_comments(number) if "did not act" in reply]
    assert "idea" in notice
    assert "pause" not in notice


def test_an_edit_to_an_old_log_is_taken_in(bot, repo, clock):
    for day in range(1, 21):
        bot.edit_state(f"memory/2026-01-{day:02}.md", lambda _: "- **[10:00:00]** A quiet day\n")
    bot.run("meditate")
    bot.edit_state("memory/2026-01-02.md", lambda text: text + "- **[11:00:00]** Remember: the logo stays green\n")
    clock.advance(days=1)
    repo.open("The lid sticks")

    bot.run()

    assert "the logo stays green" in bot.read("MEMORY.md")
