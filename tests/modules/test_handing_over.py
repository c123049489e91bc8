"""A question suggests the right person, fits its options to the case, and can hand its subject to a workflow."""

from urllib.parse import parse_qs, urlsplit

import pytest

CRASH = "Crash in steep_timer_reset with two pots"
WORKFLOW = "actions:\n  workflows:\n    - {name: Fix with agent, file: agent.yml}\n"


def asked_about(bot, repo, body="It segfaults.", title=CRASH):
    """Opens a severe report, lets it wait, and returns its number and the question about it."""
    report = repo.open(title, body)
    bot.run()
    bot.clock.advance(days=5)
    bot.run()
    [question] = bot.repo.bot_issues()
    return report, question


def option_number(question, words):
    [line] = [line for line in question["body"].splitlines() if line[:1].isdigit() and words in line]
    return line.partition(".")[0]


def assignees(repo, number):
    return [person["login"] for person in repo.threads[number]["assignees"]]


class TestTheRightPerson:
    def test_the_author_of_a_blamed_pull_request_is_suggested_and_not_notified_before_the_yes(self, bot, repo):
        pull = repo.open_pull("Share one timer between pots", by="writer")
        repo.merge(pull)
        report, question = asked_about(bot, repo, "It segfaults. " + "The tea is cold. " * 40 + f"Bisected to #{pull}.")
        assert "1. **Assign writer** (recommended): writer wrote" in question["body"]
        assert "Bisected to" in question["body"]
        assert "@writer" not in question["body"]
        assert assignees(repo, report) == []
        repo.comment(question["number"], "yes")
        bot.run()
        assert assignees(repo, report) == ["writer"]

    def test_an_outsider_who_wrote_the_blamed_commit_is_asked_in_a_comment(self, bot, repo):
        repo.commits["4f2a9c1"] = {}
        repo.commit_authors["4f2a9c1"] = "visitor"
        report, question = asked_about(bot, repo, "It segfaults. The first bad commit is 4f2a9c1.")
        assert "That notifies visitor." in question["body"]
        assert "@visitor" not in question["body"]
        repo.comment(question["number"], option_number(question, "Ask visitor"))
        bot.run()
        assert "@visitor" in repo.bot_comments(report)[0]

    def test_a_pull_request_that_was_never_merged_is_not_blamed(self, bot, repo):
        pull = repo.open_pull("Share one timer between pots", by="writer")
        repo.close(pull)
        _, question = asked_about(bot, repo, f"It segfaults since #{pull}.")
        assert "writer" not in question["body"]

    def test_the_owner_of_a_file_in_the_trace_is_suggested(self, bot, repo):
        bot.commit("Add owners", {".github/CODEOWNERS": "* @owner\n/src/timer.* @writer\n", "src/timer.c": ""})
        _, question = asked_about(bot, repo, "It segfaults in timer.c:12.")
        assert "**Assign writer**" in question["body"]
        assert "CODEOWNERS" in question["body"]

    def test_whoever_handled_similar_reports_is_suggested(self, bot, repo):
        for title in ("Timer of two pots runs slow", "Second pot has no steep timer"):
            number = repo.open(title, by="fan")
            repo.comment(number, "I have mended that on main.", by="writer")
            repo.close(number, by="writer")
        _, question = asked_about(bot, repo)
        assert "writer lately handled the most similar reports" in question["body"]

    @pytest.mark.parametrize(
        ("words", "person"),
        [
            ("@writer", "writer"),
            ("me", "owner"),
            ("to me", "owner"),
            ("it to myself", "owner"),
            ("to writer, thanks", "writer"),
        ],
    )
    def test_assign_hands_the_report_over_and_settles_the_question(self, bot, repo, words, person):
        report, question = asked_about(bot, repo)
        repo.order(f"assign {words}", question["number"])
        bot.run()
        assert assignees(repo, report) == [person]
        assert question["state"] == "closed"

    @pytest.mark.parametrize("words", ["@nobody-known", "", "@writer @owner"])
    def test_an_assignment_that_cannot_work_leaves_the_question_open(self, bot, repo, words):
        report, question = asked_about(bot, repo)
        repo.order(f"assign {words}", question["number"])
        bot.six6("run")
        assert len(repo.bot_comments(question["number"])) == 1
        assert question["state"] == "open"
        repo.order("assign @writer", question["number"])
        bot.six6("run")
        assert assignees(repo, report) == ["writer"]

    @pytest.mark.parametrize("command", ["reply Thanks for the report", "assign @writer"])
    def test_nothing_is_written_in_a_repository_that_was_only_watched(self, bot, repo, github, command):
        watched = github.repo("up/teapot")
        bot.settings("watch: [up/teapot]")
        bot.run()
        report = watched.open(CRASH)
        bot.clock.advance(days=3)
        bot.run()
        [question] = repo.bot_issues()
        bot.settings("watch: []")
        repo.order(command, question["number"])
        bot.run()
        assert watched.comments_on(report) + watched.events_on(report) == []
        assert "I only read up/teapot" in repo.bot_comments(question["number"])[0]

    def test_red_ci_is_assigned_in_an_issue_of_its_own(self, bot, repo):
        repo.order("assign @writer", bot.asked())
        bot.run()
        assert assignees(repo, max(repo.issues)) == ["writer"]

    def test_the_reply_says_so_if_github_leaves_the_person_off_that_issue(self, bot, repo):
        question = repo.order("assign @nobody-known", bot.asked())
        bot.run()
        assert "GitHub would not assign nobody-known" in repo.bot_comments(question)[0]

    def test_the_fix_of_a_severe_report_gets_a_reviewer(self, bot, repo):
        guilty = repo.open_pull("Share one timer between pots", by="writer")
        repo.merge(guilty)
        report = repo.open(CRASH, f"It segfaults. Bisected to #{guilty}.")
        fix = repo.open_pull("Give each pot its timer", f"Fixes #{report}", by="visitor")
        bot.run()
        bot.clock.advance(days=12)
        bot.run()
        [question] = repo.bot_issues()
        repo.comment(question["number"], option_number(question, "Ask writer for a review"))
        bot.run()
        assert repo.events_on(fix)[-1]["requested_reviewer"]["login"] == "writer"


