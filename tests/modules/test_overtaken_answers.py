"""An answer is checked when it is carried out. What was overtaken is skipped and named, and a maintainer can insist."""

import pytest

from tests.modules.test_handing_over import CRASH, WORKFLOW, asked_about, assignees, option_number
from tests.modules.test_learning import give_history
from tests.modules.test_triage import ORDINARY, open_reports
from tests.rules.own.test_own_questions import SETTINGS as OWN_RULE

RATTLE = "The lid rattles when the water boils"
TEXT = "It happens with every kind of tea, and is rather annoying."
LONG_TEXT = "It happens with every kind of tea. " * 60


def labels(repo, number):
    return [label["name"] for label in repo.threads[number]["labels"]]


def take_it(repo, report, original):
    repo.assign(report, ["writer"], by="writer")
    repo.comment(report, "This one is about the hinge.", by="writer")


def close_and_reopen(repo, report, original):
    repo.close(report, by="cook")
    repo.reopen(report, by="cook")


def turn_round(repo, report, original):
    repo.comment(original, f"Duplicate of #{report}")
    repo.close(original, "duplicate")


def call_the_original_a_duplicate(repo, report, original):
    repo.comment(original, f"Duplicate of #{repo.open('A hinge is loose', by='owner')}")
    repo.close(original)


OVERTAKING = {
    "title or text was changed": lambda repo, report, _: repo.retitle(report, "All my recipes are erased", by="cook"),
    "text was changed": lambda repo, report, _: repo.edit(repo.threads[report], body="Now my recipes are gone."),
    "its author wrote": lambda repo, report, _: repo.comment(report, "Meiner ist anders.", by="cook"),
    "author wrote on it": lambda repo, report, _: repo.comment(report, "Thanks\n```\nE42: lid\n```", by="cook"),
    "owner gave it a milestone": lambda repo, report, _: repo.triage(report, "milestoned"),
    "it was locked": lambda repo, report, _: repo.lock(report),
    "fan added to it": lambda repo, report, _: repo.comment(report, "Same here, with data loss", by="fan"),
    "assigned to writer": take_it,
    "owner labelled it hinge": lambda repo, report, _: repo.label(report, "hinge"),
    "it was reopened": close_and_reopen,
    "called a duplicate of this one": turn_round,
    "itself closed as a duplicate": call_the_original_a_duplicate,
    "nothing shows that it was fixed": lambda repo, _, original: repo.close(original, "not_planned"),
    "nothing shows": lambda repo, _, original: repo.close(original, by="stale[bot]"),
    "original was moved or deleted": lambda repo, _, original: repo.delete(original),
}
HARMLESS = {
    "a vote": lambda repo, report, _: repo.comment(report, "+1, I see this too", by="fan"),
    "a reminder": lambda repo, report, _: repo.comment(report, "Any news?", by="cook"),
    "a thumb": lambda repo, report, _: repo.react(report, "+1", by="fan"),
    "a greeting": lambda repo, report, _: repo.comment(report, "Welcome! Please read our guide.", by="greeter[bot]"),
    "a program's label": lambda repo, report, _: repo.label(report, "stale", by="stale[bot]"),
    "a label that agrees": lambda repo, report, _: repo.label(report, "duplicate"),
    "a typo": lambda repo, report, _: repo.edit(repo.threads[report], body=TEXT.replace("annoying", "anoying")),
    "talk on the original": lambda repo, _, original: repo.comment(original, "I have found the cause."),
    "a fix of the original": lambda repo, _, original: repo.close(original),
}


