"""The weekly comment on the status Issue: when it comes, whom it reaches, and what it says."""

import json

import pytest

from tests.fakes.github import STATUS


def comments_after(bot, repo, *, days):
    bot.clock.advance(days=days)
    bot.run()
    return repo.bot_comments(STATUS)


def test_it_is_on_for_a_new_state_and_comes_only_with_news(bot, repo):
    assert comments_after(bot, repo, days=8) == [], "there is nothing to tell"
    repo.open_pull("Descale the kettle")
    (first,) = comments_after(bot, repo, days=7)
    assert "Descale the kettle" in first
    assert len(comments_after(bot, repo, days=7)) == 1, "the same line is no news"
    assert len(comments_after(bot, repo, days=7)) == 1


def test_it_comes_at_most_once_in_seven_days(bot, repo):
    repo.open_pull("Descale the kettle")
    assert len(comments_after(bot, repo, days=7)) == 1
    repo.open_pull("Polish the kettle")
    assert len(comments_after(bot, repo, days=6)) == 1
    assert len(comments_after(bot, repo, days=1)) == 2


def test_it_waits_a_run_for_the_link_to_a_new_question(bot, repo, clock):
    clock.advance(days=8)
    repo.ci("failure", "failure")
    assert comments_after(bot, repo, days=0) == []
    (comment,) = comments_after(bot, repo, days=0)
    (question,) = repo.bot_issues()
    assert f"/issues/{question['number']})" in comment
    assert "not posted yet" not in comment


def test_it_tells_what_was_settled_and_what_still_waits(bot, repo):
    merged = repo.open_pull("Descale the kettle")
    repo.open_pull("Polish the kettle")
    comments_after(bot, repo, days=7)
    repo.merge(merged)
    second = comments_after(bot, repo, days=7)[1]
    (settled,) = [line for line in second.splitlines() if "Settled" in line]
    assert f"#{merged}" in settled
    assert "Polish the kettle" in second


def test_it_compares_the_weeks_waits_with_those_before(bot, repo, clock):
    def review_five_after(hours):
        numbers = [repo.open_pull(f"Change {index}") for index in range(5)]
        clock.advance(hours=hours, minutes=-5)
        for number in numbers:
            repo.review(number, "APPROVED")
            repo.merge(number)

    repo.open_pull("Descale the kettle", by="early")
    review_five_after(hours=30)
    clock.advance(days=9)
    review_five_after(hours=2)
    repo.merge(repo.open_pull("Merged with no review"))
    (comment,) = comments_after(bot, repo, days=1)
    (row,) = [line for line in comment.splitlines() if line.startswith("| A first review")]
    assert row.split(" | ")[1:] == [
        "**half within 2 hours** (of 5)",
        "**half within 30 hours** (of 6; 1 still without) |",
    ]


@pytest.mark.parametrize(("settings", "comments"), [("status: {weekly: false}", 0), ("", 1)])
def test_only_the_setting_switches_it_off(bot, repo, settings, comments):
    bot.edit_state("data/status.json", lambda text: json.dumps(json.loads(text) | {"weekly_by_default": False}))
    bot.settings(settings)
    repo.open_pull("Descale the kettle")
    assert len(comments_after(bot, repo, days=7)) == comments


def test_a_decider_who_is_named_later_is_mentioned_once(bot, repo):
    bot.settings("deciders: [owner, writer]")
    repo.open_pull("Descale the kettle")
    (first,) = comments_after(bot, repo, days=7)
    assert "@writer " in first
    assert "@owner" not in first
    repo.open_pull("Polish the kettle")
    assert "@writer" not in comments_after(bot, repo, days=7)[1]


def test_a_brief_only_bot_keeps_the_status_issue_if_that_is_written_out(new_bot, repo):
    new_bot.settings("attention: {issues_per_week: 0}\nstatus: {issue: true}")
    new_bot.run()
    repo.ci("failure", "failure")
    (comment,) = comments_after(new_bot, repo, days=7)
    assert "CI" in comment
    assert list(repo.threads) == [STATUS]


@pytest.mark.parametrize(("event", "assigned"), [("workflow_dispatch", ["writer"]), ("issue_comment", [])])
def test_with_no_deciders_it_goes_to_whoever_started_the_bot(new_bot, repo, event, assigned):
    repo.owner_type = "Organization"
    new_bot.run(GITHUB_EVENT_NAME=event, GITHUB_ACTOR="writer")
    assert [person["login"] for person in repo.threads[STATUS]["assignees"]] == assigned


def test_a_row_with_no_times_says_so_in_plain_words(bot, repo, clock):
    clock.advance(days=2)
    repo.open_pull("Descale the kettle")
    (comment,) = comments_after(bot, repo, days=6)
    assert "| A first review | 1 is still waiting | nothing to measure |" in comment
