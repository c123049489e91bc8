import re
from pathlib import Path

import yaml

from six6_bot.cli import application
from six6_bot.protocol.schemas import RECORDS, schemas
from six6_bot.store.settings_file import parse_settings, setting_names

ROOT = Path(__file__).parents[2]


def test_the_published_schemas_have_not_drifted():
    published = {path.name: path.read_text() for path in (ROOT / "protocol").glob("*.schema.json")}
    assert published == schemas(), "run `make schemas`"


def test_the_examples_follow_the_contracts():
    examples = list((ROOT / "protocol/examples").glob("*.jsonl"))
    assert examples
    for path in examples:
        for line in path.read_text().splitlines():
            RECORDS[path.stem].model_validate_json(line)


def test_the_manual_gives_every_setting_with_its_true_default():
    page = (ROOT / "docs/settings.md").read_text()
    listed = re.search(r"(?s)```yaml\n(.*?)```", page)[1]
    page += (ROOT / "docs/senses.md").read_text()
    assert parse_settings(listed) == parse_settings("")
    assert [name for name in setting_names() if not re.search(rf"\b{name.rpartition('.')[2]}\b", page)] == []


def test_the_manual_gives_every_command():
    page = (ROOT / "docs/commands.md").read_text()
    names = [command.name or command.callback.__name__ for command in application().registered_commands]
    assert [name for name in names if f"`six6 {name}" not in page] == []


def test_the_bots_workflows_share_one_group_and_put_no_expression_in_a_shell():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    for name in ("tick", "meditation", "monitor", "autoloop"):
        workflow = yaml.safe_load((ROOT / f".github/workflows/{name}.yml").read_text())
        [job] = workflow["jobs"].values()
        assert workflow["name"].startswith("six6")
        assert "workflow_dispatch" in workflow[True]
        assert job["concurrency"] == {"group": "six6", "cancel-in-progress": False}
        steps += job["steps"]
    assert not [step for step in steps if "${{" in step.get("run", "")]
    assert all(re.fullmatch(r"\./|.+@[0-9a-f]{40}", step["uses"]) for step in steps if "uses" in step)


def test_every_link_in_the_manual_leads_somewhere():
    def anchors(page):
        return {
            re.sub(r"[^\w -]", "", title).lower().replace(" ", "-")
            for title in re.findall(r"(?m)^#+ (.*)", page.read_text())
        }

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("[!.]*/README.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            broken += [(page.name, file, anchor)] * (
                not target.exists() or bool(anchor and anchor not in anchors(target))
            )
    assert broken == []


def test_each_known_fault_has_its_test():
    named = set(re.findall(r"`(test_\w+)`", (ROOT / "tests/README.md").read_text()))
    written = {name for path in ROOT.glob("tests/**/*.py") for name in re.findall(r"def (test_\w+)", path.read_text())}
    assert (len(named) > 30, named - written) == (True, set())


def test_every_workflow_passes_every_input_so_that_nobody_has_to_edit_one():
    paths = [ROOT / f".github/workflows/{name}.yml" for name in ("tick", "meditation", "monitor", "autoloop")]
    given = []
    for path in [*paths, ROOT / "six6_bot/templates/install/workflow.yml"]:
        inputs = yaml.safe_load(path.read_text())["jobs"]["run"]["steps"][1]["with"]
        given.append({name: value for name, value in inputs.items() if name not in ("command", "dashboard")})
    assert given == given[:1] * 5
    assert {*given[0], "command", "dashboard"} == set(yaml.safe_load((ROOT / "action.yml").read_text())["inputs"])
