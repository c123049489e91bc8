"""Whose words and labels count as a maintainer's."""

import pytest

from six6_bot.protocol.settings import Settings
from six6_bot.threads.people import People

MACHINE = "widget-ci-bot"


def listed_reports(bot):
    return [int(finding["evidence"][0]["subject"].partition("#")[2]) for finding in bot.findings("report")]


@pytest.mark.parametrize("login", [MACHINE, "k8s-ci-robot", "bot-acme", "AcmeBot", "acme_ci", "torchmergebot"])
def test_names_of_machines(login):
    assert People.of(Settings()).is_program(login)


@pytest.mark.parametrize("login", ["talbot", "abbott", "botanist", "marci", "ci-li", "robot-fan-7", "1234"])
def test_names_of_people(login):
    assert not People.of(Settings()).is_program(login)


@pytest.mark.parametrize("account", [MACHINE, "greeter"])
def test_a_report_that_only_a_machine_has_touched_is_still_listed(bot, repo, account):
    bot.settings("bots: [Greeter]")
    repo.access[account] = "write"
    repo.associations[account] = "COLLABORATOR"
    number = repo.open("Crash when saving")
    repo.comment(number, "Thank you for your report!", by=account)
    repo.label(number, "needs-triage", by=account)
    repo.assign(number, ["writer"], by=account)

    bot.run()

    assert listed_reports(bot) == [number]


def test_a_machine_with_write_access_still_commands(bot, repo):
    repo.access[MACHINE] = "write"
    number = repo.order("help", by=MACHINE)

    bot.run()

    assert len(repo.bot_comments(number)) == 1


@pytest.mark.parametrize(("access", "is_listed"), [("read", True), ("triage", False), ("write", False)])
@pytest.mark.parametrize("kind_of_mind", ["bot", "new_bot", "local_bot"])
def test_a_member_who_may_only_read_is_no_maintainer(request, repo, kind_of_mind, access, is_listed):
    mind = request.getfixturevalue(kind_of_mind)
    repo.access["reader"] = access
    number = repo.open("Crash when saving")
    repo.comment(number, "I see this too.", by="reader")

    mind.run()

    assert listed_reports(mind) == ([number] if is_listed else [])


def test_a_report_that_its_form_has_assigned_is_still_listed(bot, repo):
    number = repo.open("Crash when saving")
    repo.assign(number, ["writer"], by="user")

    bot.run()

    assert listed_reports(bot) == [number]
