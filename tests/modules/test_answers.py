"""What becomes of a question: who may answer it, what each answer does, and how it ends without one."""

import pytest


@pytest.mark.parametrize("reply", ["yes", "1", "/six6 approve", "Thanks!\r\n/SIX6  Approve 1\r\n"])
def test_an_approval_is_applied_once_acknowledged_and_closes_the_question(bot, repo, reply):
    number = bot.asked()
    repo.comment(number, reply, by="writer")
    bot.run()
    bot.run()
    assert repo.reruns == [repo.runs[-1]["id"]]
    [comment] = repo.bot_comments(number)
    assert "I started the failed jobs again" in comment
    assert repo.issues[number]["state"] == "closed"
    assert repo.issues[number]["state_reason"] == "completed"
    assert bot.decision()["status"] == "approved"
    assert bot.decision()["answer"]["by"] == "writer"


def test_tracking_opens_an_issue_for_whoever_answers(bot, repo):
    repo.comment(bot.asked(), "2", by="writer")
    bot.run()
    tracking = repo.bot_issues()[-1]
    assert tracking["title"] == "Fix CI on main"
    assert tracking["labels"] == []
    assert tracking["assignees"][0]["login"] == "writer"
    assert not repo.reruns


@pytest.mark.parametrize("author", ["stranger", "reader", "other-app[bot]"])
def test_only_write_access_commands_the_bot(bot, repo, github, author):
    number = bot.asked()
    github.requests.clear()
    repo.comment(number, "/six6 approve", by=author)
    bot.run()
    assert bot.decision()["status"] == "open"
    assert github.writes == []


def test_a_private_member_is_obeyed_whatever_the_association_says(bot, repo):
    """The user "hidden" has write access, but GitHub does not show them as a member on their comments."""
    repo.comment(bot.asked(), "no", by="hidden")
    bot.run()
    assert bot.decision()["status"] == "rejected"


def test_a_command_waits_while_its_authors_access_cannot_be_checked(bot, repo, github):
    repo.comment(bot.asked(), "no")
    github.fail("GET", "/permission$", 502, times=99)
    bot.run(code=1)
    github.faults.clear()
    assert bot.decision()["status"] == "open"
    bot.run()
    assert bot.decision()["status"] == "rejected"


def test_the_first_of_two_answers_counts(bot, repo):
    number = bot.asked()
    repo.comment(number, "no")
    repo.comment(number, "/six6 approve", by="writer")
    bot.run()
    assert bot.decision()["status"] == "rejected"
    assert repo.reruns == []
    assert any("already settled" in comment for comment in repo.bot_comments(number))


def test_a_comment_acts_at_its_first_version_that_parses(bot, repo):
    number = bot.asked()
    comment = repo.comment(number, "hmm")
    bot.run()
    repo.edit(comment, body="/six6 snooze 2d")
    bot.run()
    repo.edit(comment, body="/six6 approve")
    bot.run()
    assert bot.decision()["status"] == "open"
    assert repo.reruns == []
    [_hint, acknowledgement] = repo.bot_comments(number)
    assert "Snoozed" in acknowledgement


@pytest.mark.parametrize(
    "reply",
    [
        "yes, but only if the fix is small",
        "> /six6 approve\n\nWhat would this do?",
        "/six6 approve 9",
        "/six6 approve 1 or 2",
        "/six6 approve nothing of this",
        "/six6 snooze whenever",
        "/six6 aprove",
    ],
)
def test_an_unclear_reply_changes_nothing(bot, repo, reply):
    number = bot.asked()
    repo.comment(number, reply)
    bot.run()
    assert bot.decision()["status"] == "open"
    assert repo.reruns == []
    assert repo.issues[number]["state"] == "open"
    [comment] = repo.bot_comments(number)
    assert "nothing has changed" in comment


@pytest.mark.parametrize(("reason", "status"), [("not_planned", "rejected"), ("completed", "withdrawn")])
def test_closing_the_question_settles_it_without_a_comment(bot, repo, reason, status):
    number = bot.asked()
    repo.close(number, reason)
    repo.ci("failure")
    bot.run()
    assert bot.decision()["status"] == status
    assert repo.bot_comments(number) == []
    assert len(repo.issues) == 1


@pytest.mark.slow
def test_a_snoozed_question_leaves_the_brief_outlives_its_expiry_and_wakes_once(bot, repo, clock):
    number = bot.asked()
    repo.comment(number, "/six6 snooze 2w")
    assert "Decide" not in bot.run().out
    clock.advance(days=10)
    bot.run()
    assert repo.issues[number]["state"] == "open"
    assert len(repo.bot_comments(number)) == 1
    clock.advance(days=5)
    bot.run()
    assert "Decide" in bot.run().out
    acknowledgement, reminder = repo.bot_comments(number)
    assert "snooze is over" not in acknowledgement
    assert "snooze is over" in reminder


