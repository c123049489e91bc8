"""Each happening and each way to answer once, and proof that the promises about them can fail."""

from unittest import mock

import pytest

from tests.fakes.repo import Repo
from tests.simulation.happenings import WEIGHTS
from tests.simulation.mail import MAILS
from tests.simulation.overtaking import FORBIDDEN_AFTER, overtake
from tests.simulation.removals import WAYS, remove_words, write_words
from tests.simulation.story import play

pytestmark = pytest.mark.slow


def run_an_hour_later(system):
    system.clock.advance(hours=1)
    system.run_without_fault()


def test_the_promises_hold_through_every_happening(tmp_path):
    def script(system, people, happenings):
        for index in range(6):
            people.open_report(f"Crash in the {people.new_token()}", f"It lost {index} of my files.")
        system.clock.advance(days=4)
        run_an_hour_later(system)
        # Only a report that has no label yet is closed late, so one is closed before all are labelled.
        for name in ["title_edited", "report_closed_late", *WEIGHTS]:
            happenings.happen(name)
            run_an_hour_later(system)
        for way in ("unreadable", "closed late", "typed"):
            system.repo.ci("failure", "failure", name=way)
            run_an_hour_later(system)
            people.answer(way=way)

    result = play(tmp_path, script)
    assert result.broken == []
    assert {name.replace("_", " ") for name in WEIGHTS} <= result.happened.keys()
    assert result.happened["push refused for a secret"] > 0
    assert result.answers == 4


def overtaken_by(change):
    """Returns a story in which a maintainer chooses to close a duplicate, and the report changes."""

    def script(system, people, _happenings):
        original = people.open_report("Crash in the lid sensor after descaling")
        system.repo.comment(original, "I am on it.")
        people.open_report("Crash in the lid sensor after descaling")
        system.clock.advance(days=4)
        run_an_hour_later(system)
        assert overtake(people, change)

    return script


@pytest.mark.parametrize("change", FORBIDDEN_AFTER)
def test_an_answer_that_was_overtaken_does_no_harm(tmp_path, change):
    assert play(tmp_path, overtaken_by(change)).broken == []


def test_an_answer_that_is_not_checked_breaks_a_promise(tmp_path, monkeypatch):
    monkeypatch.setattr("six6_bot.runtime.delivery.why_skipped", lambda *_: None)
    broken = play(tmp_path, overtaken_by("explained by its author")).broken
    assert any("the bot still closed it" in problem for problem in broken)


def take_words_back(system, people, _happenings):
    for way in WAYS:
        write_words(people, way)
    run_an_hour_later(system)
    assert all(words.token in system.bot.everything() for words in people.words)
    while remove_words(people):
        pass
    system.clock.advance(days=4)


def test_removed_words_are_forgotten(tmp_path):
    assert play(tmp_path, take_words_back).broken == []


def test_a_thread_that_is_not_read_again_breaks_a_promise(tmp_path, monkeypatch):
    def script(system, people, happenings):
        take_words_back(system, people, happenings)
        monkeypatch.setattr("six6_bot.threads.reader.ThreadReader.enqueue", lambda *_: None)

    broken = play(tmp_path, script).broken
    assert sum("still have it" in problem for problem in broken) == len(WAYS)
    assert any("quotes it later" in problem for problem in broken)


def test_an_answer_from_each_mail_client_is_applied(tmp_path):
    def script(system, people, happenings):
        for _ in MAILS:
            people.open_report(f"Polish the {people.new_token()}")
        while happenings.labelled_in_bulk():
            run_an_hour_later(system)
        for client in MAILS:
            people.answer(way="mailed", client=client)

    result = play(tmp_path, script)
    assert result.broken == []
    assert result.answers == len(MAILS)


@pytest.mark.parametrize(
    ("way", "reply", "read_as", "problem"),
    [
        ("typed", "no", "", "got no reply"),
        ("typed", "no", "yes", "was misread"),
        ("typed", "no", "/six6 approve 9", "was not applied"),
        ("unreadable", "hmm", "", "got no reply"),
        ("unreadable", "hmm", "yes", "was applied, although it says nothing"),
    ],
)
def test_an_answer_that_the_bot_gets_wrong_breaks_a_promise(tmp_path, way, reply, read_as, problem):
    def script(system, people, _happenings):
        system.repo.ci("failure", "failure")
        run_an_hour_later(system)
        people.answer(reply, way)
        people.answers[-1].comment["body"] = read_as

    [broken] = play(tmp_path, script).broken
    assert problem in broken


def test_a_no_by_closing_that_is_not_taken_for_one_breaks_a_promise(tmp_path):
    close = Repo.close

    def script(system, people, _happenings):
        system.repo.ci("failure", "failure")
        run_an_hour_later(system)
        with mock.patch.object(Repo, "close", lambda repo, number, *_, **__: close(repo, number, "completed")):
            people.answer(way="closed late")

    [broken] = play(tmp_path, script).broken
    assert "left it withdrawn" in broken


@pytest.mark.parametrize(
    "target",
    [
        "six6_bot.runtime.run.Run.execute",
        "six6_bot.modules.autoloop.inbox_tasks.process",
        "six6_bot.sources.github.repository.GitHubSense.read",
    ],
    ids=["outside any step", "in a module", "in a sense"],
)
def test_an_exception_breaks_a_promise_even_if_it_is_caught(tmp_path, target):
    def script(system, people, _happenings):
        people.command("status")
        with mock.patch(target, side_effect=KeyError("kind")):
            run_an_hour_later(system)

    broken = play(tmp_path, script).broken  # The line that says it is over quotes the exception again.
    assert {promise.partition(",")[0] for promise in broken} == {"Day 0: a run ended in a traceback"}


def test_a_vague_answer_needs_no_hint_once_the_question_is_closed_as_not_planned(tmp_path):
    def script(system, people, _happenings):
        system.repo.ci("failure", "failure")
        run_an_hour_later(system)
        people.answer("maybe", "unreadable")
        people.answer(way="closed late")

    result = play(tmp_path, script)
    assert result.broken == []
    assert result.answers == 2
