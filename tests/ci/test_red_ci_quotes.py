"""The question about red CI quotes the cause, whatever a tool or its wrapper prints after it."""

import pytest

from six6_bot.ci.job_logs.failure import MOST_LINES
from tests.fakes.workflow_runs import runner_log


def repeated(line, times):
    return "".join(line.format(number) + "\n" for number in range(times))


def diff(name, changes):
    header = f"diff --git a/{name} b/{name}\nindex 1a2b3c4..5d6e7f8 100644\n--- a/{name}\n+++ b/{name}\n"
    hunk = repeated(" def pour{0}():\n-    raise Spill('error: {0}')\n+    raise Spill(\"error: {0}\")", changes)
    return f"{header}@@ -1,{2 * changes} +1,{2 * changes} @@\n{hunk}"


PROGRESS = repeated("Fetching part {}", 30)
UPDATER = """updater | 2026/03/02 09:00:00 INFO <job_7> Finished job processing
updater | 2026/03/02 09:00:00 INFO Results:
Dependabot encountered '1' error(s) during execution, please check the logs for more details.
{table}
Failure running container 0a1b2c3d4e: Error: Command failed with exit code 1: /bin/sh -c bin/run update_files
Cleaned up container 0a1b2c3d4e
  proxy | 2026/03/02 09:00:01 3/40 calls cached (7%)
2026/03/02 09:00:01 Posting metrics to remote API endpoint
  proxy | 2026/03/02 09:00:01 Successfully posted metrics data via api client
"""
UPDATER_ERROR = """Dependabot encountered an error performing the update

Error: The updater encountered one or more errors.

For more information see: https://example.invalid/updates/7 (write access required)
🤖 ~ finished: error reported to Dependabot ~"""
SHORT_TABLE = """+------------------------------+
|            Errors            |
+------------------------------+
| security_update_not_possible |
+------------------------------+"""
LONG_TABLE = """+------------------------------------------------------------------+
|                  Dependencies failed to update                   |
+------------+--------------------------------+--------------------+
| Dependency | Error Type                     | Error Details      |
+------------+--------------------------------+--------------------+
| kettle     | dependency_file_not_resolvable | {                  |
|            |                                |   "message": "no", |
|            |                                |   "versions": [    |
""" + repeated('|            |                                |     "1.{}.0",      |', 6)
HOOK = "trim whitespace.....Passed\ntidy..............Failed\n- hook id: tidy\n- exit code: 1\n\nRewrote kettle.py\n\n"
HOOKS_PASSED = repeated("check number {}........Passed\nlint {{}}.....(no files to check)Skipped", 20)
BROWSER_TEST = """  1) [chromium] › e2e/pour.spec.ts:4:5 › pours ─────────────────

    Error: expect(locator).toBeVisible() failed

    Locator: getByText('Full')
    Expected: visible
    Timeout: 5000ms

    Call log:
      - waiting for getByText('Full')

      4 | test('pours', async ({ page }) => {
    > 5 |   await expect(page.getByText('Full')).toBeVisible();
        |                                        ^
      6 | });
        at e2e/pour.spec.ts:5:40

    attachment #1: screenshot (image/png) ─────────────────
    test-results/pour-chromium/test-failed-1.png

  1 failed
    [chromium] › e2e/pour.spec.ts:4:5 › pours
  12 passed (40.1s)
"""
NPM = """npm error Lifecycle script `e2e` failed with error:
npm error code 1
npm error path /app/web
npm error workspace web@1.0.0
npm error location /app/web
npm error command failed
npm error command sh -c playwright test
"""
DOCKER = 'ERROR: failed to solve: process "/bin/sh -c npm run e2e" did not complete successfully: exit code: 1\n'
BUILD = """FAILURE: Build failed with an exception.

* What went wrong:
Execution failed for task ':app:brew'.
> The leaves are older than the pot

* Try:
> Run with --stacktrace option to get the stack trace.
> Run with --scan to get full insights.
> Get more help at https://example.invalid.

{frames}
Deprecated features were used in this build.
You can use '--warning-mode all' to show them.

BUILD FAILED in 2m 3s
41 actionable tasks: 41 executed
"""
FRAMES = "* Exception is:\n" + repeated("\tat org.example.Runner.step(Runner.java:{})", 150)
LEGEND = "○  (Static)  made at build time\n● (SSG) made from data\n\n"
EXIT = "Process completed with exit code 1."

