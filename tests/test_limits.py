"""Past a stated limit the refusal is clear, in a process whose memory and processor time are capped."""

import resource
import subprocess
import sys

import pytest

from six6_bot.protocol.commands import parse_command
from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import markdown
from tests.fakes.deployment import CLEAN, records
from tests.fakes.model import completion

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
SETTINGS, PERSONA = ".github/six6.yml", ".github/six6/personas/mine"


def capped(folder, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (500_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    command = [sys.executable, "-m", "six6_bot", *arguments]
    return subprocess.run(command, cwd=folder, env=CLEAN, preexec_fn=cap, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("name", "content", "code", "message"),
    [
        (SETTINGS, "# " + "x" * 1_000_000, 2, "six6.yml:1: the file is larger than 1 MB"),
        (SETTINGS, LAUGHS, 2, "six6.yml:5: more than 10,000 values"),
        (SETTINGS, "watch: &a [*a]", 2, "more than 10,000 values"),
        (SETTINGS, "watch: " + "[" * 100_000, 2, "nested too deeply"),
        (f"{PERSONA}.md", f"---\n{LAUGHS}---\nHello", 2, "mine.md:6: more than 10,000 values"),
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
        file.write(content) if content else file.truncate(5_000_000_000)
    done = capped(tmp_path, "validate")
    assert (done.returncode, message in done.stdout + done.stderr) == (code, True), done.stdout + done.stderr[-500:]


@pytest.mark.parametrize(
    "filler", ["a", "<!--", "```\n", "On x ", "![", "token=", "://a:", "<pre", "\n", "_", "-----BEGIN "]
)
def test_a_comment_is_read_up_to_its_limit_whatever_fills_it(filler):
    body = filler * (200_000 // len(filler))
    assert parse_command(f"/six6 help\n\n{body}").name == "help"
    assert parse_command(f"{body}\n\n/six6 help") is None
    assert len(markdown(excerpt(body, 400))) <= 2000


def test_commands_past_the_limit_wait_for_the_next_run(bot, repo):
    thread = repo.open("A chat", by="owner")
    for _ in range(53):
        repo.order("help", thread)
    assert "3 commands, since a run takes 50" in bot.run().out
    assert len(repo.bot_comments(thread)) == 50
    bot.run()
    assert len(repo.bot_comments(thread)) == 53


@pytest.mark.slow
@pytest.mark.real_git
def test_a_flood_is_worked_off_over_several_runs_with_maintainers_commands_first(bot, repo, github, clock):
    real = repo.open("Data loss when the disk is full", by="regular")
    for number in range(5000):
        flooding = repo.open(
            f"{'Crash' if number % 2 else 'Offer'}: cheap kettles {number}", "Buy now.", by=f"spam-{number}"
        )
        if number % 2:
            repo.comment(flooding, "/six6 pause" if number == 1 else "Me too", by=f"echo-{number}")
    thread = repo.order("remember We saw the flood")
    clock.advance(days=3)
    github.requests.clear()
    briefs = [bot.run().out]
    assert ("Remembered" in repo.bot_comments(thread)[0], len(github.requests) < 200) == (True, True)
    while "still unread" in briefs[-1]:
        briefs.append(bot.run().out)
    state = bot.clone("--depth=1", "--branch=six6-state")
    signals = [signal for path in state.glob("data/signals/*/*") for signal in records(path.read_text())]
    assert (len(briefs), sum(signal["kind"] == "issue" for signal in signals)) == (3, 5002)
    assert (len(repo.bot_comments(thread)), len(repo.bot_issues()), f"#{real}" in briefs[-1]) == (1, 3, True)
    assert max(path.stat().st_size for path in state.rglob("*.*") if ".git" not in path.parts) < 1_000_000
    assert len(briefs[-1].splitlines()) < 250


def test_strangers_cannot_spend_the_budget_that_a_maintainers_command_needs(bot, repo, model):
    bot.variables |= model.variables
    bot.settings("budget: {daily_calls: 7}\n")
    for number in range(3):
        repo.open(f"It hangs {number}", by="stranger")
        brief = bot.run("tick").out
    assert ("budget is spent" in brief, len(model.requests)) == (True, 6)
    model.script("assistant", completion({"answer": "It hangs.", "sources": ["#1"]}))
    repo.order("ask what hangs?", 1)
    bot.run()
    assert (repo.bot_comments(1)[0][:9], len(model.requests)) == ("It hangs.", 7)
