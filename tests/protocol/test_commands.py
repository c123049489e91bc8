import pytest

from six6_bot.protocol.commands import Command, parse_command


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("/six6 approve", Command("approve")),
        ("  /Six6   APPROVE   2 \r\n", Command("approve", "2")),
        ("Thanks.\n\n/six6 reject: too noisy", Command("reject", "too noisy")),
        ("/six6\u00a0snooze 3d", Command("snooze", "3d")),
        ("/six6", Command("help")),
        ("Yes.", Command("approve", bare=True)),
        ("No, thanks!", Command("reject", bare=True)),
        ("Option 2", Command("approve", "2", bare=True)),
        ("2\r\n\r\nOn Mon, 2 Mar 2026, bot <a@b>\r\nwrote:\r\n> Reply 1, 2 or 3", Command("approve", "2", bare=True)),
        ("no\n\nSent from my phone", Command("reject", bare=True)),
        ("> Reply 1, 2 or 3\n\n3", Command("approve", "3", bare=True)),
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
