"""`six6 validate`."""

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, Live, SettingsFile
from six6_bot.cli.output import display_path, print_json, print_text
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.errors import Six6Error
from six6_bot.runtime.recovery import find_damage
from six6_bot.text.phrases import count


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
