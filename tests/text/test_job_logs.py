"""Reading the log of a failed job: which step failed, and which of its lines say why."""

from datetime import UTC, datetime

import pytest

from six6_bot.text.job_logs.steps import ANNOTATION, failed_step_output
from tests.fakes.workflow_runs import runner_log

EXIT = "Process completed with exit code 1."


def printed(log, ended_at=None):
    """Returns what the failed step printed, without the runner's word on its exit code."""
    return [line for line in failed_step_output(log, ended_at) if line != ANNOTATION + EXIT]


def failed_step(output, second):
    lines = ["##[group]Run make", "##[endgroup]", output, f"##[error]{EXIT}"]
    return "".join(f"2026-03-02T09:00:{second:010.7f}Z {line}\n" for line in lines)


def test_other_steps_and_the_header_with_its_variables_are_left_out():
    assert failed_step_output(runner_log("one\n  two\n")) == ["one", "  two", ANNOTATION + EXIT]


@pytest.mark.parametrize(("second", "output"), [(10, "lint"), (11, "tests"), (30, "upload")])
def test_the_end_of_a_step_tells_it_from_those_with_continue_on_error(second, output):
    log = failed_step("lint", 10.2) + failed_step("tests", 11.9) + failed_step("upload", 30)
    assert printed(log, datetime(2026, 3, 2, 9, 0, second, tzinfo=UTC)) == [output]


def test_without_its_end_the_last_step_with_an_error_counts():
    assert printed(failed_step("lint", 10) + failed_step("tests", 20)) == ["tests"]


def test_a_log_without_an_error_counts_whole():
    assert printed("one\n##[group]Run make\nenv:\n##[endgroup]\ntwo") == ["one", "two"]


def test_the_lines_of_a_group_stay_and_the_runners_own_go():
    output = "##[group]Build\ncompiling\n##[endgroup]\n##[debug]x\n##[warning]old\n[command]/usr/bin/git status"
    assert printed(runner_log(output)) == ["compiling"]


def test_a_progress_bar_counts_as_last_drawn():
    assert printed(runner_log("  0%\r 50%\r100%\r\ndone")) == ["100%", "done"]


def test_the_line_ends_of_windows_change_nothing():
    log = runner_log("one\n\n  two")
    assert failed_step_output(log.replace("\n", "\r\n")) == failed_step_output(log)


def test_colours_and_links_go():
    output = "\x1b[1;31merror\x1b(B\x1b[m: \x1b]8;;https://example.org\x07unused\x1b]8;;\x07"
    assert printed(runner_log(output)) == ["error: unused"]


def test_a_secret_goes_before_its_line_is_cut():
    [line] = printed(runner_log("x " * 190 + "ghp_" + "a1B2" * 9))
    assert "a1B2" not in line
