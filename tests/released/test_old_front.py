"""A released state's record of the front opens, without the rotation's counts and the editor's changes."""

import json
import shutil
from pathlib import Path

from six6_bot.runtime.migrations import migrate
from six6_bot.store.disk import Store
from six6_bot.views.front_file import FRONT


def test_each_line_keeps_its_place_and_loses_its_turns(tmp_path):
    state = shutil.copytree(Path(__file__).parent / "format-2", tmp_path / "state")
    before = json.loads((state / FRONT.name).read_text())["places"]
    store = Store(state)
    migrate(store)
    store.commit()
    places = FRONT.view(store).places
    assert places.keys() == before.keys()
    assert {key for key in places if places[key].is_on_the_front} == {
        key for key in before if "on_since" in before[key]
    }
    assert not any(place.model_extra for place in places.values())
    assert not store.exists("data/edits.json")
