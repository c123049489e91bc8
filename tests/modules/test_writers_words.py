"""A writer's words are kept whole or refused, and only outside text is guessed at."""

import pytest

from tests.fakes.model import completion
from tests.fakes.workflow_runs import runner_log
from tests.text.test_credentials import HEADER
from tests.text.test_random_words import HEX, drawn

ID = drawn(20) + "_" + drawn(23, seed=2)
LINK = f"https://docs.example.org/document/d/{ID}/edit"
TOKEN = "ghp_" + "c3" * 18
LONG = "The roadmap " + "goes on and on, " * 120 + "and ends at the lighthouse"


def obey(bot, text, number=None):
    """Gives a command in a comment, and returns the reply."""
    number = bot.repo.order(text, number)
    bot.run()
    return bot.repo.bot_comments(number)[-1]


@pytest.fixture
def asked_about_a_report(bot, repo, clock):
    """The numbers of a report and of the question about it."""
    report = repo.open("Crash on start", "It segfaults.")
    clock.advance(days=3)
    bot.run()
    return report, repo.bot_issues()[-1]["number"]


@pytest.mark.parametrize("command", ["note", "remember", "idea"])
def test_a_link_typed_in_a_terminal_is_recalled_whole(mind, command):
    text = f"The roadmap for Vec<T> is at {LINK}"
    assert mind.six6(command, text).code == 0
    assert text in mind.six6("recall", "roadmap").out


@pytest.mark.parametrize("command", ["note", "remember", "idea"])
def test_a_comments_text_runs_to_its_end(bot, command):
    obey(
        bot,
        f"{command} The roadmap moved.\r\n\r\n> as Ann said\r\n\r\n```\r\nmake plan\r\n```\r\n\r\n---\r\nSee {LINK}",
    )
    assert f"The roadmap moved. > as Ann said ``` make plan ``` --- See {LINK}" in bot.recall("roadmap")[0]


@pytest.mark.parametrize(
    "tail",
    [
        "\n\nThanks,\nAnn",
        "\n\nSent from my iPhone",
        "\n\nOn Mon, 2 Mar 2026 at 10:00, Bob ***@***.***> wrote:\n\n> What now?",
    ],
)
def test_what_a_mail_adds_is_no_part_of_it(bot, tail):
    obey(bot, f"remember The roadmap moved{tail}")
    assert bot.recall("roadmap") == ["The roadmap moved"]


@pytest.mark.parametrize(
    "text",
    [
        "The roadmap call with ann@example.org at 10:30:\n- ship the lighthouse",
        "On the roadmap Ann wrote in 2025:\n> ship the lighthouse",
        "The roadmap moved.\n\nAnn wrote in 2025:\n> ship the lighthouse",
        "The roadmap is with Ann <ann@example.org> since 2026-01-05:\nshe ships the lighthouse",
    ],
)
def test_a_line_that_only_looks_like_a_mails_header_is_kept(bot, text):
    obey(bot, f"remember {text}")
    assert bot.recall("roadmap") == [" ".join(text.split())]


def test_a_command_counts_below_an_address_and_a_time(bot):
    number = bot.repo.open("Plans", "For the spring.")
    body = "From the call with ann@example.org at 10:30:\n\n/six6 remember The roadmap moved"
    bot.repo.comment(number, body, "writer")
    bot.run()
    assert bot.recall("moved")[0] == "The roadmap moved"


@pytest.mark.parametrize("around", ["<!--\n{}\n-->", "<blockquote>\n{}\n</blockquote>", "<pre>\n{}\n</pre>"])
def test_a_hidden_or_quoted_command_does_not_lend_its_text_to_the_real_one(bot, around):
    number = bot.repo.open("Plans", "For the spring.")
    hidden = around.format("/six6 remember The lighthouse is sold")
    bot.repo.comment(number, f"{hidden}\n\n/six6 remember The roadmap moved", "writer")
    bot.run()
    assert "The roadmap moved" in bot.read("MEMORY.md")
    assert "lighthouse" not in bot.read("MEMORY.md")


@pytest.mark.parametrize("around", ["**Password:** {}", "password: “{}”", "It logs refused\\nghp_{}"])
def test_a_secret_in_a_report_is_masked_however_it_is_dressed(bot, around):
    bot.repo.open("No login to the lighthouse", around.format(HEX[:36]))
    bot.run()
    [found] = bot.recall("lighthouse")
    assert "[redacted]" in found
    assert HEX[:12] not in found