LOGS = {
    "a table, then clean-up": (UPDATER.format(table=SHORT_TABLE), UPDATER_ERROR, ["security_update_not_possible"]),
    "a long table": (UPDATER.format(table=LONG_TABLE), UPDATER_ERROR, ["dependency_file_not_resolvable"]),
    "a hook, then hooks that passed": (HOOK + HOOKS_PASSED, EXIT, ["tidy...", "Rewrote kettle.py"]),
    "a hook, then a diff": (HOOK + "All changes:\n" + diff("kettle.py", 90), EXIT, ["tidy...", "a/kettle.py"]),
    "a hook, then many diffs": (HOOK + "".join(diff(f"cup{n}.py", 2) for n in range(40)), EXIT, ["tidy...", "cup0"]),
    "a test, then npm": (BROWSER_TEST + NPM, EXIT, ["toBeVisible() failed", "pour.spec.ts:4:5"]),
    "a test, then docker": (BROWSER_TEST + DOCKER, EXIT, ["toBeVisible() failed", "pour.spec.ts:4:5"]),
    "a wrapper": ("The pot has no lid\n" + repeated('ERROR: "brew:{}" exited with 1.', 3), EXIT, ["no lid"]),
    "a build, then tips": (BUILD.format(frames=""), EXIT, [":app:brew", "older than the pot"]),
    "a build, then frames": (BUILD.format(frames=FRAMES), EXIT, [":app:brew", "older than the pot"]),
    "an error of several lines": (
        "",
        "The title is refused:\nit has no type\nUse one of: fix, feat",
        ["no type", "feat"],
    ),
    "a warning": ("##[warning]The lid is 3 KB over its size\n" + repeated("Saved {}", 14), "Not passed", ["3 KB over"]),
    "a bare diff": (diff("docs/options.md", 60), EXIT, ["docs/options.md"]),
    "a legend": (LEGEND + repeated("Copied {}", 14) + "The bundle is too big\n", EXIT, ["too big"]),
    "an error that was survived": ("TypeError: retried\n" + PROGRESS + "The pot has no lid\n", EXIT, ["no lid"]),
    "colours spelled out": ("^[[31mFAIL^[[0m: test_lid\n" + repeated("Removed {}", 20), EXIT, ["FAIL: test_lid"]),
}


def question_about(bot, repo, site, log):
    repo.ci("failure", "failure")
    repo.job(log=site.serve("/log", log))
    bot.run()
    return repo.bot_issues()[-1]["body"]


@pytest.mark.parametrize("kind", LOGS)
def test_the_cause_is_quoted(bot, repo, site, kind):
    output, ending, causes = LOGS[kind]
    body = question_about(bot, repo, site, runner_log(PROGRESS + output, ending))
    quote = body.split("```")[1].removeprefix("text\n")
    assert [cause for cause in causes if cause not in quote] == [], quote
    assert len(quote.splitlines()) <= MOST_LINES


def test_the_longest_quote_reaches_the_issue_whole(bot, repo, site):
    lines = [f"{'cup ' * 48}no. {number}" for number in range(MOST_LINES)]
    assert "\n".join(lines) in question_about(bot, repo, site, runner_log("\n".join(lines)))


def test_the_brief_names_the_cause_and_not_the_wrapper(bot, repo, site):
    question_about(bot, repo, site, runner_log(BROWSER_TEST + NPM))
    assert "toBeVisible() failed" in " ".join(bot.six6("status").out.split())
