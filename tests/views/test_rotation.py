"""Which lines stand on the front, morning after morning."""

from datetime import UTC, datetime, timedelta
from itertools import groupby

import pytest

from six6_bot.rules.sections import BROKEN, COMING, DECIDE, IDEAS, YOUR_TURN
from six6_bot.views.rotation import Candidate, rotate

START = datetime(2026, 3, 2, 6, tzinfo=UTC)
ROOM = 12


def line(key, importance=6, section=YOUR_TURN, version="1", since=START, **flags):
    return Candidate(str(key), version, section, importance, since, **flags)


def mornings(lines_on, days, runs_a_day=4):
    """Returns each morning's front. `lines_on` gives the candidates for a day's number."""
    places = {}
    fronts = []
    for run in range(days * runs_a_day):
        day = run / runs_a_day
        rotation = rotate(lines_on(int(day)), places, START + timedelta(days=day), ROOM)
        places = rotation.places
        if run % runs_a_day == 0:
            fronts.append(rotation.front)
    return fronts


def stretches(fronts, key, *, shown=True):
    """Returns the length of each stretch of mornings in which a line was on the front, or off it."""
    return [len(list(days)) for is_on, days in groupby(key in front for front in fronts) if is_on == shown]


def test_while_everything_fits_a_line_stays():
    fronts = mornings(lambda day: [line(key) for key in range(ROOM)], days=60)
    assert {len(front) for front in fronts} == {ROOM}


@pytest.mark.parametrize("runs_a_day", [1, 4])
def test_on_a_crowded_front_each_line_gets_three_mornings_and_none_stays_for_long(runs_a_day):
    fronts = mornings(lambda day: [line(key) for key in range(40)], days=40, runs_a_day=runs_a_day)
    assert max(map(len, fronts)) == ROOM
    for key in map(str, range(40)):
        assert stretches(fronts, key)[0] >= 3
        assert max(stretches(fronts, key)) <= 8


@pytest.mark.parametrize("runs_a_day", [1, 4])
def test_even_a_weighty_line_with_news_every_day_leaves_after_fourteen_mornings(runs_a_day):
    def lines_on(day):
        return [line("busy", 8, version=str(day), is_severe=True), *map(line, range(30))]

    fronts = mornings(lines_on, days=60, runs_a_day=runs_a_day)
    assert 10 <= max(stretches(fronts, "busy")) <= 14


def test_the_pause_of_an_unchanged_line_grows():
    fronts = mornings(lambda day: [line("old", 8), *(line(f"{day // 7}-{key}") for key in range(14))], days=100)
    first, second, third, *_ = stretches(fronts, "old", shown=False)
    assert first < second < third


def test_a_resting_line_returns_when_something_happens():
    def lines_on(day):
        return [line("old", 8, version=str(day >= 10)), *map(line, range(14))]

    fronts = mornings(lines_on, days=13)
    assert "old" not in fronts[9]
    assert "old" in fronts[12]


def test_a_new_question_and_a_new_severe_report_come_at_once():
    def lines_on(day):
        news = [line("question", 7, DECIDE, is_question=True), line("crash", 7, is_severe=True)]
        return [*map(line, range(30)), *(news if day >= 1 else [])]

    fronts = mornings(lines_on, days=6)
    assert "question" in fronts[1]
    assert "crash" in fronts[3]


def test_only_urgent_faults_make_the_front_longer():
    faults = [line(f"fault{key}", 9, BROKEN, is_urgent=True) for key in range(15)]
    [front] = mornings(lambda day: [*faults, *map(line, range(5))], days=1)
    assert sorted(front) == sorted(fault.key for fault in faults)


def test_dates_and_growing_seeds_do_not_crowd_out_people_who_wait():
    dates = [line(f"date{key}", 7, COMING, due=START + timedelta(days=key)) for key in range(20)]
    seeds = [line(f"seed{key}", 7, IDEAS, is_filler=True) for key in range(5)]
    fronts = mornings(lambda day: [*dates, *seeds, *map(line, range(7))], days=20)
    assert set(fronts[0]) == {*map(str, range(7)), *(f"date{key}" for key in range(5))}
    assert stretches(fronts, "6") == [20]


def test_lines_are_ranked_by_the_stake_and_then_by_the_wait():
    lines = [line("fresh"), line("waited", since=START - timedelta(days=9)), line("grave", 8)]
    assert mornings(lambda day: lines, days=1) == [["grave", "waited", "fresh"]]


@pytest.mark.parametrize(("importance", "most_at_first"), [(5, 2), (6, 4)], ids=["a report", "a pull request"])
def test_backlog_gets_two_places_unless_it_is_pressing_and_has_had_no_turn(importance, most_at_first):
    backlog = [line(f"old {key}", importance, since=START - timedelta(days=200)) for key in range(6)]
    fronts = mornings(lambda day: backlog + [line(key, version=str(day)) for key in range(8)], days=13)
    places = [sum(key.startswith("old") for key in front) for front in fronts]
    assert places[0] == most_at_first
    assert places[-1] == 2