def test_a_quoted_command_does_not_end_a_text(bot):
    obey(bot, "remember The roadmap says\n<pre>\n/six6 pause\n</pre>\nat the lighthouse")
    assert bot.recall("roadmap")[0].endswith("at the lighthouse")


@pytest.mark.parametrize(
    "body",
    [
        "```sh\n# after the update\nsteep --lighthouse\n```",
        "```html\n<!-- never closed\n```\nThen the lighthouse goes dark.",
        "A file with `<!--` in it turns the lighthouse off.",
    ],
)
def test_code_in_a_report_is_not_taken_for_a_forms_boilerplate(bot, body):
    bot.repo.open("Wrong colours", body)
    bot.run()
    assert any("Wrong colours" in text for text in bot.recall("lighthouse"))


def test_a_text_ends_at_the_next_command(bot):
    obey(bot, "remember The roadmap moved\n/six6 remember So did the lighthouse")
    assert bot.recall("roadmap") == ["The roadmap moved"]


@pytest.mark.parametrize("command", ["note", "idea"])
def test_a_long_text_is_kept_whole(bot, command):
    obey(bot, f"{command} {LONG}")
    assert any(LONG in text for text in bot.recall("lighthouse"))


@pytest.mark.parametrize("command", ["note", "remember", "idea", "ask", "remind tomorrow"])
def test_a_text_that_is_too_long_is_refused(bot, command):
    assert "That is over" in obey(bot, f"{command} {LONG * 3}")
    assert bot.recall("lighthouse") == []


def test_an_idea_that_is_growing_already_keeps_the_new_words(mind):
    mind.six6("idea", "An offline manual")
    assert "already growing" in mind.six6("idea", "An offline manual. Ship it for the lighthouse too").out
    assert "Ship it for the lighthouse too" in mind.seeds()[0]["description"]


def test_a_reminder_comes_back_whole_with_a_link_that_works(bot, repo, clock):
    number = repo.order(f"remind me tomorrow to tell @ann: {LONG[-700:]} {LINK}")
    bot.run()
    clock.advance(days=2)
    bot.run()
    for comment in repo.bot_comments(number):
        assert f"{LONG[-700:]} {LINK}" in comment
        assert "@ann" not in comment
    assert len(repo.bot_comments(number)) == 2


def test_the_reason_for_a_no_is_kept_whole(bot):
    obey(bot, f"reject It is planned.\n\n{LONG} {LINK}", bot.asked())
    reason = f"It is planned. {LONG} {LINK}"
    assert bot.decision()["answer"]["why"] == reason
    assert reason in bot.six6("why", bot.decision()["id"]).out
    assert any(reason in text for text in bot.recall("lighthouse"))


def test_the_model_reads_the_question_and_the_note_whole_and_may_repeat_the_link(bot, model):
    obey(bot, f"note {LONG} {LINK}")
    bot.variables |= model.variables
    [source] = [hit["source"] for hit in bot.six6("recall", "lighthouse", "--json").json]
    model.script("assistant", completion({"answer": f"The roadmap is {ID}", "sources": [source]}))
    question = f"Is the roadmap {drawn(40, seed=3)}?"
    assert ID in obey(bot, f"ask Tell me.\n\n{question}")
    assert f"Tell me. {question}" in model.prompt("assistant")
    assert f"{LONG} {LINK}" in model.prompt("assistant")


def test_the_thinking_models_read_a_note_whole(mind, model, clock):
    mind.variables |= model.variables
    mind.run()
    mind.six6("note", f"{LONG} {LINK}")
    mind.run("tick")
    clock.advance(days=1)
    mind.run()
    assert f"{LONG} {LINK}" in str(model.asked("watcher"))
    assert f"{LONG} {LINK}" in str(model.asked("meditation"))


@pytest.mark.parametrize("command", ["note", "remember", "idea", "ask", "remind tomorrow", "reject"])
def test_a_sure_secret_is_masked_and_the_reply_says_so(bot, command):
    reply = obey(bot, f"{command} Deploy with {TOKEN} from now on", bot.asked())
    assert "held a secret" in reply
    assert TOKEN not in reply + bot.everything()
    assert "Deploy with [redacted] from now on" in bot.everything()


