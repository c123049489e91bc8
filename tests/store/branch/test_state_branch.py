"""The real state branch and the in-memory one pass the same cases, so that the stand-in cannot drift."""

import itertools

import pytest

from six6_bot.protocol.errors import LostRace
from six6_bot.store.branch.backends import StateBranch
from tests.fakes.deployment import CLEAN, Deployment, InMemoryDeployment
from tests.fakes.state_branch import InMemoryStateBranch

OLD_LOG = "memory/2025-01-01.md"
A_MONTH_OF_LOGS = {f"memory/2025-01-{day:02}.md": f"Day {day}" for day in range(1, 31)}


class WorkingCopy:
    """A folder with a backend of its own, as one run has."""

    def __init__(self, folder, deployment):
        folder.mkdir()
        self.folder = folder
        self._now = deployment.clock.now
        if isinstance(deployment, Deployment):
            self.backend = StateBranch(folder, deployment.origin.as_uri(), CLEAN, token="", server="")
        else:
            self.backend = InMemoryStateBranch(folder, deployment.remote)

    def read(self, name):
        """Returns a file's text, or None if it is not in the folder."""
        path = self.folder / name
        return path.read_text() if path.exists() else None

    def write(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)

    def record(self, message, files):
        self.write(files)
        self.backend.record(message, self._now)

    def publish(self, message, files):
        self.record(message, files)
        self.backend.publish()


@pytest.fixture(params=[Deployment, InMemoryDeployment])
def deployment(request, tmp_path, github):
    return request.param(tmp_path, github)


@pytest.fixture
def new_copy(deployment, tmp_path):
    """A function that returns a new working copy of the branch as it is now."""
    numbers = itertools.count()

    def refreshed_copy(*, whole=True):
        copy = WorkingCopy(tmp_path / f"copy-{next(numbers)}", deployment)
        copy.backend.refresh(whole=whole)
        return copy

    return refreshed_copy


def test_what_is_recorded_is_seen_by_others_only_once_it_is_published(deployment, new_copy):
    copy = new_copy()
    copy.record("First\n\nWith a body\n", {"data/a.txt": "one\n"})
    copy.record("Second\n", {"b.txt": "two\n"})
    assert deployment.head == ""
    assert deployment.read("data/a.txt") == ""
    copy.backend.publish()
    assert deployment.log() == "First\nSecond"
    assert deployment.read("data/a.txt") == "one"
    assert new_copy().read("b.txt") == "two\n"


def test_no_change_makes_no_commit_and_the_cache_is_no_change(deployment, new_copy):
    copy = new_copy()
    copy.publish("First", {"a.txt": "one"})
    head = deployment.head
    copy.publish("Second", {"a.txt": "one", ".cache/index": "private"})
    assert deployment.head == head


def test_later_changes_go_out_with_the_last_record_but_never_alone(deployment, new_copy):
    copy = new_copy()
    copy.record("First", {"a.txt": "one"})
    copy.write({"a.txt": "two"})
    copy.backend.publish()
    copy.write({"a.txt": "three"})
    copy.backend.publish()
    assert deployment.log() == "First"
    assert deployment.read("a.txt") == "two"


def test_a_refresh_drops_what_was_not_published_and_keeps_the_cache(deployment, new_copy):
    copy = new_copy()
    copy.publish("First", {"a.txt": "one"})
    copy.record("Second", {"a.txt": "two", "data/b.txt": "recorded"})
    copy.write({"c.txt": "stray", ".cache/index": "kept"})
    copy.backend.refresh()
    copy.backend.publish()
    assert copy.read("a.txt") == "one"
    assert copy.read("data/b.txt") is None
    assert copy.read("c.txt") is None
    assert copy.read(".cache/index") == "kept"
    assert deployment.log() == "First"


def test_the_loser_of_a_race_publishes_nothing_until_it_has_refreshed(deployment, new_copy):
    winner = new_copy()
    loser = new_copy()
    winner.publish("Winner", {"a.txt": "one"})
    with pytest.raises(LostRace):
        loser.publish("Too late", {"b.txt": "two"})
    loser.backend.refresh()
    loser.publish("Again", {"b.txt": "two"})
    assert deployment.log() == "Winner\nAgain"
    assert deployment.read("a.txt") == "one"


def test_a_hand_edit_wins_over_a_run_that_began_before_it(deployment, new_copy):
    copy = new_copy()
    copy.publish("First", {"a.txt": "one\n"})
    deployment.edit_state("a.txt", lambda text: text + "by hand\n")
    with pytest.raises(LostRace):
        copy.publish("Second", {"b.txt": "two"})
    copy.backend.refresh()
    assert copy.read("a.txt") == "one\nby hand\n"


def test_history_holds_each_version_of_a_file_newest_first(deployment, new_copy):
    copy = new_copy()
    assert list(copy.backend.earlier("a.txt")) == []
    copy.publish("First\n\nWith a body", {"a.txt": "overwritten"})
    copy.publish("Second", {"b.txt": "another file"})
    copy.publish("Third", {"a.txt": "current"})
    assert list(new_copy().backend.earlier("a.txt")) == [b"current", b"overwritten"]
    assert "overwritten" in deployment.everything()
    assert "With a body" in deployment.everything()


def test_a_branch_that_was_rolled_back_or_deleted_loses_its_later_files(deployment, new_copy):
    copy = new_copy()
    copy.publish("First", {"a.txt": "one"})
    first = deployment.head
    copy.publish("Second", {"b.txt": "two"})
    deployment.roll_back(first)
    copy.backend.refresh()
    assert deployment.head == first
    assert copy.read("a.txt") == "one"
    assert copy.read("b.txt") is None
    deployment.delete_branch()
    copy.backend.refresh()
    assert deployment.head == ""
    assert copy.read("a.txt") is None


def test_old_files_are_fetched_only_on_demand_and_stay_on_the_branch(deployment, new_copy):
    new_copy().publish("Logs", A_MONTH_OF_LOGS)
    copy = new_copy(whole=False)
    assert OLD_LOG in copy.backend.absent
    assert copy.read(OLD_LOG) is None
    assert copy.read("memory/2025-01-30.md") == "Day 30"
    copy.publish("Other work", {"a.txt": "one"})
    assert deployment.read(OLD_LOG) == "Day 1"
    copy.backend.prefetch({OLD_LOG})
    assert OLD_LOG not in copy.backend.absent
    assert copy.read(OLD_LOG) == "Day 1"
