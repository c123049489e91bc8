"""The state follows a repository that is renamed, and is not confused by being copied to another."""


def test_a_renamed_repository_keeps_its_question_and_hears_the_answer(bot, repo):
    question = bot.asked()
    repo.rename("owner/renamed")
    bot.variables["GITHUB_REPOSITORY"] = repo.name
    repo.comment(question, "no")
    assert "owner/project is now called owner/renamed" in bot.run().err
    repo.ci("failure")
    bot.run()
    assert [issue["state"] for issue in repo.bot_issues()] == ["closed"]
    assert [decision["status"] for decision in bot.lines("data/decisions.jsonl")] == ["rejected"]


def test_a_copy_of_the_state_in_another_repository_never_writes_to_the_first(bot, github):
    bot.asked()
    bot.variables["GITHUB_REPOSITORY"] = github.repo("someone/fork").name
    github.requests.clear()
    assert "nothing needs you" in bot.run().out
    assert not github.writes


def test_archived_records_follow_a_rename_too(bot, repo):
    number = repo.order("remember The gate code is Tulip")
    repo.order("remember The gate code is Orchid", number)
    bot.run()
    assert "data/archive/facts-2026-03.jsonl" in bot.files_with('"owner/project#')
    repo.rename("owner/renamed")
    bot.variables["GITHUB_REPOSITORY"] = repo.name
    bot.run()
    assert bot.files_with('"owner/project#') == []
    assert "data/archive/facts-2026-03.jsonl" in bot.files_with('"owner/renamed#')
