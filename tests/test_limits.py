"""Past a stated limit the refusal is clear, in a process whose memory and processor time are capped."""

import resource
import subprocess
import sys

import pytest

from six6_bot.text.commands import parse_command
from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import markdown
from tests.fakes.deployment import CLEAN, records
from tests.fakes.model import completion

SETTINGS = ".github/six6.yml"
PERSONA = ".github/six6/personas/mine"
MEMORY_BYTES = 500_000_000
PROCESSOR_SECONDS = 30


def yaml_alias_bomb():
    """Returns twelve lines of YAML, each of which repeats the one before it nine times."""
    lines = ["a0: &a0 [x, x]\n"]
    for level in range(1, 12):
        aliases = ", ".join([f"*a{level - 1}"] * 9)
        lines.append(f"a{level}: &a{level} [{aliases}]\n")
    return "".join(lines)


def run_capped(folder, *arguments):
    """Runs the command in a process with limited memory and processor time."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (PROCESSOR_SECONDS, PROCESSOR_SECONDS))

    command = [sys.executable, "-m", "six6_bot", *arguments]
    return subprocess.run(command, cwd=folder, env=CLEAN, preexec_fn=cap, capture_output=True, text=True, check=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content", "code", "message"),
    [
        (SETTINGS, "# " + "x" * 1_000_000, 2, "six6.yml:1: the file is larger than 1 MB"),
        (SETTINGS, yaml_alias_bomb(), 2, "six6.yml:5: more than 10,000 values"),
        (SETTINGS, "watch: &a [*a]", 2, "more than 10,000 values"),
        (SETTINGS, "watch: " + "[" * 100_000, 2, "nested too deeply"),
        (f"{PERSONA}.md", f"---\n{yaml_alias_bomb()}---\nHello", 2, "mine.md:6: more than 10,000 values"),
        (f"{PERSONA}.json", "[" * 100_000, 2, "mine.json:1: this is not valid JSON"),
        (".six6/subconscious.json", "[" * 100_000, 1, "subconscious.json:1: Invalid JSON: recursion limit"),
        (".six6/data/inbox.jsonl", '{"type": ' + "[" * 100_000, 1, "inbox.jsonl:1: Invalid JSON: recursion limit"),
        (".six6/data/inbox.jsonl", None, 1, "data/inbox.jsonl is larger than 20 MB"),
    ],
    ids=range(9),
)
def test_a_file_past_a_limit_is_refused_with_its_name_and_cause(tmp_path, name, content, code, message):
    path = tmp_path / name
    path.parent.mkdir(parents=True)
    with path.open("w") as file:
        if content is None:
            file.truncate(5_000_000_000)  # A sparse file, which takes no room on the disk.
        else:
            file.write(content)
    process = run_capped(tmp_path, "validate")
    assert process.returncode == code, process.stdout + process.stderr[-500:]
    assert message in process.stdout + process.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "filler", ["a", "<!--", "```\n", "On x ", "![", "token=", "://a:", "<pre", "\n", "_", "-----BEGIN "]
)
def test_a_comment_is_read_up_to_its_limit_whatever_fills_it(filler):
    body = filler * (200_000 // len(filler))
    assert parse_command(f"/six6 help\n\n{body}").name == "help"
    assert parse_command(f"{body}\n\n/six6 help") is None
    assert len(markdown(excerpt(body, 400))) <= 2000


@pytest.mark.slow
def test_commands_past_the_limit_wait_for_the_next_run(bot, repo):
    issue = repo.open("A chat", by="owner")
    for _ in range(53):
        repo.order("help", issue)
    assert "3 commands, since a run takes 50" in bot.run().out
    assert len(repo.bot_comments(issue)) == 50
    bot.run()
    assert len(repo.bot_comments(issue)) == 53


def open_a_flood(repo):
    """Opens 5,000 strangers' issues. Every other one is a crash with a comment, and one comment is a command."""
    for number in range(5000):
        is_crash = number % 2 == 1
        prefix = "Crash" if is_crash else "Offer"
        issue = repo.open(f"{prefix}: cheap kettles {number}", "Buy now.", by=f"spam-{number}")
        if is_crash:
            comment = "/six6 pause" if number == 1 else "Me too"
            repo.comment(issue, comment, by=f"echo-{number}")


@pytest.mark.slow
@pytest.mark.real_git
def test_a_flood_is_worked_off_over_several_runs_with_maintainers_commands_first(bot, repo, github, clock):
    real_report = repo.open("Data loss when the disk is full", by="regular")
    open_a_flood(repo)
    issue = repo.order("remember We saw the flood")
    clock.advance(days=3)
    github.requests.clear()
    briefs = [bot.run().out]
    assert "Remembered" in repo.bot_comments(issue)[0]
    assert len(github.requests) < 200
    while "still unread" in briefs[-1]:
        briefs.append(bot.run().out)
    state = bot.clone("--depth=1", "--branch=six6-state")
    signals = [signal for path in state.glob("data/signals/*/*") for signal in records(path.read_text())]
    assert len(briefs) == 3
    assert sum(signal["kind"] == "issue" for signal in signals) == 5002
    assert len(repo.bot_comments(issue)) == 1
    assert len(repo.bot_issues()) == 3
    assert f"#{real_report}" in briefs[-1]
    assert max(path.stat().st_size for path in state.rglob("*.*") if ".git" not in path.parts) < 1_000_000
    assert len(briefs[-1].splitlines()) < 250


def test_strangers_cannot_spend_the_budget_that_a_maintainers_command_needs(bot, repo, model):
    bot.variables |= model.variables
    bot.settings("budget: {daily_calls: 12}\n")
    for number in range(3):
        repo.open(f"It hangs {number}", by="stranger")
        brief = bot.run("tick").out
    assert "budget is spent" in brief
    assert len(model.requests) == 6
    model.script("assistant", completion({"answer": "It hangs.", "sources": ["#1"]}))
    repo.order("ask what hangs?", 1)
    bot.run()
    assert repo.bot_comments(1)[0].startswith("It hangs.")
    assert len(model.requests) == 7
