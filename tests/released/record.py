"""Writes what a release must keep: `python -m tests.released.record`.

It adds to the pinned surface, and never takes anything out. With `--state`, which is for the day of a release, it also
saves a state of the present format, unless there is one.
"""

import json
import tempfile
from pathlib import Path

import typer
import yaml

from six6_bot.cli import application
from six6_bot.protocol.base import FORMAT
from six6_bot.protocol.commands import COMMANDS
from six6_bot.protocol.inbox import CONSUMERS
from six6_bot.store.settings_file import setting_names
from tests.fakes.github import Clock, FakeGitHub
from tests.fakes.model import ScriptedModel
from tests.released import github_side, sample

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


def pin_surface():
    """Adds the public names of today to surface.json."""
    path = HERE / "surface.json"
    pinned = json.loads(path.read_text()) if path.exists() else {}
    merged = {kind: sorted({*pinned.get(kind, []), *names}) for kind, names in surface().items()}
    path.write_text(json.dumps(merged, indent=1) + "\n")


def record_state():
    """Saves a sample state in the current format, and what GitHub held then, unless there is one."""
    destination = HERE / f"format-{FORMAT}"
    if destination.exists():
        return
    github = FakeGitHub(Clock())
    model = ScriptedModel()
    with tempfile.TemporaryDirectory() as scratch:
        bot = sample.project_before_the_story(Path(scratch), github)
        sample.tell_story(bot, model)
    github.stop()
    model.stop()
    for name, content in bot.remote.head.files.items():
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        (destination / name).write_bytes(content)
    github_side.save(bot.repo, HERE / f"github-{FORMAT}.json")


def main(state: bool = False):
    """Pins the public names, and with --state also saves a sample state."""
    pin_surface()
    if state:
        record_state()


if __name__ == "__main__":
    typer.run(main)
