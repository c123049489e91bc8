"""An answer is read whatever a mail client or good manners put around it, and never against its author's wish."""

import pytest

from six6_bot.text.commands import ParsedCommand, is_unreadable_answer, parse_command

QUOTE = "\n\n> Reply 1, 2 or 3\n> /six6 snooze 3d"
QUESTION = "CI is red.\n\n1. Re-run\n2. Track it\n\n/six6 snooze 3d\n\n<!-- six6:0123456789abcdef -->"
HEADERS = [
    "Am Mo., 2. März 2026 um 10:00 Uhr schrieb github-actions[bot] <\nnotifications@github.com>:",
    "Am Mo., 2. März … schrieb …:",
    "On Mon, Mar 2, 2026, 10:00 six6 ***@***.***>\nwrote:",
    "Le lun. 2 mars 2026 à 10:00, six6 ***@***.***> a\nécrit\u00a0:",
    "El lun, 2 mar 2026 a las 10:00, six6 escribió:",
    "пн, 2 мар. 2026 в 10:00, six6 ***@***.***>:",
    "2026年3月2日(月) 10:00 six6 ***@***.***>:",
    "six6 ***@***.***> 于2026年3月2日周一 10:00写道\uff1a",
    "\u202bفي 2 مارس 2026 في 10:00 كتب six6 ***@***.***>:\u202c",
    "Vào Th 2, 2 thg 3, 2026 lúc 10:00 six6 ***@***.***> đã viết:",
    "---- On Mon, 02 Mar 2026 10:00:00 +0100 six6 ***@***.***> wrote ----",
]
ENDINGS = [
    *(header + QUOTE for header in HEADERS),
    *(f"{header}\n\n{QUESTION}" for header in HEADERS),
    *(f"{rule}\n\n{QUESTION}" for rule in ["---", "* * *", "====", "________", ""]),
    "Von: six6 ***@***.***>\nGesendet: Montag, 2. März\nAn: a/b\nBetreff: CI\n\n/six6 pause",
    "------ 原始邮件 ------\n发件人: six6 ***@***.***>\n发送时间: 2026年3月2日\n收件人: a/b\n\nCI is red.",
    "Get Outlook for Android",
    "Get Outlook for iOS<https://aka.ms/o0ukef>\n________________________________\nFrom: six6",
    "Von meinem iPhone gesendet",
    "Envoyé de mon iPad",
    "发自我的iPhone",
    "Sent with Proton Mail secure email.",
    "Thanks,\nAnn",
    "Thanks, Ann",
    "cheers\nann",
    "Thanks for the heads-up!",
    "Mit freundlichen Grüßen\nJörg van der Berg",
    "Üdvözlettel,\nKovács Anna",
    "Best regards,\n\nAnn Lee\nSenior software engineer | Acme Inc.\n+44 7700 900123\nhttps://example.org",
    "- Ann",
    "-- \nAnn, who is not here on Fridays",
    "Ann\n\nThis message is confidential. If you are not the intended recipient, please delete it at once.",
]


@pytest.mark.parametrize("ending", ENDINGS, ids=range(len(ENDINGS)))
def test_an_answer_is_read_above_any_ending(ending):
    assert parse_command(f"1\r\n\r\n{ending}") == ParsedCommand("approve", "1", bare=True)
    assert parse_command(f"No.\n\n{ending}") == ParsedCommand("reject", bare=True)
    assert parse_command(f"/six6 approve 2\n\n{ending}") == ParsedCommand("approve", "2")


@pytest.mark.parametrize("ending", ENDINGS, ids=range(len(ENDINGS)))
def test_no_ending_hides_a_condition_or_a_second_thought(ending):
    assert parse_command(f"yes\n\nbut only if the tests pass\n\n{ending}") is None
    assert parse_command(f"yes\n\n{ending}\n\nP.S. Wait until Monday") is None


