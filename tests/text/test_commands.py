"""A comment is read as a command only when its writer meant one."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from six6_bot.text.commands import ParsedCommand, parse_command


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("/six6 approve", ParsedCommand("approve")),
        ("  /Six6   APPROVE   2 \r\n", ParsedCommand("approve", "2")),
        ("Thanks.\n\n/six6 reject: too noisy", ParsedCommand("reject", "too noisy")),
        ("/six6\u00a0snooze 3d", ParsedCommand("snooze", "3d")),
        ("/six6", ParsedCommand("help")),
        ("Yes.", ParsedCommand("approve", bare=True)),
        ("No, thanks!", ParsedCommand("reject", bare=True)),
        ("Option 2", ParsedCommand("approve", "2", bare=True)),
        (
            "2\r\n\r\nOn Mon, 2 Mar 2026, bot <a@b>\r\nwrote:\r\n> Reply 1, 2 or 3",
            ParsedCommand("approve", "2", bare=True),
        ),
        ("no\n\nSent from my phone", ParsedCommand("reject", bare=True)),
        ("> Reply 1, 2 or 3\n\n3", ParsedCommand("approve", "3", bare=True)),
    ],
)
def test_commands_are_read_as_people_type_them(body, command):
    assert parse_command(body) == command


@pytest.mark.parametrize(
    "body",
    [
        "> /six6 approve",
        "```\n/six6 approve\n```",
        "~~~text\n/six6 approve",
        "    /six6 approve",
        "<!--\n/six6 approve\n-->",
        "`/six6 approve`",
        "You could write /six6 approve",
        "/six6bot approve",
        "no idea",
        "yes?",
        "2 more days",
        "",
    ],
)
def test_quoted_fenced_or_unclear_text_is_no_command(body):
    assert parse_command(body) is None


WORDS = st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=8)
PROSE = st.lists(WORDS, max_size=5).map(" ".join)


@given(
    st.sampled_from(["approve", "remember", "MUTE", "Ask"]),
    PROSE,
    PROSE,
    st.sampled_from(["\n", "\r\n"]),
    st.integers(0, 3),
)
def test_a_command_is_read_the_same_whatever_is_around_it(verb, argument, prose, newline, indent):
    padding = " " * indent
    lines = [f"x {prose}", "", f"{padding}/Six6  {verb} {argument} ", "", f"x {prose}"]
    command = parse_command(newline.join(lines))
    assert command.name == verb.lower()
    assert command.argument == argument


@given(st.text(st.characters(exclude_characters="<")), st.sampled_from(["> {}", ">> {}", "    {}", "x {}", "`{}`"]))
def test_a_command_that_is_quoted_or_inside_a_line_is_none(text, template):
    lines = re.split(r"\r\n|[\r\n]", f"/six6 approve {text}\n/six6 pause")
    assert parse_command("\n".join(template.format(line) for line in lines)) is None


@given(st.text(st.sampled_from([*"/six6 approve>`~<!-\r\n"]) | st.characters()))
def test_any_text_is_a_command_or_none(text):
    command = parse_command(text)
    if command is not None:
        assert command.name
        assert "\n" not in command.argument


def test_hidden_html_over_two_lines_does_not_end_an_argument():
    assert parse_command("/six6 snooze <!-- a\nb --> 3d").argument == "3d"