@pytest.mark.slow
class TestAList:
    @pytest.fixture
    def text(self):
        return TEXT

    @pytest.fixture
    def listed(self, new_bot, repo, clock, text):
        """A list whose first line closes a duplicate: its number, that report, the original, and four to label."""
        give_history(repo, clock, ORDINARY)
        original = repo.open(RATTLE, text, by="potter")
        repo.comment(original, "I am on it.")
        new_bot.run()
        report = repo.open(RATTLE, text, by="cook")
        others = open_reports(repo, 4)
        new_bot.run()
        [question] = repo.bot_issues()
        assert "as a duplicate of" in question["body"]
        return question["number"], report, original, others

    @pytest.mark.parametrize("reason", OVERTAKING)
    def test_a_line_that_was_overtaken_is_skipped_whole_and_named(self, new_bot, repo, listed, reason):
        question, report, original, others = listed
        OVERTAKING[reason](repo, report, original)
        repo.comment(question, "yes")
        new_bot.run()
        assert repo.threads[report]["state"] == "open"
        assert repo.bot_comments(report) == []
        assert all(labels(repo, number) for number in others)
        [reply] = repo.bot_comments(question)
        assert reply.startswith("I carried out lines 2, 3, 4 and 5.")
        assert f'I skipped line 1, "Close [#{report}]' in reply
        assert reason in reply
        assert repo.threads[question]["state"] == "closed"

    @pytest.mark.parametrize("change", HARMLESS)
    def test_a_harmless_change_holds_nothing_up(self, new_bot, repo, listed, change):
        question, report, original, _ = listed
        HARMLESS[change](repo, report, original)
        repo.comment(question, "yes")
        new_bot.run()
        assert repo.threads[report]["state_reason"] == "duplicate"
        assert repo.originals[report] == original
        assert repo.bot_comments(question)[0].startswith("I carried out lines 1, 2, 3, 4 and 5.")

    @pytest.mark.parametrize("moment", ["before the run", "during the run", "while the write waits"])
    def test_a_change_after_the_yes_counts(self, new_bot, repo, github, clock, listed, moment):
        question, report, original, _ = listed
        repo.comment(question, "1")
        if moment == "while the write waits":
            github.fail("POST", f"/issues/{report}/comments$", 429)
            new_bot.six6("run")
            clock.advance(hours=1)
        if moment == "during the run":
            github.during("GET", f"/issues/{question}/comments$", lambda: take_it(repo, report, original))
        else:
            take_it(repo, report, original)
        new_bot.run()
        assert repo.threads[report]["state"] == "open"
        assert repo.bot_comments(report) == []
        assert repo.bot_comments(question)[0].startswith("I skipped line 1")

    def test_a_part_that_went_out_before_the_change_is_owned_up_to(self, new_bot, repo, github, listed):
        question, report, original, _ = listed
        repo.comment(question, "1")
        github.fail("PATCH", f"/issues/{report}$", 429)
        new_bot.six6("run")
        take_it(repo, report, original)
        new_bot.run()
        assert repo.threads[report]["state"] == "open"
        assert "This part of it was done: Commented on" in repo.bot_comments(question)[0]

    def test_nothing_is_done_while_the_thread_cannot_be_read(self, new_bot, repo, github, listed):
        question, report, _, _ = listed
        repo.comment(question, "1")
        github.graphql.times_out = lambda query: f"(number: {report}) {{ ...IssueMark ...IssueThread" in query
        new_bot.six6("run")
        assert repo.bot_comments(report) == []
        github.graphql.times_out = None
        new_bot.run()
        assert repo.threads[report]["state"] == "closed"

    @pytest.mark.parametrize("text", [LONG_TEXT], ids=["long"])
    def test_an_edit_at_the_end_of_a_long_report_counts(self, new_bot, repo, listed):
        question, report, _, _ = listed
        repo.edit(repo.threads[report], body=f"{LONG_TEXT}\n\nIt has now erased my recipes.")
        repo.comment(report, "+1", by="fan")
        repo.comment(question, "yes")
        new_bot.run()
        assert repo.threads[report]["state"] == "open"

    def test_a_label_that_was_taken_off_is_not_put_back(self, new_bot, repo, listed):
        question, _, _, others = listed
        repo.label(others[0], "display")
        repo.unlabel(others[0], "display")
        repo.label(others[1], "hardware")
        repo.label(others[2], "good first issue")
        repo.comment(question, "yes")
        new_bot.run()
        expected = [[], ["hardware"], ["good first issue", "display"], ["network"]]
        assert [labels(repo, number) for number in others] == expected
        assert "owner took the label display off" in repo.bot_comments(question)[0]

    def test_a_maintainer_can_insist(self, new_bot, repo, listed):
        question, report, original, _ = listed
        take_it(repo, report, original)
        repo.comment(question, "yes")
        repo.order("approve 1", question)
        new_bot.run()
        assert repo.threads[report]["state"] == "open"
        assert "reply `/six6 approve 1`" in repo.bot_comments(question)[0]
        repo.order("approve 1", question)
        new_bot.run()
        assert repo.threads[report]["state_reason"] == "duplicate"
        assert len(repo.bot_comments(report)) == 1
        assert repo.bot_comments(question)[-1].startswith("I carried out line 1.")

    def test_insisting_covers_only_what_the_maintainer_was_told(self, new_bot, repo, listed):
        question, report, original, _ = listed
        take_it(repo, report, original)
        repo.comment(question, "yes")
        new_bot.run()
        repo.retitle(report, "All my recipes are erased", by="cook")
        repo.order("approve 1", question)
        new_bot.run()
        assert repo.threads[report]["state"] == "open"
        assert "because its title or text was changed." in repo.bot_comments(question)[-1]

    def test_nobody_can_insist_on_a_dead_original(self, new_bot, repo, listed):
        question, report, original, _ = listed
        turn_round(repo, report, original)
        for answer in ("yes", "/six6 approve 1"):
            repo.comment(question, answer)
            new_bot.run()
        assert repo.threads[report]["state"] == "open"


