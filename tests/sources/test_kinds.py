"""A sense declares its kinds of signal, and a kind that no sense declares does no harm."""

from datetime import UTC, datetime

import pytest

from six6_bot.cli.sense_wiring import SenseList
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import LOCAL, Signal, SignalKind, thread_subject
from six6_bot.sources import registry
from six6_bot.store.disk import Store
from six6_bot.store.files import STANDING
from six6_bot.threads.world import World

NOW = datetime(2026, 3, 2, tzinfo=UTC)

OUTAGE = SignalKind(
    name="outage",
    noun="service outage",
    label=lambda signal: f"incident {signal.number}",
    seen_by=("watcher",),
    lasting_state="down",
)


class OutageSense:
    """A sample sense, which reports the services that are down."""

    def __init__(self):
        self.down = {}

    def read(self, reading):
        with reading.source("status page", "outages"):
            reading.count_request()
            down = {str(number): self.signal(number, reading.now) for number in self.down}
            reading.add_changes(reading.cursor("status page", "outages"), down)

    def signal(self, number, now):
        return Signal(
            id="",
            kind=OUTAGE.name,
            at=now,
            repo="status page",
            subject=f"status page:{number}",
            number=number,
            trust="bot",
            title=self.down[number],
            state="down",
        )


@pytest.fixture
def outages(monkeypatch):
    """Registers the sample sense's kind, and adds the sense to every run."""
    sample = OutageSense()
    add_notes = SenseList.add_notes

    def add_notes_and_the_sample(sense_list):
        add_notes(sense_list)
        sense_list.senses.append(sample)

    monkeypatch.setitem(registry.KINDS, OUTAGE.name, OUTAGE)
    monkeypatch.setattr(SenseList, "add_notes", add_notes_and_the_sample)
    return sample


def world_with(folder, signal):
    """Returns the view of a project whose log holds only this signal."""
    world = World(Store(folder), "a/b", Settings(), registry.label_of)
    world.journal.add([signal], NOW)
    return world


class TestASampleSense:
    def test_the_log_uses_its_noun(self, mind, outages):
        mind.run()
        outages.down = {7: "The mirror is unreachable", 8: "The wiki is unreachable"}
        assert "Read 2 service outages" in mind.run().err

    def test_only_the_thread_that_it_names_is_shown_it_under_its_label(
        self, local_bot_with_model, model, repo, outages
    ):
        repo.open("The lid rattles")
        outages.down = {7: "The mirror is unreachable"}
        local_bot_with_model.run("tick")
        assert "[incident 7] (outage by a program" in model.prompt("watcher")
        assert "The lid rattles" in model.prompt("librarian")
        assert "The mirror is unreachable" not in model.prompt("librarian")

    def test_a_rule_reads_how_each_service_stands(self, mind, outages):
        outages.down = {7: "The mirror is unreachable", 8: "The wiki is unreachable"}
        mind.run()
        del outages.down[8]
        mind.run()
        latest = World(Store(mind.base), "a/b", Settings()).journal.latest("outage")
        assert [(signal.number, signal.state) for signal in latest] == [(7, "down"), (8, "closed")]

    def test_its_lasting_state_is_kept_however_old(self, local_bot, repo, clock, outages, monkeypatch):
        monkeypatch.setattr("six6_bot.store.journal._MOST_SIGNALS_READ", 1)
        repo.open("The lid rattles", "At length. " * 100, by="owner")
        outages.down = {7: "The mirror is unreachable", 8: "The wiki is unreachable"}
        local_bot.run()
        del outages.down[8]
        local_bot.run()
        clock.advance(days=100)
        repo.open("A newer wish", by="owner")
        local_bot.run()
        assert [signal["title"] for signal in local_bot.lines(STANDING.name)] == ["The mirror is unreachable"]


class TestAnUnknownKind:
    @pytest.fixture
    def stored(self, local_bot, repo):
        """Stores two signals as a later release might: one about an issue, and one about something else."""
        number = repo.open("The lid rattles")
        local_bot.run()
        shard = max(local_bot.base.glob("data/signals/*/*.jsonl")).relative_to(local_bot.base)
        head = local_bot.json("data/cursors.json")["head"]
        shared = {"v": 1, "at": local_bot.clock.tick(), "repo": repo.name}
        review = {"id": "review-1", "kind": "review", "subject": thread_subject(repo.name, number), "number": number}
        deploy = {"id": "deploy-1", "kind": "deployment", "subject": "staging", "title": "Marmalade went out"}
        local_bot.append(shard, shared | review | {"seq": head + 1}, shared | deploy | {"seq": head + 2})
        return shard

    def test_a_run_keeps_it_and_sets_nothing_aside(self, local_bot, repo, clock, stored):
        lines = local_bot.lines(stored)
        clock.advance(days=1)
        repo.open("The hinge squeaks")
        local_bot.run()
        assert local_bot.lines(stored) == lines
        assert list(local_bot.base.glob("deadletter/*")) == []

    def test_every_command_that_reads_it_works(self, local_bot, stored):
        local_bot.run()
        for command in (["status"], ["why", "deploy-1"], ["why", "1"], ["dashboard"], ["validate"]):
            result = local_bot.six6(*command)
            assert result.code == 0, (command, result.err)
        assert local_bot.recall("marmalade") == ["Marmalade went out."]

    def test_it_gets_the_defaults(self):
        signal = Signal(id="1", kind="deployment", at=NOW, repo="a/b", subject="staging")
        kind = registry.kind_of(signal)
        assert kind.noun == "deployment"
        assert kind.seen_by == ()
        assert kind.lasting_state is None
        assert registry.label_of(signal) == "staging"


@pytest.mark.parametrize("subject", [thread_subject(LOCAL, 0), "local:command line"])
def test_a_command_from_the_command_line_is_about_no_issue(tmp_path, subject):
    command = Signal(id="1", kind="command", at=NOW, repo=LOCAL, subject=subject, trust="writer", state="idea")
    world = world_with(tmp_path, command)
    assert world.thread(subject) is None
    assert world.label(command) == "the command line"


def test_a_name_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="'outage' is declared twice"):
        registry.index_by_name([OUTAGE, OUTAGE])
