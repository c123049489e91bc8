"""The bot reads everything on GitHub once, however much there is and in whatever order it is listed."""

import pytest

from tests.fakes.deployment import records


def signals(mind, kind):
    """Returns the stored signals of one kind, in the order in which they were read."""
    stored = []
    for path in sorted(mind.base.glob("data/signals/*/*.jsonl")):
        stored += records(path.read_text())
    return [signal for signal in stored if signal["kind"] == kind]


def events(mind, kind):
    """Returns the stored threads' events of one kind."""
    threads = [
        thread for path in sorted(mind.base.glob("data/threads/**/*.jsonl")) for thread in records(path.read_text())
    ]
    return [event for thread in threads for event in thread["events"] if event["kind"] == kind]


@pytest.mark.slow
def test_a_backlog_is_worked_off_over_several_runs_without_a_gap(local_bot, repo, github, clock):
    github.page_size = 4
    local_bot.settings("senses:\n  requests_per_source: 3\n")
    for index in range(20):
        number = repo.open(f"Report {index}")
        repo.comment(number, "Hello")
        repo.label(number, "bug")
    assert "still unread" in local_bot.run().out
    repo.label(1, "later")
    for _ in range(12):
        clock.advance(minutes=30)
        brief = local_bot.run().out
    assert "still unread" not in brief
    assert len(signals(local_bot, "issue")) == 20
    assert len(signals(local_bot, "comment")) == 20
    assert len(signals(local_bot, "labeled")) == 21


def test_an_item_that_moves_between_pages_hides_no_other(local_bot, repo, github, clock):
    github.page_size = 3
    for index in range(7):
        repo.open(f"Report {index}")
        clock.advance(hours=1)

    def edit_the_first_issue_during_the_next_page():
        github.during("POST", "/graphql", lambda: repo.edit(repo.issues[1]))

    github.during("POST", "/graphql", edit_the_first_issue_during_the_next_page)
    local_bot.run()
    assert len(signals(local_bot, "issue")) >= 6
    local_bot.run()
    assert len(signals(local_bot, "issue")) == 7


def test_a_list_that_lags_loses_nothing(local_bot, repo):
    """GitHub lists the first comment only after a run has read the second."""
    number = repo.open("Report")
    repo.comment(number, "First")
    late = repo.comments.pop()
    repo.comment(number, "Second")
    local_bot.run()
    repo.comments.append(late)
    local_bot.run()
    assert [comment["excerpt"] for comment in events(local_bot, "comment")] == ["First", "Second"]


def test_an_old_report_opens_nothing_after_a_first_run_that_was_cut_short(new_bot, repo, github, clock):
    number = repo.open("Segfault on start")
    clock.advance(days=40)
    github.fail("POST", "/graphql", 403, "API rate limit exceeded")
    new_bot.run()
    repo.comment(number, "Same here", by="other")
    assert "Segfault on start" in new_bot.run().out
    assert not github.writes


def test_an_idle_run_after_a_bulk_edit_makes_few_requests(local_bot, repo, github, clock):
    for index in range(250):
        repo.open(f"Report {index}", by="owner")
    clock.advance(hours=1)
    local_bot.run()
    github.requests.clear()
    local_bot.run()
    assert len(github.requests) <= 10


def test_a_first_run_takes_history_as_background(new_bot, repo, github, clock):
    repo.open("Segfault on start")
    clock.advance(days=10)
    old_command = repo.comment(repo.open("Chat"), "/six6 help")
    repo.label(2, "needs-decision")
    assert "(a crash, 8 working days)" in new_bot.run().out
    clock.advance(days=3)
    repo.edit(old_command, body="/six6 help please")
    new_bot.run()
    assert not github.writes


def test_a_report_whose_replies_were_never_read_is_not_called_unanswered(new_bot, repo, clock):
    number = repo.open("Segfault on start")
    repo.comment(number, "On it.")
    clock.advance(days=200)
    new_bot.run()
    repo.comment(number, "Any news?", by="user")
    assert "nothing needs you" in new_bot.run().out


def test_a_new_title_is_followed_and_a_pull_request_is_no_report(local_bot, repo):
    repo.open("Help")
    repo.open("Fix the crash", pull_request={"url": ""})
    local_bot.run()
    repo.edit(repo.issues[1], title="Crash on start")
    local_bot.run()
    assert [finding["evidence"][0]["note"] for finding in local_bot.findings("report")] == ["Crash on start"]


def test_commands_in_a_watched_repository_are_not_obeyed(bot, github):
    watched = github.repo("upstream/tool")
    bot.settings("watch: upstream/tool\n")
    bot.run()
    watched.comment(watched.open("Chat"), "/six6 help")
    bot.run()
    assert not github.writes


def test_security_alerts_ask_once_together_and_are_withdrawn_when_fixed(bot, repo):
    repo.private = True
    repo.alert("Slow regex", "low")
    repo.alert("Remote code execution", "critical")
    bot.run()
    [question] = repo.bot_issues()
    assert "(critical): leftpad: Remote code execution, and 1 more" in question["title"]
    for alert in repo.alerts:
        alert["state"] = "fixed"
    bot.run()
    assert question["state"] == "closed"


def test_private_evidence_never_reaches_public_state(bot, repo, github):
    secret = github.repo("owner/secret")
    secret.private = True
    secret.open("Crash in the unannounced product")
    repo.alert("Unannounced hole")
    bot.settings("watch: [owner/secret]\n")
    assert "owner/secret is private" in bot.run().out
    assert "unannounced" not in bot.everything().lower()


def test_a_repository_that_turns_public_stops_the_bot_adding_to_private_state(bot, repo):
    repo.private = True
    repo.alert("A hole")
    bot.run()
    repo.private = False
    assert "holds private evidence" in bot.run(code=1).err
