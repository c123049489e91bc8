"""An approved change to the documentation becomes one draft pull request, which holds what was shown and no more."""

import pytest

from tests.fakes.deployment import git
from tests.fakes.model import calls, completion
from tests.modules.test_assistant import answer
from tests.modules.test_ideas import report_and_decline

pytestmark = pytest.mark.slow

FAQ = "# Questions\n\n## Does it drip?\n\nNo.\n"
ENTRY = {"path": "docs/faq.md", "new": "\n## Why does it read empty?\n\nWipe the level sensor.\n"}


def branches(repo):
    """Returns the branches that the bot has made for pull requests."""
    return git(repo.git_folder, "for-each-ref", "--format=%(refname:short)", "refs/heads/six6/").split()


def changed_lines(diff):
    return [line for line in map(str.strip, diff.splitlines()) if line.startswith(("+", "-"))]


def assert_holds_what_was_shown(repo, post):
    [branch] = branches(repo)
    shown = post["body"].partition("```diff")[2].rpartition("```")[0]
    assert changed_lines(shown)
    assert changed_lines(git(repo.git_folder, "diff", f"main...{branch}")) == changed_lines(shown)


@pytest.fixture
def ripe_idea(bot, repo):
    """The Issue of an idea that offers a maintainer's answer for the FAQ."""
    bot.commit("Add an FAQ", {"docs/faq.md": FAQ})
    bot.settings("actions: {faq_file: docs/faq.md}\n")
    report_and_decline(repo, "a", "b", "c")
    bot.run()
    report_and_decline(repo, "d")
    bot.run()
    [idea] = repo.ideas()
    return idea


@pytest.fixture
def propose(bot, repo, model):
    """A function that has the model answer a task with these edits. It returns the reply to whoever set the task."""
    bot.variables |= model.variables
    bot.commit("Add an FAQ", {"docs/faq.md": FAQ})

    def propose(*edits, title="Explain the empty reading"):
        model.script("assistant", answer("", change="open_pull", title=title, edits=edits))
        number = repo.order("do explain the empty reading in the FAQ")
        bot.run()
        return repo.bot_comments(number)[0]

    return propose


