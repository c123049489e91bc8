"""The welcome in a fork's status Issue."""

import re

import pytest

from tests.fakes.repo import STATUS
from tests.test_fork import THE_BOT


@pytest.fixture
def fork(new_bot):
    new_bot.commit("Copy the bot", THE_BOT)
    return new_bot


def welcome(repo):
    return repo.threads[STATUS]["body"].partition("\n# ")[0]


def test_the_first_run_says_what_is_missing_and_the_next_run_is_idle(fork, repo):
    fork.run()
    assert "I watch no project yet" in welcome(repo)
    assert "`watch: [owner/project]`" in welcome(repo)
    assert "`LLM_API_KEY`" in welcome(repo)
    fork.run()
    head = fork.head
    fork.run()
    assert fork.head == head
    assert repo.comments == []


def test_it_follows_the_set_up(fork, repo, github, model):
    fork.run()
    github.repo("up/teapot")
    fork.settings("watch: [up/teapot]")
    fork.run(**model.variables)
    assert "I watch up/teapot" in welcome(repo)
    assert "I think with" in welcome(repo)
    assert "LLM_API_KEY" not in welcome(repo)


def test_the_three_things_work(fork, repo):
    fork.run()
    for command in re.findall(r"(?m)^> \d\. `(.*)`$", welcome(repo)):
        repo.comment(STATUS, command)
    fork.run()
    assert len(fork.facts()) == 1
    assert len(fork.json("data/reminders.json")["reminders"]) == 1
    assert len(fork.seeds()) == 1


def test_it_is_gone_after_a_week(fork, repo, clock):
    fork.run()
    clock.advance(days=7, minutes=1)
    repo.order("note Still here")
    fork.run()
    assert "Welcome" not in repo.threads[STATUS]["body"]


def test_a_bot_that_is_installed_in_its_project_gives_none(bot, repo):
    assert "Welcome" not in repo.threads[STATUS]["body"]
