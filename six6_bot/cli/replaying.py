"""`six6 replay`."""

import shlex
import sys
from dataclasses import asdict
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any

import typer

from six6_bot.adapters.local_tracker import LocalTracker
from six6_bot.adapters.state_backends import SpareCopy
from six6_bot.cli.environment import Environment, shown
from six6_bot.cli.options import BaseDir, Json, aside, say, say_json
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import RepoAccess
from six6_bot.project.world import World
from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Gone, UsageError
from six6_bot.protocol.feedback import KINDS
from six6_bot.protocol.settings import duration, repository
from six6_bot.protocol.signals import LOCAL
from six6_bot.replay.backup import History
from six6_bot.replay.download import Download
from six6_bot.replay.estimate import likely_cost
from six6_bot.replay.player import Replay, fresh_folder, moments
from six6_bot.replay.scripted_maintainer import ScriptedMaintainer
from six6_bot.runtime.run import Run
from six6_bot.senses.conversation import Conversation
from six6_bot.store.disk import CACHE, Store
from six6_bot.store.signal_log import SignalLog
from six6_bot.text.phrases import listing
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief
from six6_bot.views.dashboard import DASHBOARD, dashboard

_DAY = timedelta(days=1)
_HALF_A_YEAR = timedelta(days=182)


def replay(
    source: Annotated[str, typer.Argument(help="owner/name on GitHub, or a folder that github-backup wrote.")],
    first: Annotated[str, typer.Option("--from", metavar="DATE", help="What is earlier is background.")] = "",
    last: Annotated[str, typer.Option("--to", metavar="DATE", help="The last day, which is included.")] = "",
    step: Annotated[str, typer.Option(help="The time between simulated runs.")] = "1h",
    accept: Annotated[str, typer.Option(metavar="KINDS", help="A scripted maintainer says yes to these.")] = "",
    refuse: Annotated[str, typer.Option(metavar="KINDS", help="And no to these, such as report,idea.")] = "",
    estimate: Annotated[bool, typer.Option("--estimate", help="Say what the model would cost, and stop.")] = False,
    base_dir: BaseDir = None,
    as_json: Json = False,
) -> None:
    """Show what the bot would have said over a project's history. Nothing is posted."""
    environment = Environment(base_dir)
    wiring = Wiring(environment)
    interval, maintainer = _interval(step), ScriptedMaintainer(_kinds(accept, True) | _kinds(refuse, False))
    if Path(source).is_dir():
        history = History(Path(source))
    else:
        first = first or f"{_midnight(environment, '--to', last, environment.now) - _HALF_A_YEAR:%Y-%m-%d}"
        history, last = (
            History(_download(wiring, source, first)),
            last or f"{environment.now.astimezone(environment.settings.zone):%Y-%m-%d}",
        )
    start, end = _period(environment, history, first, last)
    history.begins = start
    times, model = moments(start, end, interval), wiring.endpoints.get("watcher")
    cost = likely_cost(history.signals, times, environment.settings, model.model if model else "")
    if estimate:
        say_json(asdict(cost)) if as_json else say(render("estimate", cost=cost))
        return
    if wiring.agent(start, wiring.deadline()).models:
        aside(render("estimate", cost=cost).strip())
        if sys.stdin.isatty():
            typer.confirm("Go ahead?", default=True, abort=True, err=True)

    store = Store(fresh_folder(environment.base_dir, chosen=environment.chose_base_dir), durable=False)
    playing = _wire(wiring, store, history, maintainer)
    with store.locked(0):
        _with_progress(playing, times)
        store.write(DASHBOARD, dashboard(store, environment.settings, times[-1], "."))
        store.commit()
    report = playing.report(end - start)
    notices = [*history.skipped, *playing.notices]
    for notice in notices:
        aside(f"six6: {notice}")
    if as_json:
        say_json(report)
    else:
        _tell(environment, store, report, times[-1])
    if any(notice.level == "error" for notice in notices):
        raise typer.Exit(1)


