"""Reading the log of a failed job: which step failed, and which of its lines say why.

`job_logs/` holds what real tools printed for tiny projects, with only the paths rewritten: pytest 9, cargo 1.95,
Node 20 with npm 11, Jest, tsc, Go and gcc 12. In `second_run/`, the same code had moved down by some lines.
"""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from six6_bot.ci.history import Failure
from six6_bot.ci.job_logs.failure import MOST_LINES, failure_in
from six6_bot.ci.job_logs.steps import ANNOTATION, failed_step_output
from tests.fakes.workflow_runs import runner_log

EXIT = "Process completed with exit code 1."
LOGS = Path(__file__).parent / "job_logs"
CAUSES = {
    "pytest_assertions": ("test_fahrenheit: assert 212.5 == 212", "KeyError: 'oolong'"),
    "pytest_import": ("ERROR collecting test_a.py: ModuleNotFoundError: No module named 'thermostat'", "test_b.py"),
    "pytest_fixture": ("ERROR at setup of test_boil: fixture 'stove' not found", "fixture 'stove'"),
    "cargo_build": ("error[E0308]: mismatched types", "expected `u32`, found `&str`"),
    "npm_jest": ("kettle › boils: expect(received).toBe(expected) // Object.is equality", "Received: 99"),
    "npm_tsc": ("kettle.ts:2:22 - error TS2322: Type 'string' is not assignable to type 'number'.", "TS7006"),
    "go_build": ('./main.go:3:8: "os" imported and not used', "undefined: pour"),
    "go_test": ("FAIL: TestBoil/full: kettle_test.go:8: got 99, want 100", "got 99, want 100"),
    "go_panic": ("panic: runtime error: index out of range [3] with length 1 [recovered, repanicked]", "kettle.go:3"),
    "gcc_compile": ("main.c:4:13: error: ‘struct kettle’ has no member named ‘litres’", "return k.litres;"),
    "gcc_link": ("main.c:(.text+0xf): undefined reference to `pour'", "undefined reference"),
    "cargo_test": ("thread 'boils' panicked at src/lib.rs:3:57: assertion `left == right` failed", "left: 99"),
    "npm_node_test": ("boils: Expected values to be strictly equal", "99 !== 100"),
    "npm_missing_script": ('Missing script: "lint"', "Did you mean"),
}
"""For each log, its headline and something else that its lines must show."""
NOISE = ("fetch failed", "sensor is slow", "unused variable", "deprecated", "/home/runner", "\x1b")


def failure_of(output, ending=EXIT):
    return failure_in(failed_step_output(runner_log(output, ending)))


def real_output(name):
    return (LOGS / f"{name}.txt").read_text(encoding="utf-8")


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
    output = "##[group]Build\ncompiling\n##[endgroup]\n##[debug]x\n[command]/usr/bin/git status"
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


@pytest.mark.parametrize("name", CAUSES)
def test_the_cause_is_picked_from_real_output_and_the_noise_is_not(name):
    headline, detail = CAUSES[name]
    failure = failure_of(real_output(name))
    shown = "\n".join(failure.lines)
    assert failure.headline == headline
    assert detail in shown
    assert [noise for noise in NOISE if noise in shown] == []
    assert len(failure.lines) <= MOST_LINES


@pytest.mark.parametrize("name", sorted(path.stem for path in (LOGS / "second_run").iterdir()))
def test_two_runs_of_one_failure_share_a_fingerprint(name):
    first, second = real_output(name), real_output(f"second_run/{name}")
    assert first != second
    assert failure_of(first).fingerprint == failure_of(second).fingerprint


def test_different_failures_have_different_fingerprints():
    outputs = [real_output(path.stem) for path in LOGS.glob("*.txt")]
    outputs.append(real_output("pytest_assertions").replace("oolong", "sencha"))
    outputs.append(real_output("gcc_link").replace("pour", "boil"))
    assert len({failure_of(output).fingerprint for output in outputs}) == len(outputs)


def test_reports_past_the_first_few_are_counted():
    failure = failure_of("".join(f"main.c:{line}:1: error: unknown type\n" for line in range(10)))
    assert (len(failure.lines), failure.left_out) == (4, 6)


def test_output_of_an_unknown_form_gives_its_last_lines_and_no_headline():
    failure = failure_of("".join(f"cup {number}\n" for number in range(20)))
    assert (failure.headline, failure.lines) == ("", [f"cup {number}" for number in range(8, 20)])


def test_a_stopped_step_gives_its_last_lines_whatever_errors_came_before():
    failure = failure_of(real_output("go_build") + "waiting for the stove", "The operation was canceled.")
    assert (failure.headline, failure.lines[-2]) == ("", "waiting for the stove")


def test_a_silent_step_gives_nothing():
    assert failure_of("") == Failure()


@pytest.mark.parametrize(("name", "offset"), [("go_panic", "+0xa"), ("gcc_link", "+0xf")])
def test_an_offset_in_machine_code_is_no_part_of_a_fingerprint(name, offset):
    output = real_output(name)
    assert offset in output
    assert failure_of(output.replace(offset, "+0x2c")).fingerprint == failure_of(output).fingerprint


def test_a_rust_test_that_returns_an_error_is_shown_beside_one_that_panics():
    lines = failure_of(real_output("cargo_test")).lines
    assert lines[3:6] == [" right: 100", "---- steeps stdout ----", 'Error: "no such tea"']


def test_a_node_test_file_that_cannot_load_shows_its_exception():
    output = "# Error: Cannot find module './db'\n# Subtest: a.test.js\nnot ok 1 - a.test.js\n  ---\n  exitCode: 1\n"
    assert "Cannot find module './db'" in failure_of(output).headline


def test_a_go_test_that_only_prints_the_word_panic_is_not_the_failure():
    output = "panic: recovered\n--- PASS: TestA (0.00s)\n--- FAIL: TestB (0.00s)\n    b_test.go:3: got 7\n"
    assert failure_of(output).headline == "FAIL: TestB: b_test.go:3: got 7"


def test_a_fault_in_a_makefile_is_a_headline():
    fault = "make: *** No rule to make target 'spout.o', needed by 'app'.  Stop."
    assert "No rule to make target 'spout.o'" in failure_of(f"gcc -c main.c\n{fault}").headline
