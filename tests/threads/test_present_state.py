"""A turn goes by how a thread stands on GitHub now, however long ago it came to that."""

import json

import pytest

from tests.fakes.deployment import six6
from tests.threads.stories import START, backup_file
from tests.threads.test_pull_requests import owed, run_a_week_later


def test_a_report_is_owed_again_once_the_claim_of_a_duplicate_is_deleted(bot, repo):
    repo.open("Plans", by="owner")
    crash = repo.open("Crash in the oven")
    claim = repo.comment(crash, "Duplicate of #1")
    bot.run()
    assert owed(bot) == {}

    repo.delete_comment(claim)
    bot.run()
    assert owed(bot) == {crash: "report"}


def test_a_report_is_owed_again_once_its_close_as_a_duplicate_is_undone(bot, repo):
    original = repo.open("Plans", by="owner")
    number = repo.open("The kettle is slow")
    repo.comment(number, "Duplicate of #1")
    repo.close(number, "duplicate", duplicate_of=original)
    repo.reopen(number)
    repo.comment(number, "Which version?")
    repo.comment(number, "It is 2.1.", by="user")
    run_a_week_later(bot)
    assert owed(bot) == {number: "replied"}


def test_a_deleted_review_or_reply_is_no_response(bot, repo):
    pull = repo.open_pull("Descale the kettle")
    repo.review(pull, "COMMENTED", on_lines=["This leaks."])
    question = repo.discuss("How do I descale it?")
    comment = repo.comment_on_discussion(question, "Same here.", by="other")
    repo.comment_on_discussion(question, "Use vinegar.", reply_to=comment)
    run_a_week_later(bot)
    assert owed(bot) == {}

    repo.pulls[pull].reviews.clear()
    comment["comments"].clear()
    bot.run()
    assert owed(bot) == {pull: "unreviewed", question: "question"}


@pytest.mark.parametrize("place", [2, 25, 125])
def test_a_claim_in_a_long_thread_is_deleted_only_if_its_place_was_read(bot, repo, place):
    repo.open("Plans", by="owner")
    crash = repo.open("Crash in the oven")
    for index in range(130):
        if index == place:
            claim = repo.comment(crash, "Duplicate of #1")
            bot.run()
        repo.comment(crash, "+1", by="other")
    repo.delete_comment(claim)
    bot.run()
    assert owed(bot) == ({} if place == 25 else {crash: "report"})


def test_an_issue_that_is_closed_reopened_and_closed_within_seconds_is_closed(bot, repo):
    crash = repo.open("Crash in the oven")
    repo.close(crash, by="user")
    repo.reopen(crash, by="user")
    repo.close(crash, "not_planned", by="user")
    bot.run()
    assert owed(bot) == {}


def test_an_author_who_has_renamed_their_account_is_still_the_author(bot, repo):
    number = repo.open("The kettle is slow")
    repo.comment(number, "Which version?")
    bot.run()

    repo.threads[number]["user"] = repo.comment(number, "It is 2.1.", by="renamed")["user"]
    run_a_week_later(bot)
    assert owed(bot) == {number: "replied"}


def test_a_push_does_not_answer_remarks_that_were_still_a_draft(bot, repo):
    number = repo.open_pull("Descale the kettle")
    drafted_at = bot.clock.tick()
    repo.push(number)
    repo.review(number, "COMMENTED", on_lines=["This leaks."])
    repo.pulls[number].review_comments[0].update(created_at=drafted_at, updated_at=drafted_at)
    run_a_week_later(bot)
    assert owed(bot) == {}


def test_a_terse_answer_to_the_comment_that_closed_an_issue_is_owed(bot, repo):
    number = repo.open("The kettle is slow")
    comment = repo.comment(number, "Which version?")
    repo.close(number, "not_planned")
    comment["created_at"] = comment["updated_at"] = repo.threads[number]["closed_at"]
    repo.comment(number, "It is 2.1.", by="user")
    run_a_week_later(bot)
    assert owed(bot)


def test_a_team_is_no_program_whatever_its_name(bot, github, repo):
    github.scopes["members"] = "read"
    number = repo.open_pull("Descale the kettle", by="owner")
    repo.request_review(number, "owner/ci", by="owner")
    run_a_week_later(bot)
    assert bot.findings("asked")[0]["waits_on"] == ["owner/ci"]


