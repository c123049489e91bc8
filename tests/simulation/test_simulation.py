from datetime import timedelta

import pytest

from tests.simulation.story import kill_at, simulate

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_nothing_is_lost_doubled_or_overspent(tmp_path, seed):
    outcome = simulate(tmp_path, seed, days=0.5, faults=8, acts_a_day=48)
    assert outcome.broken == []
    assert (outcome.faults.total(), outcome.commands > 0) == (8, True)


def test_a_seed_tells_the_same_story_again(tmp_path_factory):
    first, second = (simulate(tmp_path_factory.mktemp("story"), 4, days=0.2, faults=2, acts_a_day=48) for _ in range(2))
    assert (first, first.broken) == (second, [])


@pytest.mark.parametrize("step", [0, 1, 3])
def test_a_kill_at_a_write(tmp_path, step):
    assert kill_at(tmp_path, step, ("write",)) == []


@pytest.mark.parametrize(
    ("fault", "guard", "removed"),
    [
        ("error_after_a_write", "delivery._find", lambda tracker, write, now: None),
        # A claim that has ended before it is made keeps no other run off its write.
        ("second_run", "claims._CLAIM_MARGIN", -timedelta(hours=1)),
    ],
    ids=["the marker check", "the claim"],
)
def test_the_same_story_fails_without(tmp_path_factory, monkeypatch, fault, guard, removed):
    def broken():
        return simulate(tmp_path_factory.mktemp("story"), 3, days=0.25, faults=3, acts_a_day=48, only=fault).broken

    assert broken() == []
    monkeypatch.setattr(f"six6_bot.runtime.{guard}", removed)
    assert any("Posted 2 times" in found for found in broken())
