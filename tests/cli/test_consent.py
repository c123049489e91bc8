"""Nothing that is typed or imported in a terminal goes into a public state without a yes."""

import io
from types import SimpleNamespace

import pytest

from six6_bot.cli.commands.mcp import McpService

WORDS = "the merger with Acme"
COMMANDS = [
    ("note", WORDS),
    ("remember", WORDS),
    ("idea", WORDS),
    ("remind", f"tomorrow of {WORDS}"),
    ("ask", WORDS),
    ("mute", WORDS),
]


@pytest.fixture(autouse=True)
def _no_yes_unless_given(bot):
    bot.says_yes = False


@pytest.fixture
def answer(monkeypatch):
    """A function that puts a person at the terminal, who gives this answer."""

    def type_in(text):
        terminal = io.StringIO(f"{text}\n")
        terminal.isatty = lambda: True
        fake_io = SimpleNamespace(StringIO=lambda *typed: terminal if typed else io.StringIO())
        monkeypatch.setattr("tests.fakes.deployment.io", fake_io)

    return type_in


@pytest.fixture
def workspace(tmp_path):
    folder = tmp_path / "workspace"
    folder.mkdir()
    (folder / "MEMORY.md").write_text(f"- {WORDS}\n")
    return folder


@pytest.mark.parametrize("command", [*COMMANDS, ("do", WORDS), ("water", WORDS), ("pause", WORDS), ("mcp",)])
def test_with_nobody_to_ask_it_refuses_and_names_the_remedy(bot, command):
    head = bot.head
    result = bot.six6(*command)
    assert result.code == 2
    assert "owner/project is public" in result.err
    assert "Add --yes" in result.err
    assert bot.head == head


@pytest.mark.parametrize("command", COMMANDS)
def test_the_option_is_a_yes(bot, command):
    assert bot.six6(*command, "--yes").code == 0
    assert WORDS in bot.everything()


def test_an_import_needs_a_yes_too(bot, workspace):
    assert bot.six6("import", workspace).code == 2
    assert WORDS not in bot.everything()
    assert bot.six6("import", workspace, "--yes").code == 0
    assert WORDS in bot.read("MEMORY.md")


@pytest.mark.parametrize(("typed", "is_published"), [("y", True), ("n", False), ("", False)])
def test_a_person_is_asked(bot, answer, typed, is_published):
    answer(typed)
    result = bot.six6("note", WORDS)
    assert "anyone could read these words" in result.err
    assert (WORDS in bot.everything()) is is_published


def test_a_private_repository_needs_no_yes(bot, repo):
    repo.private = True
    assert bot.six6("note", WORDS).code == 0


@pytest.mark.parametrize("token", ["", "a-revoked-token"])
def test_a_repository_whose_visibility_is_unknown_counts_as_public(bot, repo, token):
    repo.private = True
    result = bot.six6("remember", WORDS, GITHUB_TOKEN=token)
    assert "may be public" in result.err
    assert WORDS not in bot.everything()


@pytest.mark.parametrize("command", [("run",), ("pause", "2d"), ("resume",), ("unmute", "all"), ("recall", WORDS)])
def test_what_publishes_no_words_needs_no_yes(bot, command):
    assert "--yes" not in bot.six6(*command).err


def test_a_program_on_actions_needs_a_yes_too(bot):
    assert bot.six6("note", WORDS, GITHUB_ACTIONS="true").code == 2
    assert WORDS not in bot.everything()


def test_a_server_takes_nothing_in_once_its_repository_has_turned_public(bot, repo, monkeypatch):
    def serve(service: McpService):
        service.contribute("remember", "the first fact", "helper")
        repo.private = False
        return SimpleNamespace(run=lambda: service.contribute("remember", WORDS, "helper"))

    monkeypatch.setattr("six6_bot.cli.mcp_server.make_server", serve)
    repo.private = True
    assert "is public" in bot.six6("mcp").err
    assert "the first fact" in bot.everything()
    assert WORDS not in bot.everything()
