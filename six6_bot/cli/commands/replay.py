"""`six6 replay`."""

import shlex
import sys
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from six6_bot.cli.commands.dashboard import local_deployment
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Json, SettingsFile
from six6_bot.cli.output import display_path, print_json, print_message, print_text, print_to_stderr
from six6_bot.cli.wiring import Wiring
from six6_bot.github.local_tracker import LocalTracker
from six6_bot.replay.backup import Backup
from six6_bot.replay.download import HistoryDownload, download_folder, repo_to_download
from six6_bot.replay.estimate import estimate_cost
from six6_bot.replay.folder import prepare_folder
from six6_bot.replay.history import History
from six6_bot.replay.period import RequestedDays, parse_step
from six6_bot.replay.player import Replay
from six6_bot.replay.scripted_maintainer import ScriptedMaintainer
from six6_bot.replay.store import ReplayStore
from six6_bot.store.branch.backends import LocalFolderBackend
from six6_bot.store.disk import Store
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief


def replay(
    source: Annotated[str, typer.Argument(help="owner/name on GitHub, or a folder that github-backup wrote.")],
    first: Annotated[
        str, typer.Option("--from", metavar="DATE", help="The first day. Earlier history is read only as context.")
    ] = "",
    last: Annotated[str, typer.Option("--to", metavar="DATE", help="The last day, which is included.")] = "",
    step: Annotated[str, typer.Option(help="The time between simulated runs.")] = "1h",
    accept: Annotated[
        str, typer.Option(metavar="KINDS", help="Kinds of Issue that a scripted maintainer accepts.")
    ] = "",
    refuse: Annotated[
        str, typer.Option(metavar="KINDS", help="Kinds of Issue that it refuses, such as report,idea.")
    ] = "",
    estimate: Annotated[bool, typer.Option("--estimate", help="Say what the model would cost, and stop.")] = False,
    settings_file: SettingsFile = None,
    base_dir: BaseDir = None,
    as_json: Json = False,
) -> None:
    """Show what the bot would have said over a project's history. Nothing is posted."""
    environment = Environment(base_dir, settings_file=settings_file)
    wiring = Wiring(environment)
    step_length = parse_step(step)
    maintainer = ScriptedMaintainer.from_options(accept, refuse)
    days = RequestedDays(first, last, environment.settings.zone, environment.now)
    if Path(source).is_dir():
        history = Backup(Path(source)).history(days, environment.settings.senses.background)
    else:
        history = _download(wiring, source, days.with_download_defaults())
    period = history.period
    run_times = period.run_times(step_length)

    models = {persona: endpoint.model for persona, endpoint in wiring.endpoints.items()}
    cost = estimate_cost(history.news, run_times, environment.settings, models)
    if estimate:
        if as_json:
            print_json(asdict(cost))
        else:
            print_text(render("estimate", cost=cost))
        return
    if wiring.models_in_use():
        print_to_stderr(render("estimate", cost=cost).strip())
        if sys.stdin.isatty():
            typer.confirm("Go ahead?", default=True, abort=True, err=True)

    player = _make_replay(wiring, history, maintainer, run_times[-1])
    _play(environment, player, run_times)
    _report(environment, player, player.observer.report(period.days), run_times[-1], as_json=as_json)


def _download(wiring: Wiring, source: str, days: RequestedDays) -> History:
    """Downloads the requested days and the background before them."""
    from rich.console import Console

    environment = wiring.environment
    repo = repo_to_download(source, has_token=bool(environment.token))
    period = days.period(environment.now, environment.now)
    store = Store(download_folder(environment.base_dir, environment.api_url, repo), durable=False)
    with environment.locked(), store.locked(seconds=0), Console(stderr=True).status(f"Reading {repo}") as spinner:
        download = HistoryDownload(wiring.forge, repo, store, environment.now, spinner.update)
        return download.history(period, period.start - environment.settings.senses.background)


def _make_replay(wiring: Wiring, history: History, maintainer: ScriptedMaintainer, end: datetime) -> Replay:
    """Returns a replay in a fresh folder. It can be made again, so it skips fsync and backups."""
    environment = wiring.environment
    folder = prepare_folder(environment.base_dir, end, named_by_user=environment.user_named_base_dir)
    store = ReplayStore(folder)
    return Replay(
        store=store,
        backend=LocalFolderBackend(store.root, keeps_copies=False),
        tracker=LocalTracker(store.root / "tracker", history.period.start),
        make_agent=wiring.make_agent,
        settings=wiring.settings,
        setup_notices=wiring.model_notices,
        history=history,
        maintainer=maintainer,
    )


def _play(environment: Environment, player: Replay, run_times: list[datetime]) -> None:
    """Makes the runs behind a progress bar, and then writes the pages."""
    from rich.console import Console
    from rich.progress import Progress

    with player.store.locked(seconds=0):
        with Progress(console=Console(stderr=True), refresh_per_second=4) as progress:
            task = progress.add_task("Replaying", total=len(run_times))
            for now in player.play(run_times):
                progress.update(task, advance=1, description=f"Replaying {now:%Y-%m-%d}")
        player.write_pages(run_times[-1], local_deployment(environment, player.store.root))


def _report(environment: Environment, player: Replay, report: dict[str, Any], end: datetime, *, as_json: bool) -> None:
    """Prints the replay's notices, its report and its last brief, and exits 1 if a run had an error."""
    for notice in player.notices:
        print_message(str(notice))
    if as_json:
        print_json(report)
    else:
        folder = display_path(player.store.root)
        print_text(render("replay", **report, folder=folder))
        brief = compose_brief(player.store, environment.settings, end)
        print_text("\n" + brief.as_text(environment.program, folder, f" --base-dir {shlex.quote(folder)}"))
    if any(notice.level == "error" for notice in player.notices):
        raise typer.Exit(1)
