"""The bot learns what its maintainers care about, within bounds."""

import json
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from tests.fakes.deployment import six6


def weights(mind):
    """Returns the points that each kind of finding has earned."""
    feedback = json.loads(mind.read("data/feedback.json") or "{}")
    return {kind: weight.get("points", 0) for kind, weight in feedback.get("weights", {}).items()}


def set_weights(mind, **points_by_kind):
    stored = {kind: {"points": points} for kind, points in points_by_kind.items()}
    mind.write("data/feedback.json", json.dumps({"weights": stored}))


def ignore_a_crash(mind, repo, clock, part):
    """Leaves a crash report unanswered for three days. Returns the number of the question that opens, or None."""
    next_number = len(list(mind.base.glob("tracker/*.md"))) + 1
    repo.open(f"Crash in the {part}")
    clock.advance(days=3)
    mind.run()
    if (mind.base / f"tracker/{next_number}.md").exists():
        return next_number
    return None


@pytest.mark.slow
def test_only_a_second_refusal_stops_questions_of_that_kind_and_refusals_fade(local_bot, repo, clock):
    for part in ("lid", "spout"):
        question = ignore_a_crash(local_bot, repo, clock, part)
        local_bot.six6("comment", question, "no")
    assert ignore_a_crash(local_bot, repo, clock, "timer") is None
    assert weights(local_bot) == {"report": -2}
    brief = local_bot.run().out
    assert "Crash in the timer" in brief
    assert "You took up 0 of its last 2 Issues. It asks less about dropped reports." in brief
    clock.advance(days=90)
    assert 'Who takes #3, "Crash in the timer"' in local_bot.run().out


def test_a_report_that_several_people_confirm_is_asked_about_despite_refusals(local_bot, repo, clock):
    set_weights(local_bot, report=-2)
    number = repo.open("Crash in the lid")
    for person in ("second", "third"):
        repo.comment(number, "Here too", person)
    assert ignore_a_crash(local_bot, repo, clock, "spout") == 1
    [decision] = local_bot.lines("data/decisions.jsonl")
    assert decision["question"] == 'Who takes #1, "Crash in the lid"?'


@pytest.mark.parametrize("reset", ["deleted", "switched off"])
def test_the_weights_can_be_reset(local_bot, repo, clock, reset):
    set_weights(local_bot, report=-4)
    assert ignore_a_crash(local_bot, repo, clock, "lid") is None
    if reset == "deleted":
        (local_bot.base / "data/feedback.json").unlink()
    else:
        local_bot.settings("attention: {learn: false}")
    assert "Who takes #1" in local_bot.run().out


def test_no_weight_silences_an_urgent_rule_and_none_passes_its_bound(local_bot, repo):
    set_weights(local_bot, ci=-1000)
    repo.ci("failure", "failure")
    assert "CI keeps failing" in local_bot.run().out
    local_bot.six6("comment", 1, "no")
    assert weights(local_bot) == {"ci": -4}


def test_a_yes_raises_and_silence_lowers(local_bot, repo, clock):
    question = ignore_a_crash(local_bot, repo, clock, "lid")
    local_bot.six6("comment", question, "yes")
    assert weights(local_bot) == {"report": 1}
    ignore_a_crash(local_bot, repo, clock, "spout")
    clock.advance(days=8)
    assert "You took up 1 of its last 2 Issues." in local_bot.run().out
    assert weights(local_bot) == {"report": 0.75}


def test_a_question_that_waits_for_its_turn_is_dropped_once_its_kind_is_unwelcome(local_bot, repo, clock):
    local_bot.settings("attention: {issues_per_week: 2}")
    for part in ("lid", "spout", "handle"):
        repo.open(f"Crash in the {part}")
    clock.advance(days=3)
    local_bot.run()
    for number in (1, 2):
        local_bot.six6("comment", number, "no")
    clock.advance(days=8)
    local_bot.run()
    statuses = [decision["status"] for decision in local_bot.lines("data/decisions.jsonl")]
    assert statuses == ["rejected", "rejected", "withdrawn"]


def test_the_welcome_kind_gets_the_one_free_slot(local_bot, repo, clock):
    local_bot.settings("attention: {issues_per_week: 1}")
    set_weights(local_bot, report=1)
    local_bot.append("data/inbox.jsonl", {"type": "escalation", "msg": "Move the manual?"})
    ignore_a_crash(local_bot, repo, clock, "lid")
    from_inbox, from_report = local_bot.lines("data/decisions.jsonl")
    assert from_inbox["finding"]["rule"] == "task"
    assert from_inbox["status"] == "waiting"
    assert from_report["finding"]["rule"] == "report"
    assert from_report["status"] == "open"