@pytest.mark.parametrize("event", ["issue_type_added", "issue_type_changed", "issue_field_added", "milestoned"])
@pytest.mark.parametrize(("by", "is_owed"), [("owner", False), ("user", True)])
def test_a_maintainer_triages_by_setting_a_type_or_a_field(bot, repo, event, by, is_owed):
    repo.triage(repo.open("Crash in the oven"), event, by)
    bot.run()
    assert bool(owed(bot)) is is_owed


def test_deleted_accounts_are_not_one_maintainer(bot, repo):
    repo.label(repo.open("A wish", by="owner"), "idea", by="ghost")
    crash = repo.open("Crash in the oven")
    repo.comment(crash, "Have you tried a smaller dish?", by="ghost")
    bot.run()
    assert owed(bot) == {crash: "report"}


def test_nothing_waits_on_a_deleted_account(bot, repo):
    number = repo.open_pull("Descale the kettle")
    review = repo.review(number, "APPROVED", by="writer")
    bot.run()

    review["user"]["login"] = "ghost"
    repo.label(number, "kitchen")
    run_a_week_later(bot)
    assert not any(finding.get("waits_on") for finding in bot.findings("approved"))
    assert owed(bot) == {number: "approved"}
    assert "waits on" not in bot.six6("why", number).out


@pytest.mark.parametrize("reviewer", ["copilot-pull-request-reviewer[bot]", "owner/core"])
def test_nothing_waits_on_a_bot_or_a_team_that_has_reviewed(bot, github, repo, reviewer):
    github.scopes["members"] = "read"
    number = repo.open_pull("Descale the kettle")
    repo.request_review(number, reviewer)
    repo.review(number, "COMMENTED", "Please add a test.", by="writer" if "/" in reviewer else reviewer)
    repo.push(number)
    brief = run_a_week_later(bot).out
    assert "Descale the kettle" in brief
    assert "copilot" not in brief
    assert "core" not in brief


@pytest.mark.parametrize(("result", "passes"), [("cancelled", False), ("stale", False), ("skipped", True)])
def test_a_check_that_never_finished_has_not_passed(bot, repo, result, passes):
    number = repo.open_pull("Descale the kettle")
    repo.check(number, "success", name="lint")
    repo.check(number, result)
    assert ("Checks pass" in run_a_week_later(bot).out) is passes
    assert owed(bot) == {number: "unreviewed"}


class TestFailingChecks:
    @pytest.fixture
    def number(self, repo):
        return repo.open_pull("Descale the kettle")

    def assert_failing(self, bot, number):
        run_a_week_later(bot)
        assert owed(bot) == {}
        assert "its checks fail" in bot.six6("why", number).out

    def test_one_of_two_with_the_same_name(self, bot, repo, number):
        repo.check(number, "failure", name="Linux / build")
        repo.check(number, "success", name="Windows / build")
        self.assert_failing(bot, number)

    def test_one_after_the_first_hundred(self, bot, repo, number):
        for index in range(100):
            repo.check(number, "success", name=f"test {index}")
        repo.check(number, "failure", name="the last")
        self.assert_failing(bot, number)

    def test_one_that_github_has_deleted_for_its_age(self, bot, repo, number):
        repo.check(number, "failure")
        bot.run()
        bot.clock.advance(days=90)
        repo.check_runs.clear()
        self.assert_failing(bot, number)

    def test_one_that_is_deleted_before_a_later_one_until_it_runs_again(self, bot, repo, number):
        repo.check(number, "failure")
        repo.set_status(number, "success", name="licence")
        bot.run()
        bot.clock.advance(days=90)
        repo.check_runs.clear()
        self.assert_failing(bot, number)

        repo.check(number, "success")
        assert "Checks pass" in run_a_week_later(bot).out


