"""Which lines stand on the front, morning after morning."""

from datetime import UTC, datetime, timedelta
from itertools import groupby

import pytest

from six6_bot.protocol.findings import Finding
from six6_bot.rules.sections import BROKEN, COMING, DECIDE, IDEAS, RECURRING, YOUR_TURN
from six6_bot.views.brief_entries import Entry
from six6_bot.views.front import arrange
from six6_bot.views.front_file import Showing

START = datetime(2026, 3, 2, 6, tzinfo=UTC)
ROOM = 12


def line(key, importance=6, section=YOUR_TURN, version="1", since=START, due=None, **flags):
    finding = Finding(id=str(key), rule="", thread="", summary="", importance=importance, since=since, due=due)
    return Entry(str(key), version, section, importance, finding, **flags)


def mornings(lines_on, days, first_run=START):
    """Returns each morning's front. `lines_on` gives the entries for a day's number."""
    places = {}
    fronts = []
    for day in range(days):
        now = max(first_run, START + timedelta(days=day))
        layout = arrange(lines_on(day), places, now, UTC, ROOM)
        front = [entry.key for entry in layout.front]
        places = layout.places
        for key, place in places.items():
            if key in front:
                shown = Showing(id="", section="", words="", since=now)
                places[key] = place.model_copy(update={"showing": shown, "days": [*place.days, now.date()]})
            elif place.is_on_the_front:
                places[key] = place.model_copy(update={"showing": place.showing.model_copy(update={"until": now})})
        fronts.append(front)
    return fronts


def stretches(fronts, key, *, shown=True):
    """Returns the length of each stretch of mornings in which a line was on the front, or off it."""
    return [len(list(days)) for is_on, days in groupby(key in front for front in fronts) if is_on == shown]


def test_a_pressing_line_rests_even_when_there_is_room_and_returns_for_three_mornings():
    fronts = mornings(lambda day: [line("dropped")], days=110)
    assert stretches(fronts, "dropped") == [12, 3, 3, 3]


@pytest.mark.parametrize(("importance", "stay"), [(2, []), (3, [3]), (4, [6]), (5, [9])])
@pytest.mark.parametrize("section", [YOUR_TURN, RECURRING])
def test_a_lesser_line_leaves_even_a_short_front_and_the_least_goes_first(importance, stay, section):
    fronts = mornings(lambda day: [line("lesser", importance, section)], days=70)
    assert stretches(fronts, "lesser") == stay


def test_the_evening_on_which_a_line_comes_is_none_of_its_mornings():
    _evening, *fronts = mornings(lambda day: [line("lesser", 3)], days=9, first_run=START.replace(hour=18))
    assert stretches(fronts, "lesser") == [3]


def test_lesser_lines_do_not_fill_a_front_that_pressing_ones_have_left():
    fronts = mornings(lambda day: [*map(line, range(ROOM)), *(line(f"lesser{key}", 4) for key in range(8))], days=20)
    assert not any(key.startswith("lesser") for front in fronts for key in front)
    assert fronts[-1] == []


def test_where_only_lesser_lines_wait_each_has_its_three_mornings_however_late():
    fronts = mornings(lambda day: [line(key, 3) for key in range(130)], days=40)
    assert {sum(str(key) in front for front in fronts) for key in range(130)} == {3}


@pytest.mark.parametrize("crowd", [13, 40])
def test_on_a_crowded_front_each_line_gets_three_mornings_and_none_over_fourteen_running(crowd):
    fronts = mornings(lambda day: [line(key) for key in range(crowd)], days=60)
    assert max(map(len, fronts)) == ROOM
    for key in map(str, range(crowd)):
        assert sum(key in front for front in fronts[:16]) >= 3
        assert max(stretches(fronts, key)) <= 14


def test_even_a_weighty_line_with_news_every_day_leaves_after_fourteen_mornings():
    fronts = mornings(lambda day: [line("busy", 8, version=str(day)), *map(line, range(30))], days=60)
    assert max(stretches(fronts, "busy")) == 14


def test_a_line_that_has_sunk_returns_when_something_happens():
    def lines_on(day):
        return [line("old", 7, version=str(day >= 7)), *map(line, range(40))]

    fronts = mornings(lines_on, days=8)
    assert "old" not in fronts[6]
    assert "old" in fronts[7]


def test_a_pinned_line_neither_waits_nor_sinks():
    def lines_on(day):
        question = [line("question", 4, DECIDE, is_pinned=True)]
        return [*(line(key, 8) for key in range(30)), *(question if day else [])]

    assert stretches(mornings(lines_on, days=21), "question") == [20]


def test_only_urgent_faults_make_the_front_longer():
    faults = [line(f"fault{key}", 9, BROKEN, is_urgent=True, is_pinned=True) for key in range(15)]
    [front] = mornings(lambda day: [*faults, *map(line, range(5))], days=1)
    assert sorted(front) == sorted(fault.key for fault in faults)


def test_dates_and_growing_seeds_do_not_crowd_out_people_who_wait():
    dates = [line(f"date{key}", 7, COMING, due=START + timedelta(days=key)) for key in range(20)]
    seeds = [line(f"seed{key}", 7, IDEAS, is_only_if_room=True) for key in range(5)]
    fronts = mornings(lambda day: [*dates, *seeds, *map(line, range(7))], days=1)
    assert set(fronts[0]) == {*map(str, range(7)), *(f"date{key}" for key in range(5))}


def test_lines_are_ranked_by_the_stake_and_then_by_the_wait():
    lines = [line("fresh"), line("waited", since=START - timedelta(days=9)), line("grave", 8)]
    assert mornings(lambda day: lines, days=1) == [["grave", "waited", "fresh"]]
