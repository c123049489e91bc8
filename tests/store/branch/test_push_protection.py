"""A push that is refused for a secret is mended in the same run. The secrets here are words that no pattern knows."""

import json

import pytest

from six6_bot.store.branch.blanking import WITHHELD_BODY, StateLine
from six6_bot.store.branch.push_protection import (
    MOST_REFUSALS,
    Location,
    SecretRemover,
    is_about_secrets,
    parse_locations,
)
from six6_bot.store.branch.unpushed import UnpushedCommit
from six6_bot.text import redact
from tests.fakes.push_protection import PushProtection, refusal

SECRET = "swordfish"
SIGNALS = "data/signals/2026-03/2026-03-02-001.jsonl"
SHA = "a" * 40


@pytest.fixture(autouse=True)
def forget_secrets(monkeypatch):
    """Returns a function that forgets the secrets learned so far, as a new process would."""
    monkeypatch.setattr(redact, "_registered_secrets", set())
    return redact._registered_secrets.clear


def push_until_clean(files, secrets, *, message="senses: Read 1 issue\n", shown=5):
    """Refuses one commit until it holds no secret, and returns it with the remover."""
    commit = UnpushedCommit(sha=SHA, signature="", message=message, files=files, deleted=[])
    remover = SecretRemover(lambda _name: [])
    while remover.refusals <= MOST_REFUSALS:
        located = [locations_of(secret, commit)[:shown] for secret in secrets]
        located = [locations for locations in located if locations]
        if not located:
            return commit, remover
        assert remover.remove(refusal("refs/heads/six6-state", located), [commit])
    pytest.fail("The secret is still there")


def locations_of(secret, commit):
    return [
        {"commit": SHA, "path": name, "line": number}
        for name, lines in commit.files.items()
        for number, line in enumerate(lines, 1)
        if secret in line
    ]


def signal(**fields):
    return json.dumps({"id": "o/r#1", "kind": "issue", "at": "2026-03-02T09:00:00Z", "title": "It fails"} | fields)


def test_a_refusal_gives_the_locations_of_each_secret():
    first = [{"commit": SHA, "path": "a b.md", "line": 3}, {"commit": "b" * 40, "path": "c.json", "line": 10}]
    second = [{"commit": SHA, "path": "d:e.md", "line": 1}]
    output = "".join(f"remote: {line}        \n" for line in refusal("ref", [first, second]).splitlines())
    assert parse_locations(output) == [
        [Location(SHA, "a b.md", 3), Location("b" * 40, "c.json", 10)],
        [Location(SHA, "d:e.md", 1)],
    ]


def test_a_branch_rule_is_not_taken_for_a_secret():
    assert not is_about_secrets("remote: error: GH013: Repository rule violations found\nremote: - Cannot create ref")


def test_a_word_that_looks_like_a_key_goes_first_and_alone():
    key = "zq.k3v9x2m7p1w8r5t4"
    commit, remover = push_until_clean({SIGNALS: [signal(excerpt=f"Mail breaks with {key}.")]}, [key])
    assert commit.files[SIGNALS] == [signal(excerpt="Mail breaks with [redacted].")]
    assert remover.refusals == 1


def test_a_secret_in_a_body_leaves_the_title_and_the_other_records():
    other = signal(id="o/r#2", excerpt="Another report")
    commit, _ = push_until_clean({SIGNALS: [signal(excerpt=f"My login is {SECRET}"), other]}, [SECRET])
    assert commit.files[SIGNALS] == [signal(excerpt="[redacted]"), other]


@pytest.mark.parametrize("field", ["title", "url", "state", "actor"])
def test_a_record_keeps_its_identity(field):
    commit, _ = push_until_clean({SIGNALS: [signal(excerpt="Some longer text", **{field: SECRET})]}, [SECRET])
    record = json.loads(commit.files[SIGNALS][0])
    assert [record["id"], record["kind"], record["at"]] == ["o/r#1", "issue", "2026-03-02T09:00:00Z"]


def test_a_record_whose_id_is_the_secret_is_left_out_and_that_is_reported():
    commit, remover = push_until_clean({SIGNALS: [signal(id=SECRET)]}, [SECRET])
    assert commit.files[SIGNALS] == [""]
    assert remover.files_that_lost_a_line == {SIGNALS}


@pytest.mark.parametrize("document", [{"summary": f'A "{SECRET}"'}, {"seen": {SECRET: "1", "b": "2"}}, {"a": [SECRET]}])
def test_a_document_is_still_json(document):
    commit, _ = push_until_clean({"data/x.json": json.dumps(document, indent=1).split("\n")}, [SECRET])
    assert json.loads("\n".join(commit.files["data/x.json"])).keys() == document.keys()