def test_a_maintainer_is_known_after_the_journal_has_forgotten_them(bot, repo, clock, monkeypatch):
    monkeypatch.setattr("six6_bot.store.journal._MOST_SIGNALS_READ", 1)
    repo.close(repo.open("An old wish"), by="writer")
    for _ in range(2):
        bot.run()
        clock.advance(days=300)
        repo.open("Plans", by="owner")
    number = repo.open("The kettle is slow")
    repo.label(number, "bug")
    repo.comment(number, "@writer could you look at this?", by="user")
    run_a_week_later(bot)
    assert bot.findings("asked")[0]["waits_on"] == ["writer"]


class TestAReplay:
    def replay(self, folder, *flags):
        result = six6(folder, {"SIX6_NOW": "2026-09-01T09:00:00Z"}, "replay", "history", "--step", "24h", *flags)
        assert result.code == 0, result.err
        return result.out

    def write(self, folder, name, data):
        path = folder / "history" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(data))

    @pytest.mark.slow
    @pytest.mark.parametrize("first_day", ["2026-07-20", "2026-03-01"])
    def test_its_first_day_does_not_decide_who_is_a_maintainer(self, tmp_path, first_day):
        self.write(tmp_path, "issues/1.json", backup_file("issue", ["second says Agreed.", "second closes"]))
        question = backup_file("issue", ["lead labels bug", "ann says @second could you look at this?"], number=2)
        self.write(tmp_path, "issues/2.json", json.loads(json.dumps(question).replace("2026-03-02", "2026-07-13")))
        assert "asked second" in self.replay(tmp_path, "--from", first_day, "--to", "2026-07-22")

    @pytest.mark.slow
    @pytest.mark.parametrize("command", [["why", "1"], ["status", "--all"]])
    def test_a_wait_is_counted_to_its_end_though_its_last_runs_were_idle(self, tmp_path, command):
        self.write(tmp_path, "pulls/1.json", backup_file("pull", []))
        assert "8 working days" in self.replay(tmp_path, "--from", "2026-03-02", "--to", "2026-03-12")
        assert "8 working days" in six6(tmp_path, {}, *command, "--base-dir", ".six6/replay").out

    @pytest.mark.slow
    def test_a_pull_request_that_is_also_among_the_issues_keeps_its_reviews(self, tmp_path):
        as_issue = backup_file("issue", ["ann labels bug"], form="lists") | {"pull_request": {}}
        as_issue["event_data"][0]["created_at"] = "2026-03-04T09:00:00Z"
        self.write(tmp_path, "issues/1.json", as_issue)
        self.write(tmp_path, "pulls/1.json", backup_file("pull", ["lead objects This leaks."], form="lists"))
        assert "The lid squeaks" not in self.replay(tmp_path, "--from", "2026-03-02", "--to", "2026-03-12")

    @pytest.mark.slow
    def test_a_field_that_a_maintainer_has_set_is_triage(self, tmp_path):
        crash = backup_file("issue", ["lead labels bug"], title="Crash in the oven")
        crash["events"][0]["event"] = "issue_field_added"
        self.write(tmp_path, "issues/1.json", crash)
        assert "Crash in the oven" not in self.replay(tmp_path, "--from", "2026-03-03", "--to", "2026-03-06")

    @pytest.mark.slow
    def test_it_reads_the_discussions_of_github_backup_and_takes_no_apps_reply_for_an_answer(self, tmp_path):
        self.write(tmp_path, "issues/1.json", backup_file("issue", ["lead closes"]))
        question = {"number": 2, "title": "How do I descale it?", "body": "", "url": "https://example.invalid/2"}
        question |= {"author": {"login": "ann"}, "authorAssociation": "NONE", "category": {"isAnswerable": True}}
        question |= {"createdAt": START.isoformat(), "updatedAt": START.isoformat(), "comment_data": []}
        question |= {"isAnswered": False, "answerChosenAt": None, "closed": False, "closedAt": None}
        greeting = {"id": "DC_1", "url": "https://example.invalid/2#1", "body": "A person will be with you soon."}
        greeting |= {"author": {"login": "greeter", "resourcePath": "/apps/greeter"}, "authorAssociation": "NONE"}
        question["comment_data"] = [greeting | {"createdAt": START.isoformat()}]
        self.write(tmp_path, "discussions/2.json", question)
        assert "How do I descale it?" in self.replay(tmp_path, "--from", "2026-03-02", "--to", "2026-03-12")
