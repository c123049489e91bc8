"""A post is the bot's own only if an account that the bot has used wrote it."""

import json

import pytest

from six6_bot.protocol.base import digest
from six6_bot.protocol.outbox import marker
from tests.fakes.app import FakeApp
from tests.fakes.github import BOT, TOKEN
from tests.fakes.repo import STATUS

FORGERS = ["helpdesk[bot]", "user", "writer"]


def forget_accounts(bot):
    """Makes the receipts as the first release wrote them."""

    def without_accounts(text):
        writes = [json.loads(line) for line in text.splitlines()]
        for write in writes:
            write.get("receipt", {}).pop("by", None)
        return "".join(json.dumps(write) + "\n" for write in writes)

    bot.edit_state("data/outbox.jsonl", without_accounts)


@pytest.mark.parametrize("forger", FORGERS)
def test_an_issue_with_the_status_marker_is_not_overwritten(new_bot, repo, forger):
    text = f"Please help.\n\n{marker(digest('status', repo.id))}"
    forged = repo.open("A ticket", text, by=forger)
    repo.label(forged, "six6-status", by=forger)

    new_bot.run()

    assert repo.issues[forged]["body"] == text
    assert new_bot.json("data/status.json")["number"] == STATUS


@pytest.mark.parametrize("forger", FORGERS)
def test_an_issue_with_a_questions_marker_is_not_adopted(bot, repo, forger):
    before = bot.head
    first = bot.asked()
    text = repo.issues[first]["body"]
    repo.delete(first)
    bot.roll_back(before)
    forged = repo.open("A ticket", text, by=forger)

    bot.run()

    assert bot.decision()["issue_number"] == forged + 1


@pytest.mark.parametrize("login", [BOT, "owner"])
def test_a_copy_of_the_question_in_an_answer_does_not_hide_the_answer(new_bot, github, repo, login):
    github.login = login
    new_bot.run()
    number = new_bot.asked()

    repo.comment(number, f"yes\n\n________________________________\n\n{repo.issues[number]['body']}")
    new_bot.run()

    assert new_bot.decision()["status"] == "approved"


@pytest.mark.parametrize(("before", "after"), [(BOT, "my-six6[bot]"), ("my-six6[bot]", BOT), ("owner", BOT)])
def test_a_post_of_an_earlier_identity_is_found_from_a_state_that_names_no_account(
    new_bot, github, repo, before, after
):
    github.login = before
    new_bot.run()
    forget_accounts(new_bot)
    without_question = new_bot.head
    number = new_bot.asked()
    new_bot.roll_back(without_question)

    github.login = after
    new_bot.run()

    assert len(repo.bot_issues()) == 1
    assert new_bot.decision()["issue_number"] == number


def test_the_first_post_of_an_app_is_found_after_its_reply_was_lost_and_the_app_was_dropped(bot, github, repo):
    github.login = "my-six6[bot]"
    repo.ci("failure", "failure")
    github.fail("POST", r"/issues$", 502, after=True)
    bot.run(code=1)

    github.login = BOT
    bot.clock.advance(hours=1)
    bot.run()

    assert len(repo.bot_issues()) == 1
    assert bot.decision()["status"] == "open"


@pytest.mark.parametrize("has_key", [True, False])
def test_an_app_finds_its_status_issue_with_no_state_at_all(new_bot, github, repo, has_key):
    app = FakeApp(github)
    if has_key:
        new_bot.variables |= app.variables
    new_bot.run()
    new_bot.delete_branch()

    new_bot.run()

    assert list(repo.threads) == [STATUS]


def test_marker_lines_cost_no_lookups(bot, github, repo):
    watched = github.repo("other/watched")
    bot.settings("watch: [other/watched]")
    bot.run()
    for place in (repo, watched):
        number = place.open("Chat")
        for index in range(150):
            place.comment(number, f"Hello\n\n{marker(f'{index:016x}')}", by="stranger")
    github.requests.clear()

    bot.run()

    assert len(github.requests) < 40


def test_with_a_persons_token_the_bot_posts_as_the_workflow(new_bot, github, repo):
    github.other_tokens["token-of-owner"] = "owner"
    new_bot.variables |= {"GITHUB_TOKEN": "token-of-owner", "SIX6_WORKFLOW_TOKEN": TOKEN}
    new_bot.run()
    number = new_bot.asked()
    repo.comment(number, "no")
    new_bot.run()

    assert {issue["user"]["login"] for issue in repo.threads.values()} == {BOT}
    assert len(repo.bot_comments(number)) == 1


def test_what_the_workflow_may_not_do_is_done_as_the_person(bot, github, repo):
    github.other_tokens["token-of-owner"] = "owner"
    bot.variables |= {"GITHUB_TOKEN": "token-of-owner", "SIX6_WORKFLOW_TOKEN": TOKEN}
    github.fail("POST", r"/issues$", 403, "Resource not accessible by integration")

    number = bot.asked()

    assert repo.issues[number]["user"]["login"] == "owner"


def test_an_apps_token_is_not_replaced_by_the_workflows(bot, github, repo):
    github.other_tokens["token-of-app"] = "my-six6[bot]"
    bot.variables |= {"GITHUB_TOKEN": "token-of-app", "SIX6_WORKFLOW_TOKEN": TOKEN}

    number = bot.asked()

    assert repo.issues[number]["user"]["login"] == "my-six6[bot]"