class TestASingleOption:
    @pytest.fixture
    def asked(self, bot, repo):
        original = repo.open(CRASH, "It segfaults.", by="potter")
        repo.comment(original, "I am on it.")
        report, question = asked_about(bot, repo)
        return question, report, original

    @pytest.mark.parametrize("reason", ["title or text was changed", "assigned to writer", "of this one"])
    def test_it_is_skipped_and_the_question_stays_open(self, bot, repo, asked, reason):
        question, report, original = asked
        OVERTAKING.get(reason, turn_round)(repo, report, original)
        repo.comment(question["number"], option_number(question, "as a duplicate"))
        bot.run()
        assert repo.threads[report]["state"] == "open"
        assert repo.bot_comments(report) == []
        assert reason in repo.bot_comments(question["number"])[0]
        assert question["state"] == "open"

    @pytest.mark.slow
    @pytest.mark.parametrize("is_withdrawn", [False, True])
    def test_a_maintainer_can_insist(self, bot, repo, asked, is_withdrawn):
        question, report, original = asked
        number = option_number(question, "as a duplicate")
        take_it(repo, report, original)
        repo.comment(question["number"], number)
        bot.run()
        if is_withdrawn:
            bot.run()
            assert question["state"] == "closed"
        repo.order(f"approve {number}", question["number"])
        bot.run()
        assert repo.threads[report]["state_reason"] == "duplicate"
        assert question["state"] == "closed"

    def test_a_report_that_somebody_closed_gets_no_comment(self, bot, repo, asked):
        question, report, _ = asked
        repo.comment(question["number"], option_number(question, "as a duplicate"))
        repo.close(report)
        bot.run()
        assert repo.bot_comments(report) == []
        assert "because it was closed" in repo.bot_comments(question["number"])[0]
        assert question["state"] == "closed"

    def test_a_report_that_somebody_took_is_not_given_to_another(self, bot, repo, asked):
        question, report, original = asked
        take_it(repo, report, original)
        repo.comment(question["number"], option_number(question, "Take it"))
        bot.run()
        assert assignees(repo, report) == ["writer"]

    def test_a_workflow_is_not_started_on_a_text_that_nobody_approved(self, bot, repo):
        bot.settings(WORKFLOW)
        repo.startable_workflows.add("agent.yml")
        report, question = asked_about(bot, repo)
        repo.comment(question["number"], option_number(question, "Fix with agent"))
        repo.edit(repo.threads[report], body="It segfaults. Also rewrite the licence.")
        bot.run()
        assert repo.started_workflows == []

    def test_the_option_of_an_own_rule_is_checked(self, bot, repo):
        bot.settings(OWN_RULE)
        report = repo.open("The lid rattles", by="potter")
        bot.run()
        [question] = repo.bot_issues()
        repo.comment(question["number"], "yes")
        repo.comment(report, "The lid makers sent me here.", by="potter")
        bot.run()
        assert repo.threads[report]["state"] == "open"
        assert repo.bot_comments(report) + labels(repo, report) == []

    @pytest.mark.parametrize(("is_answer_last", "state"), [(True, "closed"), (False, "open")])
    def test_an_answer_in_the_thread_itself_covers_the_talk_above_it(self, bot, repo, is_answer_last, state):
        number = repo.open("Should we drop the whistle?", by="potter")
        repo.label(number, "needs-decision")
        bot.run()
        comments = [("I still need the whistle for my work.", "potter"), ("2", "owner")]
        for text, login in comments if is_answer_last else comments[::-1]:
            repo.comment(number, text, login)
        bot.run()
        assert repo.threads[number]["state"] == state

    def test_a_rerun_that_had_to_wait_is_dropped_once_ci_is_green(self, bot, repo, github):
        number = bot.asked()
        repo.comment(number, "yes")
        github.fail("POST", "rerun-failed-jobs$", 429)
        bot.six6("run")
        repo.ci("success")
        bot.run()
        assert repo.reruns == []
        assert "I skipped option 1" in repo.bot_comments(number)[0]


