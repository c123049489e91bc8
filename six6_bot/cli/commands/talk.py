"""The commands with which a person speaks to the bot: `comment`, `remember`, `forget`, and each comment command."""

import re
import uuid
from collections.abc import Callable
from datetime import datetime
from typing import Annotated

import typer

from six6_bot.cli.consent import confirm_publishing
from six6_bot.cli.environment import Environment
from six6_bot.cli.options import BaseDir, Live, Yes
from six6_bot.cli.output import display_path, print_message, print_text
from six6_bot.cli.run_report import exit_on_errors, report_run
from six6_bot.cli.wiring import Wiring
from six6_bot.modules import Context
from six6_bot.modules.memory import notes
from six6_bot.protocol import jobs
from six6_bot.protocol.commands import COMMANDS, CommentCommand
from six6_bot.protocol.errors import Invalid, UsageError
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.signals import LOCAL
from six6_bot.runtime import pages
from six6_bot.runtime.migrations import stored_format
from six6_bot.sources.command_line import TypedCommand
from six6_bot.store.files import OUTBOX
from six6_bot.text.commands import parse_command
from six6_bot.text.redact import has_secret, mask_secrets
from six6_bot.text.templates import render
from six6_bot.views.terminal import reply_for_terminal

_KEY_LENGTH = 12
_REFERENCE = re.compile(r"all|#?\d++|[a-z_-]+-[0-9a-f]{8}")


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
        stored_format(environment.store)  # A newer format is refused before the comment is written.
        posted = tracker.comment(number, mask_secrets(body), "you")
        earlier_comments = {other.id for other in tracker.comments(LOCAL, posted.at).items}
        earlier_writes = {write.id for write in OUTBOX.view(run.store)}
        notices = run.execute()
        new_comments = [each for each in tracker.comments(LOCAL, posted.at).items if each.id not in earlier_comments]
        new_writes = [write for write in OUTBOX.view(run.store) if write.id not in earlier_writes]
        replies = [each.body.rpartition("<!--")[0].strip() for each in new_comments if each.number == number]
        for reply in replies:
            print_text(f"six6 replies: {reply}")
        if has_secret(body):
            print_text(render("replies/masked"))
        if any(write.receipt and not write.receipt.sent for write in new_writes):
            unsent_folder = display_path(tracker.folder / "not-sent")
            print_text(f"This mind is local, so GitHub was not touched: see {unsent_folder}.")
        if not replies:
            print_text(
                "That is no answer to an open question, so nothing has changed. Try yes, no or an option's number."
            )
        report_run(environment, run, notices)


def remember(
    text: Annotated[list[str], typer.Argument(help='The fact. Add "replaces ID" to supersede another.')],
    base_dir: BaseDir = None,
    live: Live = False,
    yes: Yes = False,
) -> None:
    """Keep a fact in MEMORY.md, as your word."""
    fact = " ".join(text)
    if not fact.strip():
        raise UsageError("There is nothing to remember", 'Give the fact, as in: six6 remember "We release on Mondays"')
    environment = Environment(base_dir, live=live)
    wiring = Wiring(environment)
    confirm_publishing(wiring, "these words", yes=yes)
    _change_memory(wiring, lambda context: notes.remember(context, fact, environment.user_name))
    if has_secret(fact):
        print_text(render("replies/masked"))


def forget(
    fact_id: Annotated[
        str, typer.Argument(metavar="ID", help="The id that ends the fact's line, or that recall shows.")
    ],
    base_dir: BaseDir = None,
    live: Live = False,
) -> None:
    """Drop a fact, and do not learn it again from the same evidence. Git history still holds it."""

    def change(context: Context) -> notes.MemoryEdit:
        edit = notes.forget(context, fact_id)
        pages.update_now_page(context)  # The brief may show a date in the fact.
        pages.write_readme(context)
        return edit

    try:
        _change_memory(Wiring(Environment(base_dir, live=live)), change)
    except Invalid as error:
        if live:
            raise
        raise Invalid(error.message, f"{error.remedy} For the deployed mind, add --live.") from None


def _change_memory(wiring: Wiring, change: Callable[[Context], tuple[Thought, str]]) -> None:
    """Makes one change to the memory, and prints its reply."""

    def step(context: Context) -> tuple[list[Thought], str]:
        thought, reply = change(context)
        return [thought], reply

    reply = wiring.run_step(jobs.MEMORY, step)
    print_text(reply_for_terminal(reply, wiring.environment.program))


def add_comment_commands(app: typer.Typer) -> None:
    """Adds a command for each comment command that is meant to have one."""
    for command in COMMANDS:
        if command.on_command_line:
            app.command(
                command.name,
                help=f"{command.help}, as the comment `/six6 {command.name}` does.",
                short_help=f"{command.help}.",
            )(_make_function(command))


def _make_function(command: CommentCommand) -> Callable[..., None]:
    """Returns the function for typer, whose signature says whether the command takes words, and whether it must."""
    is_optional = command.arguments.startswith("[")
    argument = typer.Argument(metavar=command.arguments[1:-1] if is_optional else command.arguments, show_default=False)

    def no_words(base_dir: BaseDir = None, live: Live = False) -> None:
        _obey(Environment(base_dir, live=live), command, "", yes=False)

    def optional_words(
        words: Annotated[list[str] | None, argument] = None,
        base_dir: BaseDir = None,
        live: Live = False,
        yes: Yes = False,
    ) -> None:
        _obey(Environment(base_dir, live=live), command, " ".join(words or []), yes=yes)

    def required_words(
        words: Annotated[list[str], argument], base_dir: BaseDir = None, live: Live = False, yes: Yes = False
    ) -> None:
        _obey(Environment(base_dir, live=live), command, " ".join(words), yes=yes)

    if not command.arguments:
        return no_words
    return optional_words if is_optional else required_words


def _has_own_words(command: CommentCommand, argument: str, now: datetime) -> bool:
    """Says whether the argument is free text. An id, a number or a length of time gives nothing away."""
    if not argument or _REFERENCE.fullmatch(argument):
        return False
    return command.takes_text or command.takes_id or not command.is_meant_by(argument, now)


def _obey(environment: Environment, command: CommentCommand, argument: str, *, yes: bool) -> None:
    """Makes the run that the comment would have started, and prints the reply that the comment would have got."""
    wiring = Wiring(environment)
    if _has_own_words(command, argument, environment.now):
        confirm_publishing(wiring, "these words", yes=yes)
    with wiring.locked_run() as run:
        key = uuid.uuid4().hex[:_KEY_LENGTH]
        typed = TypedCommand(command.name, argument, environment.user_name, run.access.home, key)
        run.senses = [*run.senses, typed]
        notices = run.execute()
    replies = [reply for reply in run.command_line_replies if reply.command_id.startswith(typed.signal_id)]
    for reply in replies:
        text = reply_for_terminal(reply.text, environment.program)
        if reply.is_refusal:
            print_message(text)
        else:
            print_text(text)
    if not replies:
        print_text(
            f"That is on record, and a later run deals with it. `{environment.program} log` will show the result."
        )
    exit_on_errors(notices)
    if any(reply.is_refusal for reply in replies):
        raise typer.Exit(1)
