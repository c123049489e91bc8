"""When a finding or an inbox task becomes a question, and what the judge may change about that."""

import pytest

from tests.fakes.model import calls, completion, error, finding, found


def bot_issue_titles(repo):
    return [issue["title"] for issue in repo.bot_issues()]


def test_a_severe_report_is_in_the_brief_at_once_and_a_question_after_two_days(bot, repo, clock):
    repo.open("Segfault when the lid opens")
    assert '#1 "Segfault when the lid opens"' in bot.run().out
    clock.advance(hours=47)
    bot.run()
    assert not bot_issue_titles(repo)
    clock.advance(hours=2)
    bot.run()
    assert bot_issue_titles(repo) == ['Who takes issue 1, "Segfault when the lid opens"?']

    repo.comment(2, "1", by="writer")
    assert "nothing needs you" in bot.run().out
    assert repo.issues[1]["assignees"][0]["login"] == "writer"
    assert not repo.bot_comments(1)


def test_the_question_is_withdrawn_when_a_maintainer_acts(bot, repo, clock):
    repo.open("Segfault when the lid opens")
    clock.advance(days=3)
    bot.run()
    repo.comment(1, "Looking.", by="hidden")
    bot.run()
    assert bot.decision()["status"] == "withdrawn"
    assert repo.issues[2]["state"] == "closed"


def test_mentioning_the_report_under_the_question_does_not_withdraw_it(bot, repo, clock):
    repo.open("Segfault when the lid opens")
    clock.advance(days=3)
    bot.run()
    repo.comment(2, "Can anyone look at #1? I cannot.")
    bot.run()
    assert bot.decision()["status"] == "open"


def test_a_question_about_a_repository_that_is_no_longer_watched_is_withdrawn(bot, repo, github):
    watched = github.repo("up/tool")
    bot.settings("watch: [up/tool]\n")
    bot.run()
    watched.ci("failure", "failure")
    bot.run()
    bot.settings("")
    assert "nothing needs you" in bot.run().out
    assert "up/tool is no longer watched" in repo.bot_comments(1)[0]


def test_different_faults_at_once_are_all_asked_about(bot, repo):
    repo.ci("failure", "failure")
    repo.ci("failure", "failure", name="Docs")
    bot.run()
    assert len(bot_issue_titles(repo)) == 2


def test_workflows_that_break_on_one_commit_are_one_question_until_all_recover(bot, repo):
    for name in ("CI", "Lint"):
        repo.ci("failure", "failure", name=name, sha="b" * 40)
    bot.run()
    repo.ci("success")
    bot.run()
    assert [issue["state"] for issue in repo.bot_issues()] == ["open"]
    repo.ci("success", name="Lint")
    bot.run()
    assert [issue["state"] for issue in repo.bot_issues()] == ["closed"]


def test_the_attention_budget_is_a_ceiling_and_nothing_is_dropped(bot, repo, clock):
    """The budget is three Issues a week, and urgent findings may add two more."""
    for part in ("lid", "spout", "handle", "timer"):
        repo.open(f"Crash: {part}", by=part)
    clock.advance(days=3)
    assert "no Issue yet" in bot.run().out
    assert len(bot_issue_titles(repo)) == 3
    for name in ("CI", "Docs", "Lint"):
        repo.ci("failure", "failure", name=name)
    bot.run()
    assert len(bot_issue_titles(repo)) == 5
    clock.advance(days=6)
    bot.run()
    assert len(bot_issue_titles(repo)) == 5
    clock.advance(days=2)
    bot.run()
    assert "Lint keeps failing" in bot_issue_titles(repo)[5]
    assert "timer" in bot_issue_titles(repo)[6]
    assert "With no reply by 20 March" in repo.bot_issues()[6]["body"]


def test_a_budget_of_zero_gives_a_brief_only_bot(bot, repo, github):
    bot.settings("attention:\n  issues_per_week: 0\n")
    repo.ci("failure", "failure")
    assert "CI on main has failed 2 times" in bot.run().out
    repo.ci("success")
    bot.settings("")
    bot.run()
    assert not github.writes


def test_an_alert_that_was_fixed_and_comes_back_is_asked_about_again(bot, repo, clock):
    repo.private = True
    repo.alert("Remote code execution", "critical")
    bot.run()
    for state in ("fixed", "open"):
        repo.alerts[0]["state"] = state
        clock.advance(days=2)
        bot.run()
    assert [issue["state"] for issue in repo.bot_issues()] == ["closed", "open"]


def test_duplicates_of_a_closed_report_ask_for_a_notice(bot, repo):
    original = repo.open("Redraw is wrong after a resize")
    repo.comment(original, "Upgrading the terminal fixed it.", by="user")
    repo.close(original)
    for person in ("a", "b", "c"):
        number = repo.open(f"Garbled screen {person}", by=person)
        repo.comment(number, f"Duplicate of #{original}")
        repo.close(number, "duplicate")
    bot.run()
    [question] = repo.bot_issues()
    assert "> Upgrading the terminal fixed it." in question["body"]
    repo.comment(question["number"], "yes")
    bot.run()
    assert bot_issue_titles(repo)[1] == "Known issue: Redraw is wrong after a resize"


