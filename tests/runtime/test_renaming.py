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


def test_a_no_holds_when_the_settings_give_a_watched_repository_its_new_name(bot, github, repo):
    watched = github.repo("up/stream")
    bot.settings("watch: [up/stream]")
    bot.run()
    watched.ci("failure", "failure")
    bot.run()
    repo.comment(repo.bot_issues()[0]["number"], "no")
    watched.rename("up/river")
    bot.settings("watch: [up/river]")
    assert "up/stream is now called up/river" in bot.run().err
    watched.ci("failure")
    bot.run()
    assert [issue["state"] for issue in repo.bot_issues()] == ["closed"]


def test_another_repository_in_the_place_of_a_watched_one_gets_none_of_its_records(bot, github):
    github.repo("up/stream").open("Crash in the oven")
    github.repo("up/river")
    bot.settings("watch: [up/stream]")
    assert "Crash in the oven" in bot.run().out
    bot.settings("watch: [up/river]")
    assert "Crash in the oven" not in bot.run().out
