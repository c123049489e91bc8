"""It learns what its maintainers care about, within bounds."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from tests.fakes.deployment import six6

PARTS = "lid spout handle timer sensor filter cord base switch scale valve seal".split()  # noqa: SIM905
FAULTS = "rattles leaks smells sticks hums flickers drifts stalls rusts warps squeaks fogs".split()  # noqa: SIM905


def weights(mind):
    stored = json.loads(mind.read("data/feedback.json") or "{}").get("weights", {})
    return {kind: weight.get("points", 0) for kind, weight in stored.items()}


def weigh(mind, **points):
    mind.write("data/feedback.json", json.dumps({"weights": {kind: {"points": n} for kind, n in points.items()}}))


def drop_a_crash(mind, repo, clock, part):
    """Gives the number of the question about it, if one is asked."""
    before = len(list(mind.base.glob("tracker/*.md")))
    repo.open(f"Crash in the {part}")
    clock.advance(days=3)
    mind.run()
    return before + 1 if (mind.base / f"tracker/{before + 1}.md").exists() else None


def test_one_no_is_about_one_case_and_two_raise_the_bar_until_they_fade(local_bot, repo, clock):
    for part in ("lid", "spout"):
        local_bot.six6("comment", drop_a_crash(local_bot, repo, clock, part), "no")
    assert (drop_a_crash(local_bot, repo, clock, "timer"), weights(local_bot)) == (None, {"report": -2})
    brief = local_bot.run().out
    assert "Crash in the timer" in brief
    assert "You took up 0 of its last 2 Issues. It asks less about dropped reports." in brief
    clock.advance(days=90)
    assert 'Who takes #3, "Crash in the timer"' in local_bot.run().out


def test_a_report_with_more_behind_it_still_clears_a_raised_bar(local_bot, repo, clock):
    weigh(local_bot, report=-2)
    number = repo.open("Crash in the lid")
    for person in ("second", "third"):
        repo.comment(number, "Here too", person)
    assert drop_a_crash(local_bot, repo, clock, "spout") == 1
    assert [decision["question"] for decision in local_bot.lines("data/decisions.jsonl")] == [
        'Who takes #1, "Crash in the lid"?'
    ]


@pytest.mark.parametrize("reset", ["deleted", "switched off"])
def test_the_weights_can_be_reset(local_bot, repo, clock, reset):
    weigh(local_bot, report=-4)
    assert drop_a_crash(local_bot, repo, clock, "lid") is None
    (local_bot.base / "data/feedback.json").unlink() if reset == "deleted" else local_bot.settings(
        "attention: {learn: false}"
    )
    assert "Who takes #1" in local_bot.run().out


def test_no_weight_silences_an_urgent_rule_and_none_passes_its_bound(local_bot, repo):
    weigh(local_bot, ci=-1000)
    repo.ci("failure", "failure")
    assert "CI keeps failing" in local_bot.run().out
    local_bot.six6("comment", 1, "no")
    assert weights(local_bot) == {"ci": -4}


def test_a_yes_raises_and_silence_lowers(local_bot, repo, clock):
    local_bot.six6("comment", drop_a_crash(local_bot, repo, clock, "lid"), "yes")
    assert weights(local_bot) == {"report": 1}
    drop_a_crash(local_bot, repo, clock, "spout")
    clock.advance(days=8)
    assert "You took up 1 of its last 2 Issues." in local_bot.run().out
    assert weights(local_bot) == {"report": 0.75}


def test_a_question_that_waits_for_its_turn_is_dropped_once_its_kind_is_unwelcome(local_bot, repo, clock):
    local_bot.settings("attention: {issues_per_week: 2}")
    for part in PARTS[:3]:
        repo.open(f"Crash in the {part}")
    clock.advance(days=3)
    local_bot.run()
    for number in (1, 2):
        local_bot.six6("comment", number, "no")
    clock.advance(days=8)
    local_bot.run()
    assert [d["status"] for d in local_bot.lines("data/decisions.jsonl")] == ["rejected", "rejected", "withdrawn"]


def test_the_welcome_kind_gets_the_one_free_slot(local_bot, repo, clock):
    local_bot.settings("attention: {issues_per_week: 1}")
    weigh(local_bot, report=1)
    local_bot.append("data/inbox.jsonl", {"type": "escalation", "msg": "Move the manual?"})
    drop_a_crash(local_bot, repo, clock, "lid")
    assert [(d["finding"]["rule"], d["status"]) for d in local_bot.lines("data/decisions.jsonl")] == [
        ("task", "waiting"),
        ("report", "open"),
    ]


def test_only_a_writers_thumb_teaches_and_it_is_no_answer(bot, repo):
    question = bot.asked()
    for content, by, points in (("-1", "stranger", {}), ("+1", "writer", {"ci": 0.5}), ("+1", "writer", {"ci": 0})):
        repo.react(question, content, by)
        bot.run()
        assert weights(bot) == points
    head = bot.head
    bot.run()
    assert (bot.head, bot.decision()["status"]) == (head, "open")


def test_a_threads_prompt_has_its_own_record_alone(local_bot_with_model, repo, model, clock):
    local_bot_with_model.six6("comment", drop_a_crash(local_bot_with_model, repo, clock, "lid"), "no")
    repo.open("The spout drips")
    local_bot_with_model.run("tick")
    assert "Maintainers welcomed 0 of the 1 things that you raised" in model.prompt("watcher")
    assert "- Refused: #1 Crash in the lid" in model.prompt("watcher")
    assert "Maintainers welcomed" not in model.prompt("librarian")


class TestIdeas:
    @pytest.fixture
    def ripe(self, local_bot):
        """A seed of the rules' own, with three people behind it."""
        now = local_bot.clock.stamp()
        water = [{"id": who, "subject": who, "label": who, "at": now, "by": who} for who in "abc"]
        growth = {"since": now, "key": "0" * 16, "decays_at": "2030-01-01T00:00:00Z", "water": water}
        seed = {"id": "s", "topic": "Document the lid", "description": "", "source": "daydream", "created_at": now}
        return lambda maturity: local_bot.append(
            "data/topic-lab-seeds.jsonl", seed | {"maturity": maturity, "origin": "rules", "growth": growth}
        )

    @pytest.mark.parametrize(("maturity", "status"), [(90, "active"), (100, "planted")])
    def test_after_refusals_a_seed_needs_more_water(self, local_bot, ripe, maturity, status):
        weigh(local_bot, idea=-2)
        ripe(maturity)
        local_bot.run("topic-lab")
        assert local_bot.seeds()[0]["status"] == status

    def test_a_long_silence_counts_once_and_a_refusal_on_top(self, local_bot, ripe, clock):
        ripe(90)
        for _ in range(3):
            local_bot.run("topic-lab")
            clock.advance(days=31)
        assert weights(local_bot) == {"idea": -0.25}
        local_bot.six6("comment", 1, "/six6 reject")
        assert weights(local_bot) == {"idea": -1.25}