class TestInbox:
    def test_an_escalation_labels_the_given_issue_and_can_be_answered_there(self, bot, repo):
        number = repo.open("Which licence?")
        bot.append("data/inbox.jsonl", {"type": "escalation", "issue_number": str(number), "reason": "Stuck"})
        bot.run()
        bot.run()
        assert repo.issues[number]["labels"] == [{"name": "needs-decision"}]
        [brief] = repo.bot_comments(number)
        assert "an escalation in the inbox says: Stuck." in brief
        assert not bot.lines("data/inbox.jsonl")
        repo.comment(number, "/six6 approve")
        bot.run()
        assert bot.decision()["status"] == "approved"
        assert repo.issues[number]["labels"] == []

    def test_a_task_cannot_choose_another_repository(self, bot, github):
        github.repo("else/where").open("Not ours")
        task = {"type": "escalation", "issue_number": 1, "repo": "else/where", "own": None}
        bot.append("data/inbox.jsonl", task)
        bot.run()
        assert not github.writes
        assert [letter["item"] for letter in bot.lines("deadletter/inbox-deadletter.jsonl")] == [task]

    def test_a_missing_issue_ends_in_the_dead_letter(self, bot):
        bot.append("data/inbox.jsonl", {"type": "escalation", "issue_number": 99})
        bot.run()
        bot.run()
        assert "does not exist" in bot.lines("deadletter/outbox-deadletter.jsonl")[0]["reason"]

    def test_tasks_for_other_consumers_stay_whole(self, mind):
        todo = {"type": "x-todo", "ts": 1700000000, "msg": "写文档", "priority": {"own": [1, None]}}
        mind.append("data/inbox.jsonl", todo, {"type": "unheard-of"}, {"type": "topic-lab-event", "topic": "Tea"})
        mind.run()
        assert mind.lines("data/inbox.jsonl") == [todo]
        assert mind.lines("deadletter/inbox-deadletter.jsonl")[0]["item"] == {"type": "unheard-of"}
        assert mind.lines("data/archive/inbox-2026-03.jsonl") == [{"type": "topic-lab-event", "topic": "Tea"}]


class TestJudge:
    def script_judge(self, model, verdict, **fields):
        model.script("judge", completion({"reason": "It blocks releases.", "verdict": verdict, **fields}))

    def test_cannot_dismiss_an_urgent_finding_or_recommend_ignoring_it(self, local_bot_with_model, repo, model):
        self.script_judge(model, "dismiss", recommend=3)
        repo.ci("failure", "failure")
        local_bot_with_model.run()
        assert "1. **Track it** (recommended)" in local_bot_with_model.read("tracker/1.md")

    def test_adds_its_view_and_recommendation(self, local_bot_with_model, repo, model, clock):
        self.script_judge(model, "ask", recommend="2")
        repo.open("Segfault when the lid opens")
        clock.advance(days=3)
        local_bot_with_model.run()
        assert "A model's view: It blocks releases." in local_bot_with_model.read("tracker/1.md")
        assert "2. **Ask the reporter for what is missing** (recommended)" in local_bot_with_model.read("tracker/1.md")

    def test_what_it_dismisses_stays_in_the_brief(self, local_bot_with_model, repo, model, clock):
        self.script_judge(model, "dismiss")
        repo.open("Segfault when the lid opens")
        clock.advance(days=3)
        assert "Segfault when the lid opens" in local_bot_with_model.run().out
        assert not local_bot_with_model.read("tracker/1.md")

    def test_its_failure_hides_nothing_that_rules_found(self, local_bot_with_model, repo, model):
        model.always(error(500, "Down"))
        repo.ci("failure", "failure")
        local_bot_with_model.run()
        assert "CI keeps failing" in local_bot_with_model.read("tracker/1.md")