@pytest.mark.slow
def test_only_a_writers_thumb_teaches_and_it_is_no_answer(bot, repo):
    question = bot.asked()

    def weights_after(thumb, by):
        repo.react(question, thumb, by)
        bot.run()
        return weights(bot)

    assert weights_after("-1", by="stranger") == {}
    assert weights_after("+1", by="writer") == {"ci": 0.5}
    assert weights_after("+1", by="writer") == {"ci": 0}, "the second click takes the thumb back"
    head = bot.head
    bot.run()
    assert bot.head == head
    assert bot.decision()["status"] == "open"


def test_a_threads_prompt_has_only_the_feedback_on_its_own_findings(local_bot_with_model, repo, model, clock):
    question = ignore_a_crash(local_bot_with_model, repo, clock, "lid")
    local_bot_with_model.six6("comment", question, "no")
    repo.open("The spout drips")
    local_bot_with_model.run("tick")
    assert "Maintainers welcomed 0 of the 1 things that you raised" in model.prompt("watcher")
    assert '- Refused: #1 "Crash in the lid"' in model.prompt("watcher")
    assert "Maintainers welcomed" not in model.prompt("librarian")


class TestIdeas:
    @pytest.fixture
    def add_ripe_seed(self, local_bot):
        """A function that stores a seed of a given maturity, sown by the rules and watered by three people."""
        now = local_bot.clock.stamp()
        water = [{"id": who, "subject": who, "label": who, "at": now, "by": who} for who in "abc"]
        growth = {"since": now, "key": "0" * 16, "decays_at": "2030-01-01T00:00:00Z", "water": water}
        seed = {"id": "s", "topic": "Document the lid", "description": "", "source": "daydream", "created_at": now}
        seed |= {"origin": "rules", "growth": growth}

        def add(maturity):
            local_bot.append("data/topic-lab-seeds.jsonl", seed | {"maturity": maturity})

        return add

    @pytest.mark.parametrize(("maturity", "status"), [(90, "active"), (100, "planted")])
    def test_after_refusals_a_seed_needs_more_water(self, local_bot, add_ripe_seed, maturity, status):
        set_weights(local_bot, idea=-2)
        add_ripe_seed(maturity)
        local_bot.run("topic-lab")
        assert local_bot.seeds()[0]["status"] == status

    def test_a_long_silence_counts_once_and_a_refusal_on_top(self, local_bot, add_ripe_seed, clock):
        add_ripe_seed(90)
        for _ in range(3):
            local_bot.run("topic-lab")
            clock.advance(days=31)
        assert weights(local_bot) == {"idea": -0.25}
        local_bot.six6("comment", 1, "/six6 reject")
        assert weights(local_bot) == {"idea": -1.25}


def write_issue(folder, day, title, closing_reply=""):
    """Adds an issue to a history for `six6 replay`, and returns its number. With a reply, the owner closes it."""
    number = len(list(folder.iterdir())) + 1
    opened_at = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(days=day)
    issue = {"number": number, "title": title, "created_at": opened_at, "user": {"login": f"user-{number}"}}
    if closing_reply:
        comment = {"id": number, "body": closing_reply, "created_at": opened_at, "author_association": "OWNER"}
        issue |= {"state": "closed", "closed_at": opened_at + timedelta(hours=2), "comment_data": [comment]}
    (folder / f"{number}.json").write_text(json.dumps(issue, default=str))
    return number


@pytest.mark.slow
def test_in_a_replay_the_refused_kind_falls_by_half_and_the_accepted_one_does_not(tmp_path):
    """Every ten days a crash report goes unanswered, and a closed report draws three duplicates."""
    folder = tmp_path / "history/issues"
    folder.mkdir(parents=True)
    crashes_and_troubles = [
        ("Crash: seal", "The lid rattles"),
        ("Crash: valve", "The spout leaks"),
        ("Crash: scale", "The handle smells"),
        ("Crash: switch", "The timer sticks"),
        ("Crash: base", "The sensor hums"),
        ("Crash: cord", "The filter flickers"),
    ]
    for index, (crash, trouble) in enumerate(crashes_and_troubles):
        day = 10 * index
        write_issue(folder, day, crash)
        original = write_issue(folder, day, trouble, "Mended.")
        for _ in range(3):
            write_issue(folder, day + 5, trouble, f"Duplicate of #{original}")

    def count_questions(*options):
        """Replays the history, and counts the questions by first word: "Who" for a crash, "Post" for duplicates."""
        replay = six6(tmp_path, {}, "replay", "history", "--step", "1d", "--json", *options).json
        return Counter(issue["title"].split()[0] for issue in replay["opened"])

    assert count_questions() == {"Who": 6, "Post": 6}
    assert count_questions("--refuse", "report", "--accept", "recurring") == {"Who": 2, "Post": 6}