def test_a_question_expires_doing_nothing_and_is_not_asked_again(bot, repo, clock):
    number = bot.asked()
    clock.advance(days=7, minutes=1)
    bot.run()
    repo.ci("failure")
    assert "Broken" in bot.run().out
    assert bot.decision()["status"] == "expired"
    assert repo.issues[number]["state"] == "closed"
    assert len(repo.issues) == 1
    assert repo.reruns == []


def test_a_question_does_not_expire_while_comments_are_unread(bot, repo, github, clock):
    repo.comment(bot.asked(), "yes")
    clock.advance(days=9)
    github.fail("GET", "/issues/comments$", 403, "API rate limit exceeded")
    bot.run()
    assert bot.decision()["status"] == "open"
    bot.run()
    assert bot.decision()["status"] == "approved"


def test_recovery_withdraws_the_question_and_a_new_failure_asks_anew(bot, repo):
    number = bot.asked()
    repo.comment(number, "yes")
    repo.ci("success")
    bot.run()
    assert bot.decision()["status"] == "withdrawn"
    assert repo.issues[number]["state"] == "closed"
    assert repo.reruns == []
    assert "tick: CI on main is green again" in bot.log()
    assert bot.asked() == number + 1


def test_a_muted_workflow_is_never_reported_again(bot, repo):
    repo.comment(bot.asked(), "3")
    bot.run()
    repo.ci("success", "failure", "failure")
    assert "nothing needs you" in bot.run().out
    assert len(repo.issues) == 1


def test_a_rerun_is_not_offered_without_the_permission(bot, repo):
    del bot.variables["SIX6_CAN_RERUN"]
    question = bot.asked()
    assert "Re-run" not in repo.issues[question]["body"]


def test_an_action_that_fails_is_reported_and_not_claimed_as_done(bot, repo, github):
    number = bot.asked()
    github.scopes["actions"] = "read"
    repo.comment(number, "1")
    assert "`actions: write`" in bot.run(code=1).err
    [comment] = repo.bot_comments(number)
    assert "I could not do it" in comment
    assert "actions: write" in comment


def test_with_a_personal_token_the_bot_obeys_its_user_and_not_itself(bot, repo, github):
    github.login = "owner"
    number = bot.asked()
    repo.comment(number, "/six6 help")
    bot.run()
    repo.comment(number, "no")
    bot.run()
    head = bot.head
    bot.run()
    assert bot.head == head
    assert bot.decision()["status"] == "rejected"
    assert len(repo.bot_comments(number)) == 2


class TestLabelledByAMaintainer:
    @pytest.fixture
    def number(self, bot, repo):
        """The number of an issue that a maintainer labelled `needs-decision`. A similar one was declined before."""
        repo.close(repo.open("Drop support for the legacy config format"), "not_planned")
        number = repo.open("Please drop the legacy config format support", by="another")
        repo.label(number, "needs-decision")
        bot.run()
        return number

    def test_gets_one_brief_with_its_history(self, bot, repo, number):
        bot.run()
        [brief] = repo.bot_comments(number)
        assert "[#1](https://github.com/owner/project/issues/1)" in brief
        assert "Reply 1, 2 or 3" in brief
        assert not repo.bot_issues()

    @pytest.mark.parametrize(("reply", "state"), [("yes", "open"), ("no", "open"), ("2", "closed")])
    def test_is_closed_only_when_told_to(self, bot, repo, number, reply, state):
        repo.comment(number, reply)
        bot.run()
        assert repo.issues[number]["state"] == state
        assert repo.issues[number]["labels"] == []

    def test_stays_open_at_expiry(self, bot, repo, number, clock):
        clock.advance(days=8)
        bot.run()
        assert bot.decision()["status"] == "expired"
        assert repo.issues[number]["state"] == "open"
        assert len(repo.bot_comments(number)) == 1

    def test_is_withdrawn_with_the_label(self, bot, repo, number):
        repo.unlabel(number, "needs-decision")
        bot.run()
        assert bot.decision()["status"] == "withdrawn"


@pytest.mark.parametrize(("clicks", "briefs"), [(2, 0), (3, 1)])
def test_only_the_last_click_on_the_label_counts(bot, repo, clicks, briefs):
    number = repo.open("Proposal")
    for click in range(clicks):
        if click % 2 == 0:
            repo.label(number, "needs-decision")
        else:
            repo.unlabel(number, "needs-decision")
    bot.run()
    assert len(repo.bot_comments(number)) == briefs
    decisions = bot.lines("data/decisions.jsonl")
    assert len(decisions) == briefs
    for decision in decisions:
        assert decision["status"] == "open"


def test_a_label_from_a_strangers_issue_form_posts_nothing(bot, repo, github):
    repo.label(repo.open("Decide this"), "needs-decision", by="user")
    bot.run()
    assert not github.writes