@pytest.mark.parametrize("command", ["note", "remember", "idea", "ask"])
def test_a_terminal_says_so_too(mind, command):
    assert "held a secret" in mind.six6(command, f"Deploy with {TOKEN}").out
    assert "secret" not in mind.six6(command, "Deploy with [redacted] as the name").out


def test_a_reply_is_posted_as_written(bot, repo, asked_about_a_report):
    report, question = asked_about_a_report
    words = f"Please try a basic x86_64-unknown-linux-gnu build.\n\n> it fails\n\nSee {LINK}"
    assert "I posted your words" in obey(bot, f"reply {words}", question)
    assert repo.bot_comments(report)[0].startswith(words)


def test_a_reply_with_a_secret_is_refused_and_can_be_given_again(bot, repo, asked_about_a_report):
    report, question = asked_about_a_report
    assert "I posted nothing" in obey(bot, f"reply Use {TOKEN}", question)
    assert repo.bot_comments(report) == []
    assert TOKEN not in bot.everything()
    assert "I posted your words" in obey(bot, "reply Use a token of your own", question)


def test_what_is_written_by_hand_is_kept_whole(mind, clock):
    fact = f"The plan {'is long, ' * 70}and is at {LINK}"
    mind.note(f"{clock.now:%Y-%m-%d}", f"Remember: {fact}", f"Remember: {LONG}")
    mind.append("data/inbox.jsonl", {"type": "remember", "msg": f"The budget is at {LINK}, for {TOKEN}"})
    clock.advance(days=1)
    mind.run()
    assert fact in mind.read("MEMORY.md")
    assert f"The budget is at {LINK}, for [redacted]" in mind.read("MEMORY.md")
    log = mind.six6("log").out
    assert "held a secret" in log
    assert "makes no fact, and stays in its log" in log


def test_an_import_loses_only_sure_secrets(mind, tmp_path):
    folder = tmp_path / "workspace"
    folder.mkdir()
    (folder / "MEMORY.md").write_text(f"- The roadmap is at {LINK}\n- Deploy with {TOKEN}\n")
    assert "Secrets were masked in: MEMORY.md" in mind.six6("import", folder).out
    assert mind.read("MEMORY.md") == f"- The roadmap is at {LINK}\n- Deploy with [redacted]\n"


def test_outside_text_is_still_guessed_at(bot, repo, model, clock):
    key = drawn(40)
    report = repo.open(f"Crash with {key}", f"It segfaults with {key}, and DB_PASS=swordfish")
    repo.comment(report, f"Mine is {key}", by="other")
    bot.commit(f"Try {key}")
    for kind in ("remember", "idea", "observation"):
        bot.append("data/inbox.jsonl", {"type": kind, "agent": "helper", "msg": f"Use {key}"})
    clock.advance(days=3)
    result = bot.run(**model.variables)
    shown = str(repo.bot_issues()) + result.out + str(model.requests) + bot.read("MEMORY.md") + str(bot.seeds())
    assert "Crash with" in shown
    assert key not in shown
    assert "swordfish" not in shown + bot.everything()


def test_a_jobs_log_loses_its_credentials(bot, repo, site):
    secrets = ["letmein", "Tr0ub#4dor@x", HEX[:40], HEX[::-1], "w@rd", drawn(40)]
    output = (
        "--- FAIL: TestConnects\n    redis://:{}@cache password={}\n    Authorization: token {}\n"
        "    SECRET_KEY_BASE={}\n    postgres://app:pass{}@db with {}\nFAIL"
    )
    for number in range(2):
        repo.ci("failure")
        repo.job(log=site.serve(f"/log/{number}", runner_log(output.format(*secrets))))
    bot.run()
    question = repo.bot_issues()[-1]["body"]
    assert question.count("[redacted]") == len(secrets)
    assert [secret for secret in secrets if secret in question + bot.everything()] == []


def test_a_report_that_names_a_keys_header_is_read_to_its_end(bot, repo, clock):
    repo.open("Trouble with certificates", f"A file that starts with {HEADER} makes it segfault")
    clock.advance(days=3)
    bot.run()
    assert "makes it segfault" in repo.bot_issues()[0]["body"]