def test_a_line_of_the_log_is_still_the_bots_own():
    line = StateLine("memory/2026-03-02.md", f"- **[09:00:00]** tick: Saw {SECRET}\r")
    assert line.without_prose().line == "- **[09:00:00]** tick: [redacted]\r"


def test_the_link_that_two_named_lines_share_stays():
    link = "[#2](https://github.com/o/r/issues/2)"
    commit, _ = push_until_clean({"NOW.md": [f"- {link} {SECRET}"], "README.md": [f"{SECRET} in {link}"]}, [SECRET])
    assert commit.files["NOW.md"] == [f"- {link} [redacted]"]


def test_a_post_that_loses_all_of_its_text_says_why():
    write = json.dumps({"id": "1", "action": {"verb": "comment", "body": f"It is {SECRET}"}})
    commit, _ = push_until_clean({"data/outbox.jsonl": [write]}, [SECRET])
    assert json.loads(commit.files["data/outbox.jsonl"][0])["action"]["body"] == WITHHELD_BODY


@pytest.mark.parametrize("shown", [1, 5])
def test_copies_in_other_files_and_in_the_message_go_too(shown):
    title = f"Login with {SECRET} fails"
    files = {SIGNALS: [signal(title=title)], "NOW.md": [f"- {number}: {title}" for number in range(40)]}
    commit, remover = push_until_clean(files, [SECRET], message=f"senses: Read: Login with {SECRET[:7]}…", shown=shown)
    assert SECRET[:7] not in commit.message
    assert remover.refusals == 1


def test_more_secrets_than_the_refusals_can_name_are_all_removed_and_an_answer_stays():
    secrets = [f"{SECRET}-{number}-x" for number in range(200)]
    answer = signal(trust="writer", excerpt="yes please")
    lines = [signal(id=secret[-5:], excerpt=f"Use {secret}") for secret in secrets]
    commit, _ = push_until_clean({SIGNALS: [*lines, answer]}, secrets)
    assert json.loads(commit.files[SIGNALS][-1])["excerpt"] == "yes please"


def test_a_message_that_alone_holds_the_secret_is_masked():
    commit = UnpushedCommit(sha=SHA, signature="", message=f"tick: Saw {SECRET}\n", files={}, deleted=[])
    output = refusal("ref", [[{"commit": SHA, "path": "commit message", "line": 1}]])
    assert SecretRemover(lambda _name: []).remove(output, [commit])
    assert commit.message == "tick: [redacted]\n"


@pytest.mark.real_git
def test_the_answer_is_applied_and_the_post_goes_out(bot, forget_secrets):
    question = bot.asked()
    PushProtection(bot, SECRET, "marlinspike")
    report = bot.repo.open(f"Crash and data loss with {SECRET}", "It crashes on start.")
    bot.repo.label(report, "needs-decision")
    bot.repo.open("Mail is slow", "I log in with marlinspike, and wait.")
    bot.repo.comment(question, "no")

    result = bot.run()

    assert bot.lines("data/decisions.jsonl")[0]["status"] == "rejected"
    [post] = bot.repo.bot_comments(report)
    for text in (bot.everything(), result.out, result.err, str(post)):
        assert SECRET not in text
        assert "marlinspike" not in text
    assert "recovery: GitHub's push protection found a secret" in bot.six6("log").out
    assert all("[skip ci]" in message for message in bot.log("%B%x00").split("\0")[:-1])
    assert bot.six6("validate").code == 0
    forget_secrets()
    assert bot.run().err == ""


@pytest.mark.real_git
def test_a_first_run_is_mended_too_and_the_next_does_not_read_the_secret_again(new_bot, forget_secrets):
    protection = PushProtection(new_bot, SECRET)
    new_bot.repo.open("Mail is slow", f"I log in with {SECRET}.")
    new_bot.run()
    assert "Mail is slow" in new_bot.everything()
    assert SECRET not in new_bot.everything()
    forget_secrets()
    new_bot.run()
    assert protection.refusals == 1


@pytest.mark.real_git
def test_a_refusal_that_never_ends_blames_no_branch_rule(new_bot):
    new_bot.hook("echo 'GH013: Repository rule violations found. Push cannot contain secrets'; exit 1")
    result = new_bot.run(code=1)
    assert "push protection refuses six6-state for a secret" in result.err
    assert "rule" not in result.err
