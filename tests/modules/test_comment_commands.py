"""The `/six6` commands that a maintainer types in a comment, and how long a mute, a pause or a refusal holds."""

import pytest

from tests.fakes.model import finding, found


def last_reply(repo, number):
    return repo.bot_comments(number)[-1]


@pytest.mark.parametrize("unknown_id", ["report-0123abcd", "still-happens-0123abcd"])
def test_an_id_that_is_not_open_is_not_muted_as_words(bot, repo, unknown_id):
    number = repo.order(f"mute {unknown_id}")
    bot.run()
    assert "Nothing open has the id" in last_reply(repo, number)


@pytest.mark.parametrize(
    "target",
    [
        "#1",
        "1",
        "Segfault LID",
        "{id}",
        "",
        "Owner/Project#1",
        "https://github.com/owner/project/issues/1#issuecomment-5",
    ],
)
def test_a_mute_silences_only_what_it_names_until_it_is_lifted(bot, repo, clock, target):
    repo.open("Segfault when the lid opens")
    repo.open("Crash in the timer")
    bot.run()
    target = target.format(id=bot.findings("report")[0]["id"])
    # With no target, the command mutes the report that it is typed under.
    typed_under = None if target else 1
    number = repo.order(f"mute {target}", typed_under, by="hidden")
    clock.advance(days=3)
    brief = bot.run().out
    above_the_muted_list = brief.partition("Muted: ")[0]
    assert "lid opens" not in above_the_muted_list
    assert "timer" in brief
    [question] = repo.bot_issues()
    assert "timer" in question["title"]

    repo.order(f"unmute {target}", number)
    assert "Muted" not in bot.run().out
    assert "I unmuted" in last_reply(repo, number)


def test_a_mute_under_a_question_ends_it_and_holds_when_the_workflow_breaks_anew(bot, repo):
    question = bot.asked()
    repo.order("mute", question)
    bot.run()
    assert repo.issues[question]["state"] == "closed"
    repo.ci("success", "failure", "failure")
    assert "nothing needs you" in bot.run().out
    repo.order("unmute ci")
    assert "CI on main has failed" in bot.run().out


def test_a_mute_keeps_a_ripe_seed_from_being_planted(bot, repo):
    seed = {"id": "s", "topic": "Offline manual", "description": "", "source": "", "maturity": 90, "created_at": ""}
    bot.append("data/topic-lab-seeds.jsonl", seed)
    repo.order("mute offline")
    bot.run()
    assert not repo.ideas()
    repo.order("unmute all")
    bot.run()
    assert len(repo.ideas()) == 1


@pytest.mark.parametrize("ends", ["by resume", "by itself"])
def test_a_pause_holds_issues_models_and_expiry_and_loses_nothing(bot, repo, model, clock, ends):
    question = bot.asked()
    number = repo.order("pause" if ends == "by resume" else "pause for 2w")
    bot.run()
    repo.ci("failure", "failure", name="Docs")
    clock.advance(days=10)
    repo.order("remember We are away", number)
    assert "Paused" in bot.run(**model.variables).out
    assert len(repo.bot_issues()) == 1
    assert repo.issues[question]["state"] == "open"
    assert model.requests == []
    assert "Remembered" in last_reply(repo, number)

    if ends == "by resume":
        repo.order("resume", number)
    else:
        clock.advance(days=5)
    assert "Paused" not in bot.run().out
    assert "Docs keeps failing" in repo.bot_issues()[1]["title"]


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("help", "`/six6 mute [WHAT]`"),
        ("remeber this", "Did you mean `/six6 remember`?"),
        ("status", "Segfault for @\u200beveryone"),
        ("why 1", "Importance 7 of 10"),
        ("why nonsense", "Nothing is known about nonsense"),
        ("pause a while", "not a length of time"),
        ("resume", "I am not paused"),
        ("unmute lid", "That is not muted"),
        ("mute the", "too common"),
        ("mute report-00000000", "Nothing open has the id"),
        ("water", "No seed was named"),
        ("idea", "no idea to sow"),
        ("remember", "nothing to remember"),
    ],
)
def test_each_command_gets_one_reply_that_mentions_nobody(bot, repo, command, reply):
    repo.open("Segfault for @everyone")
    number = repo.order(command)
    bot.run()
    bot.run()
    [posted] = repo.bot_comments(number)
    assert reply in posted
    assert "@everyone" not in posted
    assert not bot.read("deadletter/inbox-deadletter.jsonl")


def test_a_refused_question_comes_back_only_with_three_new_people_and_names_the_refusal(bot, repo, clock):
    def report_duplicates(people):
        """Each person, named by one letter, opens a duplicate of #1. Then the bot runs."""
        for person in people:
            number = repo.open(f"Garbled screen {person}", by=person)
            repo.comment(number, "Duplicate of #1")
            repo.close(number, "duplicate")
        bot.run()

    repo.close(repo.open("Redraw is wrong after a resize"))
    report_duplicates("abc")
    question = 5  # It follows the original and its three duplicates.
    repo.order("reject it is their terminal", question)
    report_duplicates("ade")
    assert len(repo.bot_issues()) == 1, "neither a question nor an idea"
    report_duplicates("f")
    _, second = repo.bot_issues()
    assert "[#5]" in second["body"]
    assert "No (it is their terminal)" in second["body"]
    report_duplicates("ghi")
    assert len(repo.bot_issues()) == 2


def test_a_declined_idea_silences_a_models_rewording(local_bot_with_model, repo, model, clock):
    seed = {"id": "s", "topic": "Add a dark mode to the dashboard", "description": "", "source": "", "maturity": 90}
    local_bot_with_model.append("data/topic-lab-seeds.jsonl", seed | {"created_at": ""})
    local_bot_with_model.run()
    local_bot_with_model.six6("comment", 1, "/six6 reject")
    reports = [str(repo.open("The dashboard is too bright in the dark", by=person)) for person in "ab"]
    model.script("watcher", found(finding("The dashboard needs a dark theme", *reports, importance=9)))
    assert "dark theme" not in local_bot_with_model.run("tick").out
    clock.advance(hours=49)
    assert "Not asking again (rejected)" in local_bot_with_model.run().err
    assert not local_bot_with_model.read("tracker/2.md")


@pytest.mark.parametrize(
    ("first", "reply", "second", "question_count"),
    [
        ("Move the docs to their own site?", "no", "Should the docs get a site of their own?", 1),
        ("Publish release 1.2 to PyPI?", "no", "Publish release 1.3 to PyPI?", 2),
        ("Publish the release to PyPI?", "yes", "Publish the next release to PyPI?", 2),
        ("Delete the old backups?", "no", "A script deleted last night's backups of the customer data. Restore?", 2),
    ],
)
def test_an_answer_blocks_rewordings_of_a_no_and_nothing_else(mind, first, reply, second, question_count):
    mind.append("data/inbox.jsonl", {"type": "escalation", "msg": first})
    mind.run()
    mind.six6("comment", 1, reply)
    mind.append("data/inbox.jsonl", {"type": "escalation", "msg": second})
    mind.run()
    assert len(mind.lines("data/decisions.jsonl")) == question_count