class TestModelFindings:
    def let_two_reports_wait(self, mind, repo, model, clock, summary="The editor hangs on large files"):
        """Two people report a hang, the watcher makes one finding of it, and two days pass with no reply."""
        numbers = [repo.open("Editor hangs", "It hangs on large files.", by=person) for person in ("a", "b")]
        labels = [f"#{number}" for number in numbers]
        model.script("watcher", found(finding(summary, *labels, importance=9)))
        mind.run("tick")
        clock.advance(hours=49)

    def test_become_a_question_when_several_people_wait(self, local_bot_with_model, repo, model, clock):
        self.let_two_reports_wait(local_bot_with_model, repo, model, clock)
        assert not local_bot_with_model.read("tracker/1.md")
        local_bot_with_model.run()
        assert "Found by a model" in local_bot_with_model.read("tracker/1.md")

    @pytest.mark.slow
    def test_a_no_holds_for_a_rewording_on_other_evidence(self, local_bot_with_model, repo, model, clock):
        self.let_two_reports_wait(local_bot_with_model, repo, model, clock)
        local_bot_with_model.run()
        local_bot_with_model.six6("comment", 1, "no")
        clock.advance(days=30)
        self.let_two_reports_wait(local_bot_with_model, repo, model, clock, "Large files hang the editor")
        assert "Large files hang" not in local_bot_with_model.run().out
        assert not local_bot_with_model.read("tracker/2.md")

    @pytest.mark.parametrize(("other_authors", "is_asked"), [(0, True), (8, False)])
    def test_one_report_is_enough_only_in_a_small_project(
        self, local_bot_with_model, repo, model, clock, other_authors, is_asked
    ):
        repo.open("Totals look odd")
        for index in range(other_authors):
            repo.close(repo.open(f"Wish {index}", by=f"cook-{index}"))
        model.script("watcher", found(finding("Invoice totals are silently wrong", "#1", importance=10)))
        local_bot_with_model.run()
        clock.advance(hours=60)
        local_bot_with_model.run()
        assert bool(local_bot_with_model.lines("data/decisions.jsonl")) == is_asked

    def test_a_merged_change_that_it_blames_does_not_count_as_a_reaction(self, bot, repo, model, clock):
        bot.variables |= model.variables
        change = repo.open_pull("Read rows in chunks", by="owner")
        repo.merge(change)
        read_it = calls(("read-issue", {"number": change}))
        report = repo.open("Some rows are missing")
        summary = f"#{report} loses rows because of the chunks in #{change}, which is not released yet"
        model.script("watcher", read_it, found(finding(summary, f"#{report}", f"#{change}", importance=9)))
        bot.run()
        clock.advance(hours=49)
        bot.run()
        [question] = repo.bot_issues()
        assert "loses rows" in question["title"]
        assert f"/pull/{change}" in question["body"]
        assert question["assignees"]

    @pytest.mark.parametrize(
        ("closed_as", "last_word_by", "is_asked"),
        [
            ("completed", "", True),
            ("completed", "user", True),
            ("completed", "owner", False),
            ("not_planned", "", False),
        ],
    )
    def test_a_wrong_fix_of_a_closed_report_is_asked_about(
        self, bot, repo, model, clock, closed_as, last_word_by, is_asked
    ):
        bot.variables |= model.variables
        report = repo.open("Some rows are missing")
        repo.comment(report, "I will mend that.")
        fix = repo.open_pull("Pad the missing rows", f"Fixes #{report}", by="owner")
        repo.merge(fix)
        repo.close(report, closed_as)
        if last_word_by:
            repo.comment(report, "The rows are now full of zeros.", by=last_word_by)
        wrong = finding("Padding the rows overwrites real data", f"#{report}", f"#{fix}", importance=9)
        model.script("watcher", found(wrong), found())
        assert "overwrites real data" in bot.run().out
        clock.advance(hours=49)
        bot.run()
        assert ["overwrites real data" in issue["title"] for issue in repo.bot_issues()] == [True] * is_asked

    def test_a_report_that_a_rule_asks_about_gets_one_question(self, bot, repo, model, clock):
        bot.variables |= model.variables
        change = repo.open_pull("Read rows in chunks", by="owner")
        repo.merge(change)
        read_it = calls(("read-issue", {"number": change}))
        report = repo.open("Crash on reading rows")
        overrun = finding("Chunks overrun the rows", f"#{report}", f"#{change}", importance=9)
        model.script("watcher", read_it, found(overrun))
        bot.run()
        clock.advance(hours=49)
        bot.run()
        assert len(bot.lines("data/decisions.jsonl")) == 1

    def test_are_retried_and_then_dead_lettered_if_the_judge_cannot_check_them(
        self, local_bot_with_model, repo, model, clock
    ):
        local_bot_with_model.settings("tick:\n  decay: 7d\n")
        self.let_two_reports_wait(local_bot_with_model, repo, model, clock)
        model.script("judge", completion("No idea."))
        attempts = []
        for _ in range(3):
            local_bot_with_model.six6("run")
            attempts += [task["attempts"] for task in local_bot_with_model.lines("data/inbox.jsonl")]
            clock.advance(hours=9)
        assert attempts == [1, 2]
        assert len(local_bot_with_model.lines("deadletter/inbox-deadletter.jsonl")) == 1
        assert not local_bot_with_model.read("tracker/1.md")


def test_a_watched_projects_known_issue_notice_is_not_opened_at_home(bot, github, repo):
    watched = github.repo("other/watched")
    bot.settings("watch: [other/watched]")
    bot.run()
    original = watched.open("Redraw is wrong after a resize")
    watched.close(original)
    for person in ("a", "b", "c"):
        duplicate = watched.open(f"Garbled screen {person}", by=person)
        watched.comment(duplicate, f"Duplicate of #{original}")
        watched.close(duplicate)
    bot.run()

    repo.comment(bot.decision()["issue_number"], "1", by="writer")
    bot.run()

    [question] = repo.bot_issues()
    assert question["state"] == "closed"
    assert "/other/watched/issues/new?title=Known+issue" in question["body"]
    assert watched.bot_issues() == []
