"""What a model thought under an earlier release is still in the brief after the upgrade."""

import json
import shutil

from tests.released.states import FORMAT_2


def test_a_held_finding_with_no_place_in_the_subconscious_stays_until_it_fades(mind, clock):
    shutil.copytree(FORMAT_2, mind.base)
    subconscious = mind.json("subconscious.json")
    mind.write("subconscious.json", json.dumps(subconscious | {"active_threads": []}))
    findings = mind.json("data/findings.json")
    findings["by_models"][0]["finding"]["importance"] = 7  # A grave one would not fade.
    mind.write("data/findings.json", json.dumps(findings))
    clock.now = clock.now.fromisoformat(subconscious["last_tick"])

    clock.advance(days=1)
    mind.run("tick")
    assert [each["summary"] for each in mind.findings("idea")] == ["Three people lose their saved teas overnight"]
    assert "by_models" not in mind.json("data/findings.json")

    clock.advance(days=4)
    mind.note(clock.now.date(), "A quiet day")
    mind.run("tick")
    assert mind.findings("idea") == []


def test_a_remark_of_format_1_stays_on_its_line(released):
    findings = released.json("data/findings.json")
    findings["open"][0]["remark"] = "The runner's disk is full"
    released.write("data/findings.json", json.dumps(findings))

    released.run()

    assert [each["remark"] for each in released.findings("ci")] == ["The runner's disk is full"]