class TestOptionsThatFit:
    def test_the_reply_asks_only_for_what_is_missing(self, bot, repo):
        report, question = asked_about(bot, repo, "1. Add two pots\n2. Start\n```\nSegmentation fault\n```")
        repo.comment(question["number"], option_number(question, "Ask the reporter"))
        bot.run()
        assert "Could you add the version that you use?" in repo.bot_comments(report)[0]

    def test_a_full_report_is_asked_for_nothing(self, bot, repo):
        _, question = asked_about(bot, repo, "With 2.1:\n1. Add two pots\n2. Start\n```\nSegmentation fault\n```")
        assert "Could you add" not in question["body"]

    def test_a_maintainer_can_reply_in_their_own_words(self, bot, repo):
        report, question = asked_about(bot, repo)
        repo.order("reply Thanks!\n\nDoes #7 help, @user?", question["number"])
        bot.run()
        assert repo.bot_comments(report)[0].startswith("Thanks!\n\nDoes #7 help, @user?")
        assert question["state"] == "closed"

    def test_a_duplicate_is_closed_with_a_working_link(self, bot, repo):
        original = repo.open(CRASH, "It segfaults.", by="fan")
        repo.comment(original, "I am on it.")
        report, question = asked_about(bot, repo)
        repo.comment(question["number"], option_number(question, "as a duplicate"))
        bot.run()
        assert repo.bot_comments(report)[0].startswith(f"Duplicate of #{original}")
        assert repo.threads[report]["state_reason"] == "duplicate"


class TestInAFork:
    @pytest.fixture
    def upstream(self, new_bot, github):
        upstream = github.repo("up/stream")
        new_bot.settings(f"watch: [up/stream]\n{WORKFLOW}")
        new_bot.run()
        return upstream

    def test_it_gives_a_text_and_a_link_and_acts_nowhere(self, new_bot, repo, upstream):
        report, question = asked_about(new_bot, upstream)
        assert f"/up/stream/issues/{report}#new_comment_field" in question["body"]
        assert "Thank you for the report." in question["body"]
        assert "Fix with agent" not in question["body"]
        repo.order("assign @writer", question["number"])
        repo.comment(question["number"], "1")
        new_bot.run()
        assert "I only read up/stream" in repo.bot_comments(question["number"])[0]
        assert list(repo.issues) == [question["number"]]
        assert not [write for write in repo.hub.writes if "up/stream" in write]

    def test_the_link_to_a_new_issue_is_filled_in(self, new_bot, repo, upstream):
        upstream.ci("failure", "failure")
        new_bot.run()
        [question] = repo.bot_issues()
        link = urlsplit(question["body"].partition("[Do it there](")[2].partition(")\n")[0])
        assert link.path == "/up/stream/issues/new"
        assert "CI" in parse_qs(link.query)["title"][0]


class TestAWorkflow:
    @pytest.fixture
    def offered(self, bot, repo):
        """A report and its question, which has just been answered with the workflow's option."""
        bot.settings(WORKFLOW)
        repo.startable_workflows.add("agent.yml")
        report, question = asked_about(bot, repo, "It segfaults. $(rm -rf /)")
        repo.comment(question["number"], option_number(question, "Fix with agent"))
        return repo.threads[report], question

    def test_it_starts_once_with_numbers_and_addresses_alone(self, bot, repo, offered):
        report, question = offered
        before_the_yes = bot.head
        bot.run()
        bot.roll_back(before_the_yes)
        bot.run()
        inputs = {"subject": str(report["number"]), "subject_url": report["html_url"]}
        inputs |= {"question": str(question["number"]), "question_url": question["html_url"]}
        assert repo.started_workflows == [("agent.yml", inputs)]

    @pytest.mark.slow
    def test_a_start_that_was_never_confirmed_is_not_repeated(self, bot, repo, offered):
        repo.hub.fail("POST", "/dispatches$", 502, after=True)
        bot.six6("run")
        bot.clock.advance(hours=1)
        bot.six6("run")
        assert len(repo.started_workflows) == 1
        [reply] = repo.bot_comments(offered[1]["number"])
        assert "may or may not be running" in reply
        assert "choose again" not in reply
        assert offered[1]["state"] == "closed"
        repo.comment(offered[1]["number"], option_number(offered[1], "Fix with agent"))
        bot.run()
        assert len(repo.started_workflows) == 1

    def test_one_that_is_no_longer_listed_is_not_started(self, bot, repo, offered):
        bot.settings("")
        bot.run()
        assert repo.started_workflows == []
        assert "no longer in" in repo.bot_comments(offered[1]["number"])[0]

    def test_a_missing_file_leaves_the_question_open(self, bot, repo, offered):
        repo.startable_workflows.clear()
        bot.six6("run")
        assert offered[1]["state"] == "open"
        assert "workflow_dispatch" in repo.bot_comments(offered[1]["number"])[0]
