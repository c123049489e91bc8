"""The commands that work on a mind's files as a whole: `init`, `validate` and `import`."""

from pathlib import Path
from typing import Annotated

import typer

from six6_bot.cli.consent import confirm_publishing
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live, SettingsFile, Yes
from six6_bot.cli.output import display_path, print_json, print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol import jobs
from six6_bot.protocol.errors import Six6Error, UsageError
from six6_bot.runtime.recovery import add_starter_files, find_damage
from six6_bot.setup.import_source import list_source
from six6_bot.setup.importing import import_folder
from six6_bot.store.branch.backends import BRANCH
from six6_bot.text.phrases import count
from six6_bot.text.templates import render

_FOLDERS = ("data", "memory", "deadletter")


def init(base_dir: BaseDir = None, live: Live = False) -> None:
    """Create the files of a mind. Nothing that exists is changed."""
    environment = Environment(base_dir, live=live)
    with environment.latest_state() as store:
        store.rollback()  # An earlier format stays as it is until a run.
        created = add_starter_files(store)
        store.commit()
        for folder in _FOLDERS:
            (store.root / folder).mkdir(exist_ok=True)
        if created and live:
            environment.backend.record("recovery: A new mind begins\n", environment.now)
            environment.backend.publish()
    location = f"the branch {BRANCH}" if live else display_path(store.root)
    if created:
        print_text(f"Created {count(len(created), 'file')} in {location}.")
    else:
        print_text(f"Nothing is missing in {location}.")


def validate(
    settings_file: SettingsFile = None, base_dir: BaseDir = None, live: Live = False, as_json: Json = False
) -> None:
    """Check the settings, the personas and every state file, and name the file, line and cause of each fault."""
    environment = Environment(base_dir, live=live, settings_file=settings_file)
    Wiring(environment)  # Raises if the settings, the personas or the choice of models are wrong.
    with environment.state_for_reading() as store:
        faults = find_damage(store)
    if as_json:
        print_json([{"file": fault.file, "line": fault.line, "cause": fault.cause} for fault in faults])
    elif faults:
        print_text("\n".join(str(fault) for fault in faults))
    elif store.root.exists():
        print_text("The settings and the state are valid.")
    else:
        print_text("The settings are valid. No mind is here yet.")
    if faults:
        message = f"{count(len(faults), 'fault')} in {display_path(store.root)}"
        if all(fault.can_be_set_aside for fault in faults):
            raise Six6Error(message, "Mend them, or let the next run set them aside.")
        raise Six6Error(message, "Mend them. A run never rewrites what a person wrote in a Markdown file.")


def import_(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of six6, thinking-agents or OpenClaw.")],
    base_dir: BaseDir = None,
    live: Live = False,
    yes: Yes = False,
) -> None:
    """Take in another mind's memory, logs, thoughts, seeds and tasks. The folder is left as it is."""
    environment = Environment(base_dir, live=live)
    source = folder.expanduser().resolve()
    if not source.is_dir():
        raise UsageError(f"{folder} is not a folder", "Give the folder that has MEMORY.md or subconscious.json in it.")
    if source == environment.store.root.resolve():
        raise UsageError(f"{folder} is this mind itself", "Name another folder for the mind with --base-dir.")
    list_source(source)  # Refuses a folder with nothing to import, before anything is asked or created.
    wiring = Wiring(environment)
    confirm_publishing(wiring, f"the files of {folder}", yes=yes)
    report = wiring.run_step(jobs.MEMORY, lambda context: import_folder(context, source))
    target = f"the branch {BRANCH}" if live else display_path(environment.store.root)
    print_text(render("import", report=report, target=target))