def test_in_a_replay_the_refused_kind_falls_by_half_and_the_accepted_one_does_not(tmp_path):
    """Every ten days a crash is dropped, and a closed report draws three duplicates."""
    (folder := tmp_path / "history/issues").mkdir(parents=True)

    def report(day, title, reply=""):
        number, at = len(list(folder.iterdir())) + 1, datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day)
        issue = {"number": number, "title": title, "created_at": at, "user": {"login": f"user-{number}"}}
        said = {"id": number, "body": reply, "created_at": at, "author_association": "OWNER"}
        closed = {"state": "closed", "closed_at": at + timedelta(hours=2), "comment_data": [said]}
        (folder / f"{number}.json").write_text(json.dumps(issue | (closed if reply else {}), default=str))
        return number

    for turn, (part, fault) in enumerate(zip(PARTS[:6], FAULTS, strict=False)):
        report(10 * turn, f"Crash: {PARTS[-turn - 1]}")
        original = report(10 * turn, f"The {part} {fault}", "Mended.")
        for _ in range(3):
            report(10 * turn + 5, f"The {part} {fault}", f"Duplicate of #{original}")

    def asked(*script):
        opened = six6(tmp_path, {}, "replay", "history", "--step", "1d", "--json", *script).json["opened"]
        return Counter(issue["title"].split()[0] for issue in opened)

    assert asked() == {"Who": 6, "Post": 6}
    assert asked("--refuse", "report", "--accept", "recurring") == {"Who": 2, "Post": 6}