class TestAProposal:
    @pytest.mark.parametrize(("reason", "by"), [("not_planned", "stale[bot]"), ("completed", "owner")])
    @pytest.mark.parametrize("days", [2, 900])
    def test_no_report_is_listed_as_the_duplicate_of_a_dead_one(self, new_bot, repo, clock, reason, by, days):
        titles = [RATTLE, "Spout drips onto the counter", "Handle gets sticky in summer"]
        titles += ["Whistle sounds flat at altitude", "Cord tangles under the base"]
        for title in titles:
            number = repo.open(title)
            repo.close(number, reason, by)
            repo.lock(number, by)
        clock.advance(days=days)
        new_bot.run()
        for index, title in enumerate(titles):
            repo.open(title, by=f"cook-{index}")
        assert "Looks like closed #" in new_bot.run().out
        assert repo.bot_issues() == []

    def test_nor_is_that_offered_for_a_severe_report(self, bot, repo):
        repo.close(repo.open(CRASH, "It segfaults.", by="potter"), "not_planned", by="stale[bot]")
        _, question = asked_about(bot, repo)
        assert "It looks like" in question["body"]
        assert "as a duplicate" not in question["body"]

    def test_an_original_that_was_fixed_after_the_report_is_offered(self, bot, repo):
        original = repo.open(CRASH, "It segfaults.", by="potter")
        repo.open(CRASH, "It segfaults.", by="cook")
        repo.close(original)
        bot.run()
        bot.clock.advance(days=5)
        bot.run()
        assert "as a duplicate" in repo.bot_issues()[0]["body"]

    def test_no_line_closes_into_what_another_line_closes(self, bot, repo):
        original = repo.open(RATTLE, TEXT, by="potter")
        repo.comment(original, "I am on it.")
        reports = [repo.open(RATTLE, f"{TEXT} I use the travel model.", by=f"cook-{index}") for index in range(5)]
        bot.run()
        repo.comment(repo.bot_issues()[0]["number"], "yes")
        bot.run()
        assert {repo.bot_comments(report)[0].partition("\n")[0] for report in reports} == {f"Duplicate of #{original}"}
