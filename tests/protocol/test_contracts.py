"""The schemas and the workflows agree with the code and with each other."""

import re
from pathlib import Path

import yaml

from six6_bot.setup.schemas import RECORDS, schemas

ROOT = Path(__file__).parents[2]
WORKFLOWS = [ROOT / f".github/workflows/{name}.yml" for name in ("tick", "meditation", "monitor", "autoloop")]


def read_yaml(path):
    return yaml.safe_load(path.read_text())


def shared_inputs(workflow_path):
    """Returns what a workflow passes to the action, without the two inputs that differ between workflows."""
    _checkout, action, *_ = read_yaml(workflow_path)["jobs"]["run"]["steps"]
    return {name: value for name, value in action["with"].items() if name not in ("command", "dashboard")}


def test_the_published_schemas_have_not_drifted():
    published = {path.name: path.read_text() for path in (ROOT / "protocol").glob("*.schema.json")}
    assert published == schemas(), "run `make schemas`"


def test_the_examples_follow_the_contracts():
    examples = list((ROOT / "protocol/examples").glob("*.jsonl"))
    assert examples
    for path in examples:
        for line in path.read_text().splitlines():
            RECORDS[path.stem].model_validate_json(line)


def test_the_bots_workflows_share_one_group_and_put_no_expression_in_a_shell():
    steps = read_yaml(ROOT / "action.yml")["runs"]["steps"]
    for path in WORKFLOWS:
        workflow = read_yaml(path)
        [job] = workflow["jobs"].values()
        assert workflow["name"].startswith("six6")
        triggers = workflow[True]  # YAML reads the key `on` as True.
        assert "workflow_dispatch" in triggers
        assert job["concurrency"] == {"group": "six6", "cancel-in-progress": False}
        steps += job["steps"]
    for step in steps:
        assert "${{" not in step.get("run", "")
        if "uses" in step:
            assert re.fullmatch(r"\./|.+@[0-9a-f]{40}", step["uses"]), "an action is local, or pinned by commit"


def test_each_known_fault_has_its_test():
    named = set(re.findall(r"`(test_\w+)`", (ROOT / "tests/README.md").read_text()))
    written = set()
    for path in ROOT.glob("tests/**/*.py"):
        written.update(re.findall(r"def (test_\w+)", path.read_text()))
    assert len(named) > 30
    assert named - written == set()


def test_every_workflow_passes_every_input_so_that_nobody_has_to_edit_one():
    template_inputs = shared_inputs(ROOT / "six6_bot/templates/install/workflow.yml")
    for path in WORKFLOWS:
        assert shared_inputs(path) == template_inputs, path.name
    assert {*template_inputs, "command", "dashboard"} == set(read_yaml(ROOT / "action.yml")["inputs"])
