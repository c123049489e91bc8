"""`six6 comment`."""

from typing import Annotated

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir
from six6_bot.cli.output import display_path, print_text
from six6_bot.cli.run_report import report_run
from six6_bot.cli.wiring import Wiring
from six6_bot.protocol.commands import parse_command
from six6_bot.protocol.errors import Invalid, UsageError
from six6_bot.runtime.local_comment import respond_to_comment
from six6_bot.runtime.migrations import migrate
from six6_bot.text.redact import has_secret, mask_secrets
from six6_bot.text.templates import render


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
    body = " ".join(text)
    command = parse_command(body)
    if command and has_secret(command.text):
        raise Invalid("I posted nothing, since your words hold a secret", "Send them again without it.")
    tracker = wiring.local_tracker()
    with wiring.locked_run() as run:
        migrate(environment.store)  # A newer format is refused before the comment is written.
        posted = tracker.comment(number, mask_secrets(body), "you")
        response = respond_to_comment(run, number, posted.at)
        for reply in response.replies:
            print_text(f"six6 replies: {reply}")
        if has_secret(body):
            print_text(render("replies/masked"))
        if response.has_unsent_writes:
            unsent_folder = display_path(tracker.folder / "not-sent")
            print_text(f"This mind is local, so GitHub was not touched: see {unsent_folder}.")
        if not response.replies:
            print_text(
                "That is no answer to an open question, so nothing has changed. Try yes, no or an option's number."
            )
        report_run(environment, run, response.notices)
