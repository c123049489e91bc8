"""Short stories with faults, and proof that the checks notice when a guard is taken away."""

from datetime import timedelta

import pytest

from tests.simulation.handing_over import kill_handing_over
from tests.simulation.story import kill_at, simulate

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_nothing_is_lost_doubled_or_overspent(tmp_path, seed):
    result = simulate(tmp_path, seed, days=0.5, faults=8, acts_a_day=48)
    assert result.broken == []
    assert result.faults.total() == 8
    assert result.commands > 0


def test_a_seed_tells_the_same_story_again(tmp_path_factory):
    first = simulate(tmp_path_factory.mktemp("story"), seed=4, days=0.2, faults=2, acts_a_day=48)
    second = simulate(tmp_path_factory.mktemp("story"), seed=4, days=0.2, faults=2, acts_a_day=48)
    assert first == second
    assert first.broken == []


@pytest.mark.parametrize("point", [0, 1, 3])
def test_a_kill_at_a_write(tmp_path, point):
    assert kill_at(tmp_path, point, ("write",)) == []


@pytest.mark.parametrize("point", [3, 7, 11])
def test_a_kill_while_work_is_handed_on(tmp_path, point):
    assert kill_handing_over(tmp_path, point) == []


@pytest.mark.parametrize(
    ("seed", "fault", "guard", "replacement"),
    [
        (1, "error_after_a_write", "delivery._find", lambda tracker, write, now: None),
        # A claim that has ended before it is made keeps no other run off its write.
        (3, "second_run", "claims._CLAIM_MARGIN", -timedelta(hours=1)),
    ],
    ids=["the marker check", "the claim"],
)
def test_the_same_story_fails_without(tmp_path_factory, monkeypatch, seed, fault, guard, replacement):
    def broken():
        folder = tmp_path_factory.mktemp("story")
        return simulate(folder, seed=seed, days=0.25, faults=3, acts_a_day=48, only=fault).broken

    assert broken() == []
    monkeypatch.setattr(f"six6_bot.runtime.{guard}", replacement)
    assert any("Posted 2 times" in problem for problem in broken())