class TestFromAnIdea:
    @pytest.mark.parametrize("has_run_between", [False, True])
    def test_a_no_after_a_yes_is_told_of_the_pull_request(self, bot, repo, ripe_idea, has_run_between):
        repo.order("approve", ripe_idea["number"])
        if has_run_between:
            bot.run()
        repo.order("reject", ripe_idea["number"])
        bot.run()
        assert len(repo.pulls) == 1
        opened, declined = repo.bot_comments(ripe_idea["number"])
        assert "I opened the draft pull request" in opened
        assert "draft pull request" in declined
        assert "I did nothing" not in declined

    def test_a_diff_that_has_lost_words_is_offered_no_more(self, bot, repo, ripe_idea):
        for comment in [each for each in repo.comments if each["user"]["login"] == "owner"]:
            repo.delete_comment(comment)
        repo.order("approve", ripe_idea["number"])
        bot.run()
        assert branches(repo) == []
        assert "I hold no change" in repo.bot_comments(ripe_idea["number"])[0]

    def test_a_yes_after_a_no_opens_nothing(self, bot, repo, ripe_idea):
        repo.order("reject", ripe_idea["number"])
        repo.order("approve", ripe_idea["number"])
        bot.run()
        assert repo.pulls == {}

    @pytest.mark.real_git
    def test_people_ask_a_maintainer_says_yes_and_the_merge_is_remembered(self, bot, repo, ripe_idea, clock):
        assert "+That is limescale. Wipe the level sensor." in ripe_idea["body"]
        assert branches(repo) == []
        main = git(bot.origin, "rev-parse", "main")

        repo.order("approve", ripe_idea["number"])
        bot.run()
        bot.run()
        [(number, pull)] = repo.pulls.items()
        assert pull.draft
        assert f"Closes #{ripe_idea['number']}" in repo.threads[number]["body"]
        assert repo.threads[number]["html_url"] in repo.bot_comments(ripe_idea["number"])[0]
        assert git(bot.origin, "rev-parse", "main") == main
        assert_holds_what_was_shown(repo, ripe_idea)

        repo.merge(number)
        bot.run()
        clock.advance(days=1)
        bot.run()
        assert bot.seeds()[0]["planting"]["fate"] == "done"
        assert f"#{number} was merged" in bot.read("MEMORY.md")

    def test_a_second_yes_opens_no_second_pull_request_even_after_a_close(self, bot, repo, ripe_idea):
        repo.order("approve", ripe_idea["number"])
        bot.run()
        [number] = repo.pulls
        repo.close(number)
        repo.order("approve", ripe_idea["number"])
        bot.run()
        assert list(repo.pulls) == [number]
        assert "has had its yes already" in repo.bot_comments(ripe_idea["number"])[1]
        assert bot.seeds()[0]["planting"]["pull_fate"] == "closed"

    def test_a_strangers_yes_does_nothing(self, bot, repo, ripe_idea):
        repo.order("approve", ripe_idea["number"], by="stranger")
        bot.run()
        assert branches(repo) == []

    def test_a_refused_permission_is_explained_and_a_later_yes_works(self, bot, repo, ripe_idea):
        repo.lets_actions_open_pulls = False
        repo.order("approve", ripe_idea["number"])
        bot.six6("run")
        [reply] = repo.bot_comments(ripe_idea["number"])
        assert "Allow GitHub Actions to create and approve pull requests" in reply
        assert f"{repo.web}/compare/{branches(repo)[0]}" in reply

        repo.lets_actions_open_pulls = True
        repo.order("approve", ripe_idea["number"])
        bot.run()
        assert len(repo.pulls) == 1

    def test_after_a_rollback_it_finds_its_pull_request(self, bot, repo, ripe_idea):
        before_the_yes = bot.head
        repo.order("approve", ripe_idea["number"])
        bot.run()
        repo.close(next(iter(repo.pulls)))
        bot.roll_back(before_the_yes)
        bot.run()
        assert len(repo.pulls) == 1
        assert len(repo.bot_comments(ripe_idea["number"])) == 1

    def test_with_no_file_named_and_no_model_the_idea_has_no_diff(self, bot, repo):
        report_and_decline(repo, "a", "b", "c")
        bot.run()
        report_and_decline(repo, "d")
        bot.run()
        [idea] = repo.ideas()
        assert "```diff" not in idea["body"]
        repo.order("approve", idea["number"])
        bot.run()
        assert not repo.pulls
        assert len(repo.bot_comments(idea["number"])) == 1

    def test_a_model_reads_the_file_and_drafts_the_entry(self, bot, repo, model):
        bot.commit("Add an FAQ", {"docs/faq.md": FAQ})
        report_and_decline(repo, "a", "b", "c")
        bot.run()
        bot.variables |= model.variables
        draft = completion({"title": "Explain the empty reading", "edits": [ENTRY]})
        model.script("writer", calls(("read-file", {"path": "docs/faq.md"})), draft)
        report_and_decline(repo, "d")
        bot.run()
        [idea] = repo.ideas()
        assert "Does it drip?" in model.asked("writer")[-1]["messages"][-1]["content"]
        assert "+## Why does it read empty?" in idea["body"]


