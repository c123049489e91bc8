"""What the bot does for somebody who has only notes, or only git."""

import pytest

from tests.fakes.deployment import git
from tests.fakes.model import completion, finding, found, label_of

IDEA = "An offline copy of the manual"


def note_daily(mind, clock, *notes):
    for note in notes:
        clock.advance(days=1)
        mind.six6("note", note)
        mind.run()


def planted(mind):
    return [path for path in mind.base.glob("tracker/*.md") if "[topic-lab]" in path.read_text()]


@pytest.mark.slow
def test_an_idea_and_four_notes_on_four_days_plant_one_issue(mind, clock):
    mind.six6("idea", IDEA)
    note_daily(mind, clock, "Needed the manual offline on the train", "Still no offline manual", "Jo asked for a copy")
    assert not planted(mind)
    note_daily(mind, clock, "A printed copy of the manual would do", "The offline manual, again")
    assert len(planted(mind)) == 1


@pytest.mark.slow
def test_unrelated_notes_water_nothing(mind, clock):
    mind.six6("idea", IDEA)
    note_daily(mind, clock, "Bought a manual coffee grinder", "The printer is offline", "Had a good day")
    assert mind.seeds()[0]["maturity"] == 50


def test_the_notes_of_one_day_count_once_and_hand_written_ones_count_too(mind, clock):
    mind.six6("idea", IDEA)
    clock.advance(days=1, hours=3)
    mind.note("2026-03-03", "Wanted the manual offline", "Wanted the offline manual again")
    mind.run()
    assert mind.seeds()[0]["maturity"] == 60


def test_the_threads_read_a_note_and_can_cite_it(mind, model):
    mind.six6("note", "The boiler lost pressure again")
    model.script("watcher", lambda request: found(finding("The boiler leaks", label_of(request, "lost pressure"))))
    assert "The boiler leaks" in mind.run(**model.variables).out


@pytest.mark.slow
def test_a_note_that_was_taken_with_no_key_set_is_still_shown_to_the_matcher(mind, model, clock):
    mind.six6("idea", IDEA)
    model.script("matcher", completion({"matches": [{"idea": "i1", "evidence": ["e1"]}]}))
    mind.six6("note", "Could not look anything up on the train")
    mind.run(**model.variables)
    mind.six6("note", "Bought milk")
    clock.advance(days=1)
    mind.run(**model.variables)
    assert mind.seeds()[0]["maturity"] == 60


@pytest.mark.slow
def test_the_dreamer_sees_earlier_notes_and_the_ideas_that_are_growing(mind, model, clock):
    mind.six6("idea", IDEA)
    mind.six6("note", "The boiler lost pressure")
    mind.run(**model.variables)
    clock.advance(days=1)
    mind.six6("note", "Cold shower today")
    mind.run(**model.variables)
    assert "From earlier: [note 1 of 2026-03-02]" in model.prompt("dreamer")
    assert f"Already an idea, so do not propose it: {IDEA}" in model.prompt("dreamer")


def test_with_no_repository_it_advises_no_token(mind):
    assert "TOKEN" not in mind.run().out


def test_a_file_that_is_fixed_again_and_again_is_named(mind, clock):
    for number in range(3):
        assert "parser.py" not in mind.run().out
        clock.advance(days=2)
        mind.commit(f"Fix the parser, case {number}", {"parser.py": str(number)})
    assert "parser.py has been fixed 3 times" in mind.run().out


def test_an_unmerged_branch_is_named_after_a_month_until_it_is_merged(mind, clock):
    git(mind.checkout, "switch", "--quiet", "--create", "dark-mode")
    mind.commit("Begin the dark mode", {"dark.css": ""})
    git(mind.checkout, "switch", "--quiet", "main")
    clock.advance(days=29)
    assert "dark-mode" not in mind.run().out
    clock.advance(days=2)
    assert "The branch dark-mode is not merged" in mind.run().out
    git(mind.checkout, "merge", "--quiet", "dark-mode")
    assert "dark-mode" not in mind.run().out


def test_a_version_tag_is_remembered_as_a_release(mind, clock):
    mind.run()
    mind.commit("Finish the parser")
    git(mind.checkout, "tag", "v1.2.0")
    mind.run()
    clock.advance(days=1)
    mind.run()
    assert "v1.2.0" in mind.facts()[0]
