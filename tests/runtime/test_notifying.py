"""What `SIX6_NOTIFY` sends, tried with apprise's `json://` on loopback."""

import subprocess
import sys

import pytest

from tests.fakes.deployment import CLEAN
from tests.fakes.fleet import Fleet
from tests.fakes.repo import STATUS

TOKEN = "k3xq9hook7"


class Phone:
    """An address on loopback, and what has arrived there."""

    def __init__(self, site):
        self.site = site
        self.address = site.serve(f"/{TOKEN}", "").replace("http", "json")

    def answer_with(self, page):
        self.site.pages[f"/{TOKEN}"] = page

    @property
    def messages(self):
        return [f"{body['title']}\n{body['message']}" for _, _, body in self.site.requests]


@pytest.fixture
def phone(site):
    return Phone(site)


@pytest.fixture
def bot(bot, phone):
    bot.variables |= {"SIX6_NOTIFY": phone.address}
    return bot


def remind_and_wait(bot, text="water the ferns"):
    bot.six6("remind", f"in 1 hour to {text}")
    bot.clock.advance(hours=1, minutes=1)


def run_every(bot, hours, times):
    for _ in range(times):
        bot.clock.advance(hours=hours)
        bot.run()


def test_a_new_question_is_sent_once_with_its_options_and_its_address(bot, phone):
    number = bot.asked()
    run_every(bot, hours=24, times=2)
    [message] = phone.messages
    assert message.startswith(f"owner/project: Question\n{bot.decision()['question']}\n1. ")
    assert message.endswith(f"/issues/{number}")


def test_a_due_reminder_is_sent_once_from_a_mind_with_no_github_and_keeps_its_link(mind, phone):
    mind.variables |= {"SIX6_NOTIFY": phone.address}
    remind_and_wait(mind, "read https://example.org/ferns")
    assert phone.messages == []
    mind.run()
    run_every(mind, hours=24, times=2)
    assert phone.messages == ["project: Reminder\nread https://example.org/ferns"]


def test_all_routines_and_a_reminder_that_are_due_in_one_run_are_sent(bot, repo, phone):
    number = repo.open("Orders", by="owner")
    repo.order("remind me tomorrow to feed the cat", number)
    for index in range(30):
        repo.order(f"remind me every tuesday at 08:00 to do thing {index}", number)
    bot.run()
    run_every(bot, hours=24, times=1)
    assert sum(each.startswith("owner/project: Reminder") for each in phone.messages) == 31


@pytest.mark.slow
def test_each_morning_brings_only_the_lines_that_are_new(bot, repo, phone, clock):
    clock.advance(hours=6)
    repo.open("Crash with two pots")
    run_every(bot, hours=1, times=1)
    run_every(bot, hours=14, times=1)
    assert phone.messages == []

    run_every(bot, hours=1, times=1)
    repo.open("Crash when the lid opens")
    run_every(bot, hours=1, times=1)
    run_every(bot, hours=23, times=1)

    first, second = phone.messages
    assert "two pots" in first
    assert first.endswith(f"/issues/{STATUS}")
    assert "the lid opens" in second
    assert "two pots" not in second


@pytest.mark.slow
@pytest.mark.parametrize("title", ["Crash with two pots", "Orders"])
def test_what_shares_a_line_with_a_reminder_is_sent_once_and_without_it(bot, repo, phone, clock, title):
    clock.advance(hours=6)
    number = repo.open(title)
    repo.order("remind me in 1 hour to water the ferns", number)
    repo.order("remember The certificate expires on 5 March", number)
    bot.run()
    run_every(bot, hours=2, times=1)
    run_every(bot, hours=15, times=1)
    run_every(bot, hours=24, times=2)
    assert [sum(words in each for each in phone.messages) for words in ("ferns", "certificate")] == [1, 1]


def test_the_morning_is_that_of_the_configured_zone(bot, repo, phone):
    bot.settings("timezone: Asia/Tokyo")
    repo.open("Crash with two pots")
    bot.run()
    assert phone.messages == []
    run_every(bot, hours=13, times=1)
    assert len(phone.messages) == 1


def test_a_morning_with_no_run_is_caught_up(bot, repo, phone):
    repo.open("Crash with two pots")
    run_every(bot, hours=9, times=2)
    run_every(bot, hours=15, times=1)
    assert len(phone.messages) == 1


def test_a_pause_holds_the_morning_back(bot, repo, phone):
    bot.six6("pause")
    repo.open("Crash with two pots")
    bot.run()
    assert phone.messages == []