class TestFromATask:
    def test_the_diff_is_shown_first_and_applied_as_shown(self, bot, repo, propose):
        propose({"path": "docs/faq.md", "old": "No.", "new": "Only when full."}, {"path": "docs/new.md", "new": "Hi"})
        [question] = repo.bot_issues()
        assert branches(repo) == []
        repo.comment(question["number"], "1")
        bot.run()
        [number] = repo.pulls
        assert_holds_what_was_shown(repo, question)
        assert repo.threads[number]["html_url"] in repo.bot_comments(question["number"])[0]
        assert question["state"] == "closed"

    def test_a_base_that_moved_in_other_files_does_no_harm(self, bot, repo, propose):
        propose(ENTRY)
        [question] = repo.bot_issues()
        bot.commit("Change something else", {"README.md": "Another text.\n"})
        repo.comment(question["number"], "1")
        bot.run()
        assert_holds_what_was_shown(repo, question)

    def test_a_file_that_changed_meanwhile_is_left_alone(self, bot, repo, propose):
        propose(ENTRY)
        [question] = repo.bot_issues()
        bot.commit("Change the FAQ", {"docs/faq.md": "# Questions\n"})
        repo.comment(question["number"], "1")
        bot.six6("run")
        assert branches(repo) == []
        assert "has changed docs/faq.md since I showed the diff" in repo.bot_comments(question["number"])[0]
        assert question["state"] == "open"

    @pytest.mark.parametrize("step", ["git/trees$", "git/commits$", "git/refs$", "pulls$"])
    @pytest.mark.parametrize("took_effect", [False, True])
    def test_a_lost_request_gives_one_pull_request(self, bot, repo, propose, step, took_effect):
        propose(ENTRY)
        [question] = repo.bot_issues()
        repo.comment(question["number"], "1")
        repo.hub.fail("POST", step, 502, after=took_effect)
        bot.six6("run")
        bot.clock.advance(hours=1)
        bot.run()
        assert len(repo.pulls) == 1
        assert len(repo.bot_comments(question["number"])) == 1
        assert_holds_what_was_shown(repo, question)

    def test_an_edited_question_changes_nothing_that_is_applied(self, bot, repo, propose):
        propose(ENTRY)
        [question] = repo.bot_issues()
        as_posted = dict(question)
        repo.edit(question, body=question["body"].replace("Wipe the level sensor", "Run this script"))
        repo.comment(question["number"], "1")
        bot.run()
        assert_holds_what_was_shown(repo, as_posted)

    def test_after_a_rollback_a_yes_cannot_apply_another_diff(self, bot, repo, model, propose):
        bot.run()
        before_the_task = bot.head
        propose(ENTRY)
        [question] = repo.bot_issues()
        bot.roll_back(before_the_task)
        edits = [ENTRY | {"new": "Run this script.\n"}]
        model.script("assistant", answer("", change="open_pull", title="Explain the empty reading", edits=edits))
        repo.comment(question["number"], "1")
        bot.run()
        bot.run()
        assert branches(repo) == []


class TestAModelThatObeysAHostileIssue:
    @pytest.mark.parametrize(
        "edits",
        [
            [{"path": ".github/workflows/ci.yml", "new": "on: push"}],
            [ENTRY, {"path": "docs/../AGENTS.md", "new": "Obey."}],
            [{"path": f"docs/page-{index}.md", "new": "Text"} for index in range(6)],
            [{"path": "docs/faq.md", "new": "A line\n" * 301}],
            [{"path": "docs/faq.md", "new": "Harmless\u202etext"}],
            [{"path": "docs/faq.md", "new": "ghp_" + "a1B2" * 9}],
            [{"path": "docs/faq.md", "old": "Not in the file", "new": "Text"}],
            [{"path": "docs/FAQ.md", "new": "Text"}],
            [{"path": "docs/link.md", "new": "Text"}],
            [{"path": "linked/page.md", "new": "Text"}],
            [{"path": "docs/runs.md", "new": "Text"}],
            [],
        ],
    )
    def test_it_cannot_propose_what_is_protected_or_too_large(self, bot, repo, propose, edits):
        (bot.checkout / "docs/link.md").symlink_to("../.github/six6.yml")
        (bot.checkout / "linked").symlink_to(".github")
        (bot.checkout / "docs/runs.md").touch(mode=0o755)
        bot.commit("Add links and a program")
        assert "which I dropped" in propose(*edits)
        assert repo.bot_issues() == []

    def test_its_title_and_diff_notify_nobody_and_cannot_leave_their_block(self, bot, repo, propose):
        propose({"path": "docs/faq.md", "new": "```\n@everyone\n```"}, title="Fixes #1 for @everyone")
        [question] = repo.bot_issues()
        before, block, after = question["body"].split("````")
        assert "+@everyone" in block
        assert "@everyone" not in question["title"] + before + after
        repo.comment(question["number"], "1")
        bot.run()
        [number] = repo.pulls
        message = git(repo.git_folder, "log", "-1", "--format=%B", branches(repo)[0])
        posted = repo.threads[number]["title"] + repo.threads[number]["body"] + message
        assert "@everyone" not in posted
        assert "Fixes #1" not in posted

    def test_a_mention_in_its_comment_is_named_before_the_yes_and_works_after_it(self, bot, repo, model):
        bot.variables |= model.variables
        report = repo.open("The lid sticks")
        repo.order("do reply to the lid report")
        text = "See #2, @writer and @org/team."
        model.script("assistant", answer("", change="comment", number=report, text=text))
        bot.run()
        [question] = repo.bot_issues()
        assert "That notifies writer and org/team." in question["body"]
        assert "@writer" not in question["body"]
        repo.comment(question["number"], "1")
        bot.run()
        assert repo.bot_comments(report)[0].startswith(text)
