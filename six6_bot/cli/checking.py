"""The commands that start a mind or check one."""

import typer

from six6_bot.cli.environment import Environment, shown
from six6_bot.cli.options import BaseDir, Json, Live, say, say_json
from six6_bot.cli.preflight import preflight
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.errors import ForgeError, NotRecorded, Six6Error
from six6_bot.runtime import recovery
from six6_bot.runtime.doctor import examine
from six6_bot.store.migrations import migrate
from six6_bot.text.phrases import count, sentence

_FOLDERS = ("data", "memory", "deadletter")


def init(base_dir: BaseDir = None, live: Live = False) -> None:
    """Create the files of a mind. Nothing that exists is changed."""
    environment = Environment(base_dir, live=live)
    with environment.locked() as store:
        environment.backend.refresh()
        migrate(store)
        created = recovery.start(store)
        store.commit()
        for folder in _FOLDERS:
            (store.root / folder).mkdir(exist_ok=True)
        if created and live:
            environment.backend.record("recovery: A new mind begins\n", environment.now)
            environment.backend.publish()
    where = "the branch six6-state" if live else shown(store.root)
    say(f"Created {count(len(created), 'file')} in {where}." if created else f"Nothing is missing in {where}.")


def validate(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
    """Check the settings, the personas and every state file, and name the file, line and cause of each fault."""
    environment = Environment(base_dir, live=live)
    Wiring(environment)
    with environment.looking() as store:
        damage = recovery.validate(store)
    if as_json:
        say_json([{"file": item.file, "line": item.line, "cause": item.cause} for item in damage])
    elif damage:
        say("\n".join(map(str, damage)))
    else:
        say(
            "The settings and the state are valid."
            if store.root.exists()
            else "The settings are valid. No mind is here yet."
        )
    if damage:
        raise Six6Error(
            f"{count(len(damage), 'fault')} in {shown(store.root)}", "Mend them, or let the next run set them aside."
        )


def doctor(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
    """Check the token, the repository, the workflows, the models and the state. Each fault has its remedy."""
    environment = Environment(base_dir, live=live)
    wiring = Wiring(environment)
    known = list(wiring.notices)
    models = wiring.agent(environment.now, wiring.deadline()).models
    with environment.locked() as store:
        try:
            known += wiring.home().notices
            environment.backend.refresh()
        except (ForgeError, NotRecorded) as error:
            known.append(error.notice("GitHub"))
        else:
            known += preflight(wiring)
        health = examine(
            store,
            environment.settings,
            list({str(notice): notice for notice in known}.values()),
            models,
            environment.now,
        )
        if not live:
            store.commit()
    if as_json:
        say_json(health.as_data())
    else:
        for check in health.own_checks():
            say(f"{'not seen' if check.unseen else check.status}: {sentence(check.message)} {check.remedy}")
        say(
            f"Health: {health.status}. "
            + (f"Models: {', '.join(models)}." if models else "No model, so rules work alone.")
        )
    if health.status == "error":
        raise typer.Exit(1)