def test_a_strangers_words_mention_nobody_and_link_nowhere(bot, repo, phone):
    repo.open("Crash @everyone <!channel> [sign in](https://example.org/login) <b>now</b>")
    bot.run()
    [message] = phone.messages
    assert '#1 "Crash' in message
    assert [live for live in ("@everyone", "<!channel", "](", "https://example.org", "<b>") if live in message] == []


def test_a_run_with_nothing_to_send_makes_no_commit_and_loads_no_heavy_library(mind, phone):
    mind.run()
    heavy = {"apprise", "numpy", "openai", "onnxruntime"}
    script = f"import sys, six6_bot.cli as cli\ntry: cli.main()\nfinally: print(sys.modules.keys() & {heavy})"
    variables = CLEAN | {"SIX6_NOTIFY": phone.address, "SIX6_NOW": mind.clock.tick()}
    command = [sys.executable, "-c", script, "run"]
    done = subprocess.run(command, cwd=mind.checkout, env=variables, capture_output=True, text=True, check=True)
    assert done.stdout.endswith("set()\n")
    assert done.stderr == ""


@pytest.mark.slow
def test_a_failure_is_a_warning_until_a_message_gets_through_and_stops_no_other_address(bot, repo, phone, other_site):
    other = Phone(other_site)
    bot.variables["SIX6_NOTIFY"] += f" {other.address}"
    phone.answer_with((500, f"No such hook: {TOKEN}".encode(), {}))
    remind_and_wait(bot)
    warning = "did not take 1 message"
    assert warning in bot.run().out
    assert warning in repo.threads[STATUS]["body"]
    assert warning in bot.run().out
    assert warning in bot.six6("doctor").out
    assert len(phone.messages) == len(other.messages) == 1
    assert TOKEN not in bot.everything()

    phone.answer_with((200, b"", {}))
    remind_and_wait(bot, "feed the cat")
    assert warning not in bot.run().out


@pytest.mark.parametrize("address", ["nosuchservice://k3xq9hook7", "k3xq9hook7"])
def test_a_bad_address_is_named_by_its_place_and_the_message_waits(bot, phone, address):
    remind_and_wait(bot)
    warning = "Address 1 in SIX6_NOTIFY is not one that apprise can use"
    assert warning in bot.six6("doctor", SIX6_NOTIFY=address).out
    assert warning in bot.run(SIX6_NOTIFY=address).out
    head = bot.head
    bot.run(SIX6_NOTIFY=address)
    assert bot.head == head

    assert warning not in bot.run().out
    assert len(phone.messages) == 1


def test_a_missing_extra_is_named_and_the_message_waits(bot, phone, monkeypatch):
    with monkeypatch.context() as without_apprise:
        without_apprise.setitem(sys.modules, "apprise", None)
        remind_and_wait(bot)
        assert "six6-bot[notify]" in bot.run().out
        assert "six6-bot[notify]" in bot.six6("doctor").out
    bot.run()
    assert len(phone.messages) == 1


def test_the_address_is_masked_where_somebody_pastes_it(bot, repo, phone):
    repo.open(f"Crash when posting to {phone.address}")
    repo.order(f"remember The hook is https://example.org/{TOKEN}")
    bot.run()
    assert TOKEN not in bot.everything()
    assert TOKEN not in phone.messages[0]


def test_the_address_can_be_a_line_of_the_other_secrets(bot, phone):
    remind_and_wait(bot)
    bot.run(SIX6_NOTIFY="", SIX6_SECRETS=f"SIX6_NOTIFY={phone.address}")
    assert len(phone.messages) == 1


@pytest.mark.real_git
def test_a_fleets_member_uses_the_hubs_address(tmp_path, github, phone):
    fleet = Fleet(tmp_path, github)
    fleet.member("org/teapot").ci("failure", "failure")
    fleet.six6("fleet", "run", "org/teapot", "--live", SIX6_NOTIFY=phone.address)
    [message] = phone.messages
    assert message.startswith("org/teapot: Question")


@pytest.mark.real_git
def test_two_runs_at_once_send_one_message(bot, phone):
    remind_and_wait(bot)
    for process in [bot.start(), bot.start()]:
        process.communicate()
    assert len(phone.messages) == 1


@pytest.mark.real_git
def test_a_run_that_is_killed_while_sending_does_not_send_again(bot, phone):
    remind_and_wait(bot)

    def kill():
        process.kill()
        return 200, b"", {}

    phone.answer_with(kill)
    process = bot.start()
    process.communicate()
    run_every(bot, hours=24, times=1)
    assert len(phone.messages) == 1


@pytest.mark.real_git
def test_nothing_is_sent_until_its_claim_is_pushed(bot, phone):
    remind_and_wait(bot)
    bot.hook("exit 1")
    bot.run(code=1)
    assert phone.messages == []
    bot.hook("exit 0")
    bot.run()
    assert len(phone.messages) == 1
