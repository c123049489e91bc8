"""The commands that make a run."""

from collections.abc import Callable
from typing import Annotated, Literal

import typer

from six6_bot.cli.environment import Environment, shown
from six6_bot.cli.options import BaseDir, Json, Live, aside, say, say_json
from six6_bot.cli.wiring import Wiring
from six6_bot.modules.monitor import as_check
from six6_bot.protocol.errors import Notice, UsageError
from six6_bot.protocol.signals import LOCAL
from six6_bot.store.files import OUTBOX
from six6_bot.store.migrations import migrate
from six6_bot.text.redact import redact
from six6_bot.views.brief import compose_brief


def job(requested_job: str) -> Callable[..., None]:
    def command(base_dir: BaseDir = None, live: Live = False, as_json: Json = False) -> None:
        environment = Environment(base_dir, live=live)
        wiring = Wiring(environment)
        deadline, home = wiring.deadline(), wiring.home()
        with environment.locked():
            run = wiring.run(home, deadline, requested_job)
            _finish(environment, run.execute(), run.subjects, as_json=as_json)

    return command


def pulse(
    beat: Annotated[Literal["heartbeat", "daily", "nightly", "idle"], typer.Argument()],
    base_dir: BaseDir = None,
    live: Live = False,
    as_json: Json = False,
) -> None:
    """six6's names for autoloop, topic-lab, meditate and daydream."""
    jobs = {"heartbeat": "autoloop", "daily": "topic-lab", "nightly": "meditate", "idle": "daydream"}
    job(jobs[beat])(base_dir, live, as_json)


def comment(
    number: Annotated[int, typer.Argument(help="The Issue in the local tracker.")],
    text: Annotated[list[str], typer.Argument(help='Such as yes, no, 2 or "/six6 snooze 3d".')],
    base_dir: BaseDir = None,
    live: Annotated[bool, typer.Option("--live", hidden=True)] = False,
) -> None:
    """Answer a question in the local tracker, and apply the answer."""
    if live:
        raise UsageError("`comment` speaks to the local mind", "To answer a live question, comment on its Issue.")
    environment = Environment(base_dir)
    wiring = Wiring(environment)
    deadline, home, tracker = wiring.deadline(), wiring.home(), wiring.local_tracker()
    with environment.locked():
        migrate(environment.store)  # A newer format is refused before the comment is written.
        posted = tracker.comment(number, redact(" ".join(text)), "you")
        before = {reply.id for reply in tracker.comments(LOCAL, posted.at).items}
        queued = {write.id for write in OUTBOX.load(environment.store)}
        run = wiring.run(home, deadline)
        notices = run.execute()
        replies = [
            reply
            for reply in tracker.comments(LOCAL, posted.at).items
            if reply.id not in before and reply.number == number
        ]
        for reply in replies:
            say(f"six6 replies: {reply.body.rpartition('<!--')[0].strip()}")
        if any(
            write.receipt and not write.receipt.sent
            for write in OUTBOX.load(environment.store)
            if write.id not in queued
        ):
            say(f"This mind is local, so GitHub was not touched: see {shown(tracker.folder / 'not-sent')}.")
        if not replies:
            say("That is no answer to an open question, so nothing has changed. Try yes, no or an option's number.")
        _finish(environment, notices, run.subjects, as_json=False)


def _finish(environment: Environment, notices: list[Notice], subjects: list[str], *, as_json: bool) -> None:
    for subject in subjects:
        aside(subject)
    said = dict.fromkeys(str(notice) for notice in notices if notice.level == "error")
    # One missing permission stops a sense and a write alike, and is told once.
    errors = [error for error in said if not any(other.endswith(f": {error}") for other in said)]
    brief = compose_brief(environment.store, environment.settings, environment.now)
    told = {str(notice): notice for notice in notices if notice.level != "error" or str(notice) in errors}
    brief.checks = list(map(as_check, told.values()))
    if environment.variable("GITHUB_STEP_SUMMARY"):
        environment.summarise(brief.as_markdown())
    if as_json:
        say_json(brief.as_data())
    else:
        brief.checks = [check for check in brief.checks if check.status != "error"]
        say("\n" * bool(subjects) + brief.as_text(environment.command, shown(environment.base_dir), environment.flag))
    for error in errors:
        aside(f"six6: {error}")
    if errors:
        raise typer.Exit(1)
