"""The store loses nothing to a kill, a second run, a hand edit or a line that it cannot read."""

import json
from datetime import UTC, datetime

import pytest

from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.signals import Signal
from six6_bot.store.disk import Store
from six6_bot.store.files import INBOX, SUBCONSCIOUS
from six6_bot.store.journal import Journal


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def test_a_commit_that_was_killed_halfway_is_finished_by_the_next_lock(store, tmp_path, monkeypatch):
    land = Store._land

    def fail_at_the_second_file(self, *arguments):
        destination = arguments[1]
        if destination.name == "b":
            raise ZeroDivisionError
        return land(self, *arguments)

    monkeypatch.setattr(Store, "_land", fail_at_the_second_file)
    store.write("a", "1")
    store.write("b", "2")
    with pytest.raises(ZeroDivisionError):
        store.commit()
    monkeypatch.undo()
    with Store(tmp_path).locked(0):
        assert (tmp_path / "a").read_text() == "1"
        assert (tmp_path / "b").read_text() == "2"


def test_a_second_run_is_kept_out(store, tmp_path):
    second_run = Store(tmp_path)
    with store.locked(0), pytest.raises(Six6Error, match="Another run"), second_run.locked(0):
        pass


def test_an_edit_made_during_a_step_is_kept(store, tmp_path):
    (tmp_path / "NOW.md").write_text("old")
    store.write("NOW.md", "ours")
    (tmp_path / "NOW.md").write_text("theirs")
    store.commit()
    assert [path.read_text() for path in tmp_path.glob("deadletter/*")] == ["theirs"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_are_read_and_extended_however_they_were_saved(store, tmp_path, encoding):
    (tmp_path / "data").mkdir()
    (tmp_path / INBOX.name).write_bytes('{"type": "a\u2028é"}\r\n\r\n{"type": "b"}'.encode(encoding))
    INBOX.append(store, INBOX.record(type="c"))
    assert [task.type for task in INBOX.load(store)] == ["a\u2028é", "b", "c"]


def test_a_rewrite_keeps_the_lines_that_it_cannot_read(store):
    store.write(INBOX.name, b'{"type": "a"}\n\xff not text\n')
    INBOX.save(store, [])
    assert store.read_bytes(INBOX.name) == b"\xff not text\n"


def test_a_documents_fault_has_its_line(store):
    text = json.dumps({"version": 1, "patterns": [{"strength": 3}, {"id": "x", "strength": "lots"}]}, indent=1)
    store.write(SUBCONSCIOUS.name, text)
    [damage] = SUBCONSCIOUS.damage(store)
    assert "lots" in text.splitlines()[damage.line - 1]
    assert damage.cause.startswith("patterns.1.strength")


def test_a_busy_day_is_split_into_shards_under_a_megabyte(store, tmp_path):
    now = datetime(2026, 3, 2, tzinfo=UTC)
    signals = [
        Signal(id=str(n), kind="issue", at=now, repo="a/b", subject="s", excerpt="茶" * 1000) for n in range(500)
    ]
    Journal(store).add(signals, now)
    store.commit()
    assert max(path.stat().st_size for path in tmp_path.glob("data/signals/*/*")) < 1_000_000
    assert [signal.seq for signal in Journal(store).after(0)] == list(range(1, 501))
