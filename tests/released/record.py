"""Writes what a release must keep: `python -m tests.released.record`.

It adds to the pinned surface, and never takes anything out. With `--state`, which is for the day of a release, it also
saves a state of the present format, unless there is one.
"""

import json
import shutil
import tempfile
from pathlib import Path

import typer
import yaml

from six6_bot.cli import application
from six6_bot.modules.autoloop.commands import COMMANDS
from six6_bot.protocol.base import FORMAT
from six6_bot.protocol.inbox import CONSUMERS
from six6_bot.store.settings_file import setting_names
from tests.fakes.deployment import Mind
from tests.fakes.github import TOKEN, Clock, FakeGitHub
from tests.fakes.model import ScriptedModel, finding, found

HERE = Path(__file__).parent


def surface():
    """Returns every public name, by kind: what people's scripts, settings and workflows may rely on."""
    action = yaml.safe_load((HERE.parents[1] / "action.yml").read_text())
    return {
        "command line": sorted(_commands_and_flags(typer.main.get_command(application()), "six6")),
        "settings": sorted(setting_names()),
        "action": sorted(f"{side}.{name}" for side in ("inputs", "outputs") for name in action[side]),
        "comments": sorted(command.name for command in COMMANDS),
        "inbox": sorted(CONSUMERS),
    }


def _commands_and_flags(command, name):
    """Yields a command's name, that name with each of its flags, and the same for its subcommands."""
    yield name
    for parameter in command.params:
        for spelling in parameter.opts:
            if spelling.startswith("-"):
                yield f"{name} {spelling}"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _commands_and_flags(subcommand, f"{name} {word}")


def build_sample_bot(folder):
    """Returns a bot whose state holds one of everything.

    That is a fact, a forgotten and a superseded one, a no, a mute, seeds, a task and an open question.
    """
    clock = Clock()
    github = FakeGitHub(clock)
    model = ScriptedModel()
    repo = github.repo("owner/project")
    mind = Mind(folder, clock, {"GITHUB_REPOSITORY": repo.name, "GITHUB_TOKEN": TOKEN, "GITHUB_API_URL": github.url})
    mind.run()
    for text in ("The release day is Monday", "The release day is Friday"):
        mind.remember(text)
    mind.six6("forget", mind.remember("A secret plan"))
    mind.append("MEMORY.md", "", "A line of my own.")
    mind.append("data/inbox.jsonl", {"type": "escalation", "msg": "Move the manual?"}, "{cut off")
    mind.run()
    mind.six6("comment", 1, "no")
    for command in ("mute spam", "idea Nightly builds", "idea A printed poster", *["water poster"] * 4):
        mind.six6("comment", 1, f"/six6 {command}")
    repo.comment(repo.open("The editor hangs on large files"), "Me too", by="other")
    repo.ci("failure", "failure")
    model.script("watcher", found(finding("The editor hangs on large files", "#1")))
    mind.run(**model.variables)
    clock.advance(days=1)
    mind.append("data/inbox.jsonl", {"type": "x-todo", "msg": "Wait for a model", "own": 1})
    mind.run()
    github.stop()
    model.stop()
    return mind


def pin_surface():
    """Adds the public names of today to surface.json."""
    path = HERE / "surface.json"
    pinned = json.loads(path.read_text()) if path.exists() else {}
    merged = {kind: sorted({*pinned.get(kind, []), *names}) for kind, names in surface().items()}
    path.write_text(json.dumps(merged, indent=1) + "\n")


def record_state():
    """Saves a sample state in the current format, unless there is one."""
    destination = HERE / f"format-{FORMAT}"
    if destination.exists():
        return
    with tempfile.TemporaryDirectory() as scratch:
        mind = build_sample_bot(Path(scratch))
        shutil.copytree(mind.base, destination, ignore=shutil.ignore_patterns(".*"))


def main(state: bool = False):
    """Pins the public names, and with --state also saves a sample state."""
    pin_surface()
    if state:
        record_state()


if __name__ == "__main__":
    typer.run(main)
