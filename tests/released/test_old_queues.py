"""What waited for a model under an earlier release is still put to it after the upgrade."""

import json
import shutil

import pytest

from tests.fakes.model import completion, label_of, operations
from tests.released.states import FORMAT_2

SEEDS = "data/topic-lab-seeds.jsonl"


@pytest.fixture
def old(mind, model, clock):
    """A local bot with a model, two days after the release's last run."""
    shutil.copytree(FORMAT_2, mind.base)
    mind.variables |= model.variables
    clock.now = clock.now.fromisoformat(mind.json("subconscious.json")["last_tick"])
    clock.advance(days=2)
    return mind


def test_a_day_on_which_the_model_had_failed_is_tried_again(old, model):
    log = "memory/2027-04-08.md"
    old.note("2027-04-08", "Backups run at noon, we agreed")
    meditation = old.json("data/meditation.json")
    meditation["logs"][log] = f"{len(old.read(log))} taken"
    meditation |= {"due": ["2027-04-08"], "retries": {"2027-04-08": {"logs": [log], "tries": 2, "on": "2027-04-12"}}}
    old.write("data/meditation.json", json.dumps(meditation))

    def reply(request):
        if "The day is 2027-04-08" not in request["messages"][1]["content"]:
            return operations()
        return operations({"op": "add", "text": "Backups run at noon.", "evidence": [label_of(request, "Backups")]})

    model.script("meditation", reply)
    old.run()
    assert "Backups run at noon." in old.read("MEMORY.md")
    assert old.json("data/meditation.json").keys().isdisjoint({"due", "retries", "waiting"})


def test_a_report_that_waited_for_the_matcher_still_waters_its_seed(old, model):
    seeds = old.seeds()
    report = seeds[2]["citations"][0]
    seeds[0]["topic"] = "A water level gauge for the tank"
    seeds[0]["growth"]["unconfirmed"] = [report]
    old.write(SEEDS, "".join(json.dumps(seed) + "\n" for seed in seeds))
    model.script(
        "matcher",
        lambda request: completion({"matches": [{"idea": "i1", "evidence": [label_of(request, "Tank is full")]}]}),
    )
    old.run()
    growth = old.seeds()[0]["growth"]
    assert [each["id"] for each in growth["water"]] == [report["id"]]
    assert "unconfirmed" not in growth
