"""Prints the result of a run, and sets the exit code."""

from collections.abc import Sequence

import typer

from six6_bot.cli.environment import Environment
from six6_bot.cli.output import display_path, print_json, print_message, print_text, print_to_stderr
from six6_bot.modules.monitor import as_check
from six6_bot.protocol.errors import Notice
from six6_bot.runtime.run import Run
from six6_bot.views.brief import Brief, compose_brief


def report_run(environment: Environment, run: Run, notices: Sequence[Notice], *, as_json: bool = False) -> None:
    """Prints a finished run's commits, brief and errors, and exits 1 on an error. The caller holds the lock."""
    for subject in run.commit_subjects:
        print_to_stderr(subject)
    brief = _brief_with_notices(environment, notices)
    if environment.has_job_summary:
        environment.add_to_job_summary(brief.as_markdown())
    if as_json:
        print_json(brief.as_data())
    else:
        # The errors are printed last, and not in the brief as well.
        brief.leave_out_errors()
        separator = "\n" if run.commit_subjects else ""
        print_text(separator + brief_for_terminal(environment, brief))
    exit_on_errors(notices)


def exit_on_errors(notices: Sequence[Notice]) -> None:
    """Prints each error among a run's notices once, and exits 1 if there is any."""
    errors = _distinct_errors(notices)
    for error in errors:
        print_message(error)
    if errors:
        raise typer.Exit(1)


def brief_for_terminal(environment: Environment, brief: Brief, *, with_fold: bool = False) -> str:
    """Returns the brief as plain text, with commands that this user can paste."""
    folder = display_path(environment.base_dir)
    flag = environment.base_dir_option
    return brief.as_text(environment.program, folder, flag, with_fold=with_fold, live=environment.live)


def _brief_with_notices(environment: Environment, notices: Sequence[Notice]) -> Brief:
    """Returns the brief, with this run's notices in place of the stored health checks."""
    errors = _distinct_errors(notices)
    by_text = {str(notice): notice for notice in notices}  # Several sources can give the same one.
    checks = [as_check(notice) for text, notice in by_text.items() if notice.level != "error" or text in errors]
    return compose_brief(environment.store, environment.settings, environment.now, checks=checks)


def _distinct_errors(notices: Sequence[Notice]) -> list[str]:
    """Returns the text of each error, unless another error gives it as its cause.

    One missing permission stops a sense and a write alike, and the write's error quotes the sense's.
    """
    errors = dict.fromkeys(str(notice) for notice in notices if notice.level == "error")
    return [error for error in errors if not any(other.endswith(f": {error}") for other in errors)]