def _download(wiring: Wiring, source: str, first: str) -> Path:
    from rich.console import Console

    environment = wiring.environment
    try:
        repo = repository(source)
    except ValueError:
        raise UsageError(
            f"{source} is not a folder", "Give owner/name, or the folder that github-backup wrote."
        ) from None
    start = _midnight(environment, "--from", first, environment.now) - environment.settings.senses.background
    folder = environment.base_dir / CACHE / "history" / digest(environment.api_url, repo.lower(), length=8)
    with environment.locked(), Console(stderr=True).status(f"Reading {repo}") as status:
        try:
            backup = Download(wiring.forge, repo, folder, status.update).fetch(start)
        except Gone:
            raise UsageError(
                f"{source} is neither a folder nor a repository that can be seen", "A private one needs GITHUB_TOKEN."
            ) from None
    if not any(backup.glob("issues/*")):
        raise UsageError(f"{repo} has had no issue since {start:%Y-%m-%d}", "Give an earlier --from.")
    return backup


def _wire(wiring: Wiring, store: Store, history: History, maintainer: ScriptedMaintainer) -> Replay:
    world = World(SignalLog(store), history.repo)
    tracker, backend = LocalTracker(store.root / "tracker", history.begins), SpareCopy(store.root, keeps=False)
    access = RepoAccess(LOCAL, history.repo, history.repo)
    # The project's real maintainers never saw these questions, so their silence teaches nothing.
    attention = wiring.settings.attention.model_copy(update={"learn": bool(maintainer.accepts)})
    settings = wiring.settings.model_copy(update={"attention": attention})

    def make_run(now: datetime) -> Run:
        tracker.now, deadline = now, wiring.deadline()
        senses = (Conversation(tracker, LOCAL, obeyed=True), history, maintainer)
        agent = wiring.agent(now, deadline)
        return Run(
            store,
            backend,
            tracker,
            senses,
            agent,
            settings,
            access,
            now,
            deadline,
            known=wiring.notices,
            world=world,
        )

    return Replay(store, world, make_run, maintainer)


def _with_progress(playing: Replay, times: list[datetime]) -> None:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), refresh_per_second=4) as progress:
        task = progress.add_task("Replaying", total=len(times))
        for now in playing.play(times):
            progress.update(task, advance_reader=1, description=f"Replaying {now:%Y-%m-%d}")


def _tell(environment: Environment, store: Store, report: dict[str, Any], end: datetime) -> None:
    folder = shown(store.root)
    say(render("replay", **report, folder=folder))
    say(
        "\n"
        + compose_brief(store, environment.settings, end).as_text(
            environment.command, folder, f" --base-dir {shlex.quote(folder)}"
        )
    )


def _kinds(given: str, accepted: bool) -> dict[str, bool]:
    kinds = given.lower().replace(",", " ").split()
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise UsageError(f"`{unknown[0]}` is no kind of Issue", f"The kinds are {listing(KINDS)}.")
    return dict.fromkeys(kinds, accepted)


def _interval(step: str) -> timedelta:
    try:
        interval = duration(step)
    except ValueError as error:
        raise UsageError(f"--step: {error}") from None
    if interval < timedelta(minutes=1):
        raise UsageError("--step is under a minute", "GitHub's schedules run every 5 minutes at most.")
    return interval


def _midnight(environment: Environment, flag: str, given: str, default: datetime) -> datetime:
    try:
        day: date = datetime.fromisoformat(given) if given else default.astimezone(environment.settings.zone)
    except ValueError:
        raise UsageError(f"{flag}: {given!r} is not a date", "Write it like 2025-01-31.") from None
    return datetime.combine(day, time(), environment.settings.zone)


def _period(environment: Environment, history: History, first: str, last: str) -> tuple[datetime, datetime]:
    start = _midnight(environment, "--from", first, history.signals[0].at)
    # A backup made later holds closes long after its last issue, and those would only stretch the replay.
    latest = max(signal.at for signal in history.signals if signal.kind != "closed")
    end = _midnight(environment, "--to", last, latest) + _DAY
    if start < environment.now < end:
        end = environment.now
    if end <= start:
        raise UsageError(
            "--from is after --to",
            f"This history runs from {history.signals[0].at:%Y-%m-%d} to {latest:%Y-%m-%d}.",
        )
    return start.astimezone(environment.now.tzinfo), end.astimezone(environment.now.tzinfo)
