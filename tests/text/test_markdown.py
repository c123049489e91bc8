"""Code blocks are found where GitHub shows them, by everything that reads Markdown."""

import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from six6_bot.store.daily_log import entries
from six6_bot.text.commands import ParsedCommand, parse_command
from six6_bot.text.excerpt import excerpt, own_words
from six6_bot.text.inert import paragraphs
from six6_bot.text.markdown import CodeBlock, code_blocks


def test_a_block_has_its_lines_and_its_code():
    lines = ["a", "```lua", "b", "```", "c", "~~~", "never closed"]
    assert code_blocks(lines) == [CodeBlock(1, 4, code=["b"]), CodeBlock(5, 7, code=["never closed"])]


@pytest.mark.parametrize(
    "body",
    [
        "````\n```\n/six6 pause\n```\n````",
        "- ```\n  /six6 pause\n  ```",
        "1. Type this:\n\n   ```\n   /six6 pause\n   ```",
        "```\n```not the end\n/six6 pause\n```",
        "- a list\n> a quote, which ends it\n  ```\n/six6 pause\n  ```",
        "> a quote\n2. ```\n   /six6 pause\n   ```",
        "<details>\n```\n/six6 pause\n```\n</details>",
        "<code>\n/six6 pause\n</code>",
        "`a` <code>`b`\n/six6 pause\n</code>",
    ],
)
def test_a_command_in_code_is_no_command(body):
    assert parse_command(body) is None


@pytest.mark.parametrize(
    "body",
    [
        "Use `<code>` there.\n/six6 approve",
        "Use `` `<!--` `` there.\n/six6 approve",
        "```one line```\n/six6 approve",
        "- ```\n  code\n  ```\n/six6 approve",
        "> Shall I?\n/six6 approve",
        "> ```\n> never closed\n/six6 approve",
        "```\r\ncode\r\n```\r\n/six6 approve",
    ],
)
def test_a_command_after_code_or_a_quote_is_one(body):
    assert parse_command(body) == ParsedCommand("approve")


def test_a_reply_straight_under_a_quote_is_the_authors_own():
    assert own_words("> Is it fixed?\nNot for me.\n```\nlog\n```") == "Not for me."


@pytest.mark.parametrize("mark", ["- ", "> ", "> - ", "- > "])
@pytest.mark.parametrize("depth", [1, 9, 10, 11, 20, 500])
def test_no_depth_of_nesting_turns_fenced_text_into_a_command(mark, depth):
    assert parse_command(f"{mark * depth}deep\n\n```\n/six6 pause\n```") is None


@pytest.mark.parametrize("depth", [1, 9, 10, 11, 500])
def test_code_in_a_list_is_left_out_at_any_depth(depth):
    indent = "  " * depth
    assert "hidden" not in own_words(f"{'- ' * depth}```\n{indent}hidden\n{indent}```")


@pytest.mark.slow
@pytest.mark.parametrize("filler", ["```\n", ">", "> # a\nb\n", "> ```\nb\n", "- ", "- - - - - a\n", "`a``b"])
def test_a_hostile_body_takes_seconds_at_most(filler):
    body = "```\n```\n" + filler * (65_000 // len(filler))
    start = time.process_time()
    own_words(body)
    assert time.process_time() - start < 5


def test_an_excerpt_cuts_a_long_block_in_a_list():
    body = "1. Run:\n    ```sh\n" + "    noise\n" * 500 + "    ```\n2. See it fail."
    text = excerpt(body, 1000)
    assert text.startswith("1. Run: noise noise")
    assert text.endswith("… 2. See it fail.")


def test_paragraphs_keep_a_fence_that_holds_another():
    assert paragraphs("````md\n```\n*a*\n```\n````\n*b*") == "```\n'''\n*a*\n'''\n```\n\\*b\\*"


@given(st.lists(st.sampled_from(["```", "````", "~~~", "- ", "> ", "  ", "\n", "\r", "/six6 pause"])).map("".join))
def test_paragraphs_hold_no_command(text):
    assert parse_command(paragraphs(text)) is None


def test_a_logs_open_fence_ends_at_the_next_timed_entry():
    log = "- **[10:00]** Built it\n````\n```\nNote: code\n- **[11:00]** Lunch\n\nNote: tea"
    assert [entry.marked_note for entry in entries("log.md", log)] == ["", "", "tea"]


def test_the_parser_is_not_imported_for_text_without_a_fence():
    script = (
        "import sys; from six6_bot.text.excerpt import own_words; own_words('a `b` ```c```');"
        "sys.exit('markdown_it' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
