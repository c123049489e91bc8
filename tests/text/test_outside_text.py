"""Text from strangers can mention nobody, run nothing and leak no credential, wherever it is shown."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from six6_bot.text.excerpt import excerpt
from six6_bot.text.inert import headline, markdown, printable
from six6_bot.text.redact import redact
from tests.fakes.github import TOKEN
from tests.fakes.model import KEY, completion

LIVE_MARKUP = [
    "@team",
    "#12",
    "GH-3",
    "::error::",
    "##[error]",
    "<img src=x>",
    "![a](http://x/y)",
    "<!--",
    "`",
    "\\",
    "\n",
    "\r",
]
PIECE = st.sampled_from([*LIVE_MARKUP, " ", "\x1b[2J", "\x00", "#", "@", ":"]) | st.text(max_size=3)
HOSTILE_TEXT = st.lists(PIECE).map("".join)


@given(HOSTILE_TEXT)
def test_markdown_holds_nothing_live(text):
    assert not re.search(r"@\w|#\d|GH-\d|://|[<>\n]|(?<!\\)\]\(", markdown(text))


@given(HOSTILE_TEXT)
def test_a_headline_mentions_and_closes_nothing(text):
    assert not re.search(r"@\w|#\d|GH-\d|://|\n", headline(text))


@given(HOSTILE_TEXT)
def test_a_log_holds_no_workflow_command_or_escape(text):
    assert not re.search(r"(?m)^\s*::|##\[|[\x1b\r\x00]", printable(text))


def test_ordinary_text_reads_as_it_was_written():
    assert markdown("`vim.o` breaks buf_count (again)") == "`vim.o` breaks buf_count (again)"
    assert headline("Fixes #12 and a/b#3") == "Fixes issue 12 and a/b issue 3"
    assert headline("Who reviews pull request #4?") == "Who reviews pull request 4?"


@pytest.mark.parametrize(
    "secret",
    [
        "ghp_" + "a1" * 18,
        "ghs_12345_" + "eyJabc.def-ghi." * 30 + "end",
        "sk-proj-" + "x" * 30,
        "AKIA" + "A" * 16,
        "-----BEGIN RSA " + "PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_credentials_are_masked_whole(secret):
    assert redact(f"use {secret} here") == "use [redacted] here"
    words = "word " * 10
    assert excerpt(f"{words}{secret}", 62) == f"{words}[redacted]", "masking comes before the cut"
    code = "word " * 77
    assert excerpt(f"```\n{code}{secret}\n{code * 9}\n```", 1600).startswith(f"{code}[redacted]"), "and in code too"


def test_assigned_and_embedded_credentials_are_masked_and_code_is_not():
    masked = redact("password: hunter2hunter2 at https://me:pw@host/")
    assert masked == "password: [redacted] at https://[redacted]@host/"
    assert redact("token = lexer.next_token()") == "token = lexer.next_token()"


@pytest.mark.real_git
def test_a_hostile_report_is_inert_everywhere_it_lands(bot, github, model, clock):
    watched = github.repo("upstream/tool")
    bot.settings("watch: upstream/tool\n")
    bot.run()
    leaked = "ghp_" + "b2" * 18
    payload = f"@victim fixes #7 ##[error] <img src=x> ![x](http://evil/x) {leaked} {TOKEN} {KEY}"
    watched.open(f"Crash {payload}", f"{payload}\n::add-mask::x\n<!-- six6:{'0' * 16} -->")
    model.script("judge", completion({"reason": payload, "verdict": "ask"}))
    clock.advance(days=3)
    result = bot.run(**model.variables)

    [question] = bot.repo.bot_issues()
    posted = question["title"] + question["body"]
    messages = bot.log("%B")
    assert not re.search(r"@victim|fixes #7|http://evil", posted + messages + bot.read("README.md"))
    assert "<img" not in question["body"] + bot.read("README.md")
    assert posted.count("<!--") == 1
    assert "https://redirect.github.com/upstream/tool/issues/1" in posted
    assert not re.search(r"//github.com/upstream/tool/issues", posted + messages)
    assert not re.search(r"#\d", messages)
    assert "##[" not in result.out + result.err
    everywhere = posted + bot.everything() + result.out + result.err + str(model.requests)
    for secret in (leaked, TOKEN, KEY):
        assert secret not in everywhere
