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
_TELLS_OF_OPENAI = """import atexit, sys, six6_bot.__main__
atexit.register(lambda: print("openai" in sys.modules))
six6_bot.__main__.main()"""


def measure(bench: Bench) -> Iterator[Row]:
    github, model = FakeGitHub(Clock()), ScriptedModel()
    (folder := bench.scratch / "speed").mkdir()
    bot = Deployment(folder, github)
    bot.variables |= model.variables | {"GITHUB_STEP_SUMMARY": str(folder / "summary.md")}
    bot.repo.comment(bot.repo.open("The lid rattles"), "It does here too, since last week.", "other")
    bot.asked()
    bot.run()
    head, variables = bot.head, bot.variables | {"SIX6_NOW": github.clock.tick()}

    plain, ours = [], []
    for _ in range(_ROUNDS):
        plain.append(timed([sys.executable, "-c", "import github"], folder, {}).seconds)
        ours.append(timed([*SIX6, "run", "--live"], bot.clone(), variables).seconds)
    imported = (
        timed([sys.executable, "-c", _TELLS_OF_OPENAI, "run", "--live"], bot.clone(), variables).out.split()[-1]
        == "True"
    )
    told = f"{median(ours):.2f} s, or {median(ours) / median(plain):.1f} times."
    told += " openai is imported" if imported else " openai is not imported"
    yield Row("Idle run with a model set", f"`import github`: {median(plain):.2f} s", told)

    if uv := shutil.which("uv"):
        venv, cold = folder / "venv", dict(os.environ) | {"UV_CACHE_DIR": str(folder / "cache")}
        install = timed([uv, "venv", "--no-project", "--python", sys.executable, venv], ROOT, cold).seconds
        install += timed(
            [uv, "pip", "install", "--python", venv, "--constraint", "constraints.txt", "."], ROOT, cold
        ).seconds
        first = timed([venv / "bin/six6", "run", "--live"], bot.clone(), variables).seconds
        yield Row("Cold install and an idle run", "A billed minute", f"{install:.1f} s and {first:.1f} s")
    else:
        yield Row("Cold install and an idle run", "", "Not measured, since uv is not installed")
    github.stop()
    model.stop()
    if bot.head != head:
        sys.exit("Those runs were not idle.")