@pytest.mark.parametrize(
    "body",
    [
        "Hi,\n\nyes\n\nThanks,\nAnn",
        "Hello six6 bot,\nYes please.",
        "Hi, yes",
        "Yes, go ahead. Thanks!",
        "yes\nThanks,\nAnn",
        "\ufeff**Yes** 👍",
        f"{HEADERS[0]}{QUOTE}\n\nyes",
        f"yes\n{HEADERS[2]}{QUOTE}",
        f"---\n{QUESTION}\n\nyes",
        "yesSent from my iPhoneOn Mar 2, 2026, at 10:00, six6 ***@***.***> wrote:\ufeff\nCI is red.",
    ],
)
def test_a_yes_is_read_after_a_greeting_or_below_the_quote(body):
    assert parse_command(body) == ParsedCommand("approve", bare=True)


@pytest.mark.parametrize(
    "body",
    [
        "no idea",
        "No problem, thanks",
        "no, go ahead",
        "2 more days",
        "yes, but only if it is small",
        "yes\n\nActually, no.",
        "yes\nNein",
        "yes\n不要",
        "1\n2",
        "1\n\nMake that 2",
        "1\n\nThanks,\nAnn\nI meant 2",
        "yes\n\nThanks, but wait",
        "yes\n\nJust Kidding",
        "yes\n\nskip the Android job",
        "yes\n\n---\n\nForget it",
        f"yes\n\n{HEADERS[0]}{QUOTE}\n\nForget that",
        "yes\n\nSent from my iPhone\n\nLet me think again",
        "-1",
        "+1",
        "1.2",
        "Thanks!",
    ],
)
def test_a_doubtful_reply_is_not_obeyed_and_earns_a_hint(body):
    assert parse_command(body) is None
    assert is_unreadable_answer(body)


@pytest.mark.parametrize("body", ["yes", "/six6 help", "```\n/six6 pause\n```", "The runner ran out of disk. " * 10])
def test_a_command_a_log_or_a_discussion_earns_no_hint(body):
    assert not is_unreadable_answer(body)


@pytest.mark.parametrize(
    ("line", "argument"),
    [
        ("approve thanks!", ""),
        ("approve, thank you very much 🙏", ""),
        ("approve - LGTM", ""),
        ("approve it. Thanks, team", ""),
        ("approve thanks Ann", ""),
        ("approve thanks for catching this", ""),
        ("approve please, option 2", "option 2"),
        ("approve 2. Thanks!", "2"),
        ("approve two or three", "two or three"),
        ("approve thanks Two", "Two"),
        ("approve no thanks", "no"),
        ("snooze 3 days, please", "3 days"),
        ("reject no thanks", "no thanks"),
    ],
)
def test_thanks_are_no_part_of_an_argument(line, argument):
    assert parse_command(f"/six6 {line}").argument == argument


@pytest.mark.parametrize(
    ("body", "taken_back"),
    [
        ("/six6 approve\n\nActually, no.", True),
        ("/six6 approve\nbut only if it is small", True),
        ("/six6 approve 1\n/six6 approve 2", True),
        ("/six6 reject\n/six6 approve", True),
        ("/six6 approve\n\nIt is not the first time that this job has failed.", True),
        ("/six6 approve\n\nGo ahead. Thanks,\nAnn", False),
        ("/six6 reject\n\nThe job is flaky.", False),
        ("/six6 reject\n\nNo.", False),
    ],
)
def test_a_later_line_can_take_a_command_back(body, taken_back):
    assert parse_command(body).taken_back is taken_back


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("````\n```\n/six6 pause\n```\n````", None),
        ("- Try:\n  ```\n  /six6 pause\n  ```", None),
        ("Use `<code>` here\n/six6 approve", "approve"),
        ("The log of 2026-03-02 10:00:\n\n/six6 approve", "approve"),
        ("Some thoughts\n\n---\n\n/six6 approve", "approve"),
    ],
)
def test_only_code_and_mail_hide_a_command(body, name):
    command = parse_command(body)
    assert (command and command.name) == name
