"""An idle live run as a whole process, and the same after a cold install."""

import os
import shutil
import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.bench import ROOT, SIX6, Bench, Row, timed
from tests.fakes.deployment import Deployment
from tests.fakes.github import Clock, FakeGitHub
from tests.fakes.model import ScriptedModel

_ROUNDS = 11
_RUN_AND_REPORT_OPENAI = """import atexit, sys, six6_bot.__main__
atexit.register(lambda: print("openai" in sys.modules))
six6_bot.__main__.main()"""
"""A script that runs the bot, and prints last whether it imported openai."""


def measure(bench: Bench) -> Iterator[Row]:
    """Yields the time of an idle run, with the bot installed and from nothing."""
    github = FakeGitHub(Clock())
    model = ScriptedModel()
    folder = bench.scratch / "speed"
    folder.mkdir()
    bot = Deployment(folder, github)
    bot.variables |= model.variables | {"GITHUB_STEP_SUMMARY": str(folder / "summary.md")}
    bot.repo.comment(bot.repo.open("The lid rattles"), "It does here too, since last week.", "other")
    bot.asked()
    bot.run()
    head_before = bot.head
    variables = bot.variables | {"SIX6_NOW": github.clock.tick()}

    yield _idle_run(bot, variables)
    yield _cold_install(bot, variables)
    github.stop()
    model.stop()
    if bot.head != head_before:
        sys.exit("Those runs were not idle.")


def _idle_run(bot: Deployment, variables: dict[str, str]) -> Row:
    """Compares an idle run with a process that only imports PyGithub."""
    bot.github.requests.clear()
    import_times = []
    run_times = []
    for _ in range(_ROUNDS):
        import_times.append(timed([sys.executable, "-c", "import github"], bot.folder, {}).cpu_seconds)
        run_times.append(timed([*SIX6, "run", "--live"], bot.clone(), variables).cpu_seconds)
    requests = len(bot.github.requests) // _ROUNDS
    printed = timed([sys.executable, "-c", _RUN_AND_REPORT_OPENAI, "run", "--live"], bot.clone(), variables).out
    imports_openai = printed.split()[-1] == "True"
    result = f"{median(run_times):.2f} s, or {median(run_times) / median(import_times):.1f} times."
    result += f" {requests} requests."
    result += " openai is imported" if imports_openai else " openai is not imported"
    return Row("Idle run with a model set", f"`import github`: {median(import_times):.2f} s", result)


def _cold_install(bot: Deployment, variables: dict[str, str]) -> Row:
    """Times an install with an empty cache, and the first run after it."""
    name = "Cold install and an idle run"
    uv = shutil.which("uv")
    if not uv:
        return Row(name, "", "Not measured, since uv is not installed")
    venv = bot.folder / "venv"
    environment = dict(os.environ) | {"UV_CACHE_DIR": str(bot.folder / "cache")}
    create = timed([uv, "venv", "--no-project", "--python", sys.executable, venv], ROOT, environment)
    install = timed([uv, "pip", "install", "--python", venv, "--constraint", "constraints.txt", "."], ROOT, environment)
    run = timed([venv / "bin/six6", "run", "--live"], bot.clone(), variables)
    return Row(name, "A billed minute", f"{create.seconds + install.seconds:.1f} s and {run.seconds:.1f} s")
