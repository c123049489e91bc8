"""`six6 init`."""

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live
from six6_bot.cli.output import display_path, print_text
from six6_bot.runtime.recovery import add_starter_files
from six6_bot.text.phrases import count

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
    location = "the branch six6-state" if live else display_path(store.root)
    if created:
        print_text(f"Created {count(len(created), 'file')} in {location}.")
    else:
        print_text(f"Nothing is missing in {location}.")
