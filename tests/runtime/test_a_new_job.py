"""A job that is added as one module and one row of the table works everywhere. CONTRIBUTING.md shows this one."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes.deployment import CLEAN

ROOT = Path(__file__).parents[2]
IMPORTS = "from six6_bot.modules import Context\nfrom six6_bot.protocol.findings import Thought\n"


@pytest.fixture
def six6_with_greeter(tmp_path, mind):
    """Runs the command line of a copy of the package, to which the guide's two pieces of code were added."""
    section = (ROOT / "CONTRIBUTING.md").read_text().partition("## Add a job")[2]
    module, row = re.findall(r"(?s)```python\n(.*?)```", section)[:2]
    copy = tmp_path / "copy"
    for folder in ("six6_bot", "prompts", "state"):
        shutil.copytree(ROOT / folder, copy / folder)
    (copy / "six6_bot/modules/greeter.py").write_text(IMPORTS + module)
    with (copy / "six6_bot/protocol/jobs.py").open("a") as table:
        table.write(f"JOBS.append({row})\n")

    def six6(*arguments):
        variables = CLEAN | {"PYTHONPATH": str(copy), "SIX6_NOW": mind.clock.tick()}
        command = [sys.executable, "-m", "six6_bot", *arguments]
        return subprocess.run(command, cwd=mind.checkout, env=variables, capture_output=True, text=True, check=True)

    return six6


@pytest.mark.slow
def test_it_gets_its_command_its_tasks_its_log_and_its_health(six6_with_greeter, mind):
    mind.append("data/inbox.jsonl", {"type": "greet", "msg": "teapot"})

    assert "greeter: Hello, teapot" in six6_with_greeter("greet").stderr
    assert "greeter: Hello, teapot" in mind.read("memory/2026-03-02.md")
    assert mind.json("data/health.json")["modules"]["greeter"]["last_work"]

    was_read_as_a_note = "senses:" in six6_with_greeter("run").stderr
    assert not was_read_as_a_note
