"""What no listing shows, or shows late: transfers, deletions, old labels and the doer of a close."""

import pytest

from tests.fakes.repo import STATUS

NEEDS_DECISION = "needs-decision"


def remove(repo, number, how):
    if how == "transfer":
        repo.transfer(number, repo.hub.repo("owner/elsewhere"))
    else:
        repo.delete(number)


@pytest.mark.parametrize("how", ["transfer", "delete"])
def test_a_report_that_is_gone_leaves_the_brief(bot, repo, how):
    number = repo.open("Crash in the oven")
    bot.run()

    remove(repo, number, how)
    bot.run()

    assert "oven" not in repo.threads[STATUS]["body"]


def test_a_report_is_looked_up_just_before_its_question_is_posted(bot, github, repo):
    number = repo.open("Crash in the oven")
    bot.clock.advance(days=2, hours=-2)
    bot.run()
    bot.clock.advance(hours=3)
    github.during("GET", "/releases$", lambda: repo.delete(number))

    bot.run()

    assert repo.bot_issues() == []
    assert bot.decision()["outcome"] == "The report was moved or deleted"


def test_a_watched_repository_that_cannot_be_read_loses_no_report(bot, github):
    watched = github.repo("other/watched")
    bot.settings("watch: [other/watched]")
    bot.run()
    watched.open("Crash in the oven")
    bot.run()
    bot.clock.advance(days=3)

    github.fail("GET", "/other/watched", 404, times=100)
    bot.run()

    assert ":gone" not in bot.everything()


def test_an_idle_run_with_many_reports_stays_within_its_requests(bot, github, repo):
    for part in ["oven", "fridge", "kettle", "toaster", "grill", "sink", "mixer"]:
        repo.open(f"The {part} crashes")
    bot.run()
    head = bot.head
    github.requests.clear()

    bot.run()

    assert len(github.requests) <= 13
    assert bot.head == head


@pytest.mark.parametrize(("labeller", "is_listed"), [("owner", False), ("user", True), ("ci-bot", True)])
def test_a_first_run_reads_the_events_of_a_report_that_was_labelled_long_ago(new_bot, repo, labeller, is_listed):
    report = repo.open("Crash in the oven")
    repo.label(report, "bug", by=labeller)
    busy = repo.open("Plans", by="owner")
    for index in range(320):
        repo.label(busy, f"label-{index}")

    new_bot.run()

    assert bool(new_bot.findings("report")) is is_listed


def labelled_issue_with_question(bot):
    number = bot.repo.open("Drop the old format?")
    bot.repo.label(number, NEEDS_DECISION)
    bot.run()
    return number


def test_a_close_whose_event_is_a_second_late_is_one_close_and_a_no(bot, repo):
    number = labelled_issue_with_question(bot)

    repo.close(number, "not_planned", late_event=True)
    result = bot.run()

    assert bot.decision()["status"] == "rejected"
    assert "Read 1 close" in result.out + result.err


@pytest.mark.parametrize("how", ["transfer", "delete"])
def test_a_question_whose_issue_is_gone_is_withdrawn(bot, repo, how):
    remove(repo, bot.asked(), how)

    bot.run()

    assert bot.decision()["outcome"] == "It was moved or deleted"
    assert bot.json("data/health.json")["status"] == "ok"


def test_a_label_that_was_put_back_before_the_answer_raises_no_second_question(bot, repo):
    number = labelled_issue_with_question(bot)
    repo.unlabel(number, NEEDS_DECISION)
    repo.label(number, NEEDS_DECISION)
    repo.comment(number, "yes")

    bot.run()

    assert [decision["status"] for decision in bot.lines("data/decisions.jsonl")] == ["approved"]
