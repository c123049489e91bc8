"""A push that is refused for a secret is mended in the same run. The secrets here are words that no pattern knows."""

import json

import pytest

from six6_bot.protocol.errors import LostRace
from six6_bot.store.branch.backends import StateBranch
from six6_bot.store.branch.push_protection import (
    MOST_REFUSALS,
    WITHHELD_BODY,
    Place,
    Withholder,
    is_about_secrets,
    named_places,
)
from six6_bot.text import redact
from tests.fakes.deployment import CLEAN
from tests.fakes.push_protection import PushProtection, refusal

SECRET = "swordfish"
KEY = "walrus_kettle_orchard_lantern"
SIGNALS = "data/signals/2026-03/2026-03-02-001.jsonl"
THREADS = "data/threads/o/r/000000.jsonl"


@pytest.fixture(autouse=True)
def forget_secrets(monkeypatch):
    """Returns a function that forgets the secrets learned so far, as a new process would."""
    monkeypatch.setattr(redact, "_registered_secrets", set())
    return redact._registered_secrets.clear


@pytest.fixture
def pushed(tmp_path):
    """A function that refuses files, five secrets at a time, until they hold none. It returns their lines."""

    def read(name):
        return (tmp_path / name).read_bytes().decode().split("\n")

    def push_until_clean(files, *secrets, published=""):
        for name, lines in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes("\n".join(lines).encode())
        withholder = Withholder(tmp_path, files, lambda _name: published)
        for _ in range(MOST_REFUSALS):
            lines = {Place(name, number): line for name in files for number, line in enumerate(read(name), 1)}
            places = [place for place, line in lines.items() if any(secret in line for secret in secrets)]
            if not places:
                return {name: read(name) for name in files}
            assert withholder.withhold(set(places[:5]))
        pytest.fail("The secret is still there")

    return push_until_clean


def signal(**fields):
    return json.dumps({"id": "o/r#1", "kind": "feed", "at": "2026-03-02T09:00:00Z", "title": "It fails"} | fields)


def thread(*posts):
    return json.dumps({"title": "It fails", "events": [{"kind": "comment", "excerpt": post} for post in posts]})


def test_a_refusal_gives_the_places_of_each_secret():
    first = [{"commit": "a" * 40, "path": "a b.md", "line": 3}, {"commit": "b" * 40, "path": "c.json", "line": 10}]
    second = [{"commit": "a" * 40, "path": "d:e.md", "line": 1}]
    output = "".join(f"remote: {line}        \n" for line in refusal("ref", [first, second]).splitlines())
    assert named_places(output) == {("a b.md", 3), ("c.json", 10), ("d:e.md", 1)}


def test_a_branch_rule_is_not_taken_for_a_secret():
    assert not is_about_secrets("remote: error: GH013: Repository rule violations found\nremote: - Cannot create ref")


def test_of_a_thread_only_the_new_post_goes(pushed):
    old = "Internationalisation is broken"
    files = pushed({THREADS: [thread(old, f"Use {SECRET}", "Me too")]}, SECRET, published=thread(old))
    assert files[THREADS] == [thread(old, "[redacted]", "Me too")]


def test_a_secret_that_the_branch_already_holds_goes_too(pushed):
    old = thread(f"Use {SECRET}")
    assert pushed({THREADS: [old]}, SECRET, published=old)[THREADS] == [thread("[redacted]")]


@pytest.mark.parametrize("field", ["title", "url", "state", "actor"])
def test_a_record_keeps_its_identity(pushed, field):
    files = pushed({SIGNALS: [signal(excerpt="Some longer text", **{field: SECRET})]}, SECRET)
    record = json.loads(files[SIGNALS][0])
    assert [record["id"], record["kind"], record["at"]] == ["o/r#1", "feed", "2026-03-02T09:00:00Z"]


@pytest.mark.parametrize("document", [{"summary": f'A "{SECRET}"'}, {"seen": {SECRET: "1", "b": "2"}}, {"a": [SECRET]}])
def test_a_document_is_still_json(pushed, document):
    files = pushed({"data/x.json": json.dumps(document, indent=1).split("\n")}, SECRET)
    assert json.loads("\n".join(files["data/x.json"])).keys() == document.keys()


def test_a_line_of_the_log_is_still_the_bots_own(pushed):
    files = pushed({"memory/2026-03-02.md": [f"- **[09:00:00]** tick: Saw {SECRET}\r"]}, SECRET)
    assert files["memory/2026-03-02.md"] == ["- **[09:00:00]** tick: [redacted]\r"]


def test_a_post_that_loses_its_text_says_why(pushed):
    write = json.dumps({"id": "1", "action": {"verb": "comment", "body": f"It is {SECRET}"}})
    [line] = pushed({"data/outbox.jsonl": [write]}, SECRET)["data/outbox.jsonl"]
    assert json.loads(line)["action"]["body"] == WITHHELD_BODY


def test_copies_that_github_would_miss_go_too(pushed):
    copies = ["- Use " + KEY.replace("_", "\\_"), f"- Use {KEY[:20]}…", "- Use soap"]
    files = pushed({SIGNALS: [signal(excerpt=f"Use {KEY}")], "NOW.md": copies}, KEY)
    assert files["NOW.md"] == ["- [redacted]", "- [redacted]", "- Use soap"]


def test_more_secrets_than_the_refusals_can_name_are_all_withheld_and_an_answer_stays(pushed):
    secrets = [f"{SECRET}-{number}-x" for number in range(200)]
    answer = signal(kind="command", excerpt="yes please")
    lines = [signal(id=secret[-5:], excerpt=f"Use {secret}") for secret in secrets]
    assert pushed({SIGNALS: [*lines, answer]}, *secrets)[SIGNALS][-1] == answer


@pytest.mark.real_git
def test_the_answer_is_applied_and_the_post_goes_out(bot, forget_secrets):
    question = bot.asked()
    PushProtection(bot, KEY, "marlinspike")
    report = bot.repo.open(f"Crash and data loss with {KEY}", "It crashes on start.")
    bot.repo.label(report, "needs-decision")
    bot.repo.open("Mail is slow", "I log in with marlinspike, and wait.")
    bot.repo.comment(question, "no")

    result = bot.run()

    assert bot.lines("data/decisions.jsonl")[0]["status"] == "rejected"
    [post] = bot.repo.bot_comments(report)
    assert "withheld" not in str(post)
    for text in (bot.everything(), result.out, result.err, str(post)):
        assert "orchard" not in text
        assert "marlinspike" not in text
    assert "recovery: GitHub's push protection found a secret" in bot.six6("log").out
    assert all("[skip ci]" in message for message in bot.log("%B%x00").split("\0")[:-1])
    assert bot.six6("validate").code == 0
    forget_secrets()
    assert bot.run().err == ""


@pytest.mark.real_git
@pytest.mark.parametrize("part", ["title", "body"])
def test_a_text_stays_withheld_when_its_thread_is_read_again_until_it_is_edited(new_bot, forget_secrets, part):
    protection = PushProtection(new_bot, SECRET)
    texts = {"title": "Mail is slow", "body": "I wait an hour."}
    number = new_bot.repo.open(*(texts | {part: f"I log in with {SECRET}"}).values())
    new_bot.run()
    refusals = protection.refusals
    forget_secrets()

    new_bot.repo.comment(number, "So do I.", "other")
    new_bot.run()

    assert protection.refusals == refusals
    assert "So do I." in new_bot.everything()
    assert [text in new_bot.everything() for text in texts.values()] == [part != "title", part != "body"]
    new_bot.repo.edit(new_bot.repo.issues[number], **{part: "I log in with a key"})
    new_bot.run()
    assert "I log in with a key" in new_bot.everything()
    assert SECRET not in new_bot.everything()


@pytest.mark.real_git
def test_a_secret_from_a_terminal_is_withheld(bot):
    PushProtection(bot, KEY)
    result = bot.six6("remember", f"The relay takes {KEY}")
    assert result.code == 0
    assert "orchard" not in bot.everything() + result.out
    assert bot.six6("validate").code == 0


@pytest.mark.real_git
def test_a_writer_whose_words_were_withheld_is_told_so(bot):
    number = bot.repo.open("Mail is slow")
    PushProtection(bot, KEY)
    bot.repo.comment(number, f"/six6 remember The relay takes {KEY}")
    bot.run()
    [reply] = bot.repo.bot_comments(number)
    assert "GitHub found a secret in your words" in str(reply)
    assert bot.facts() == []
    assert "orchard" not in bot.everything()


@pytest.mark.real_git
def test_no_model_is_shown_the_secret(bot, model):
    PushProtection(bot, KEY)
    bot.repo.open("It crashes and loses data", f"I log in with {KEY}.")
    bot.run("tick", **model.variables)
    assert "It crashes and loses data" in str(model.requests)
    assert "orchard" not in str(model.requests) + bot.everything()


@pytest.mark.real_git
def test_what_followed_the_reading_is_dropped_and_files_that_were_not_fetched_stay(new_bot, tmp_path):
    def commit(name, files):
        (tmp_path / name).mkdir()
        branch = StateBranch(tmp_path / name, new_bot.origin.as_uri(), CLEAN, token="", server="")
        branch.refresh(whole=False)
        (tmp_path / name / "memory").mkdir(exist_ok=True)
        for path, (job, text) in files.items():
            (tmp_path / name / path).write_text(text)
            branch.record(f"{job}: {text}", new_bot.clock.now)
        branch.publish()

    commit("first", {f"memory/2020-01-{day:02}.md": ("memory", "An old day") for day in range(1, 17)})
    PushProtection(new_bot, SECRET)
    with pytest.raises(LostRace):
        commit("second", {"read.md": ("senses", f"Use {SECRET}"), "thought.md": ("tick", f"Use {SECRET[:6]}")})
    assert new_bot.read("read.md") == "[redacted]"
    assert SECRET[:6] not in new_bot.everything()
    assert new_bot.read("memory/2020-01-01.md") == "An old day"


@pytest.mark.real_git
def test_a_refusal_that_never_ends_blames_no_branch_rule(new_bot):
    new_bot.hook("echo 'GH013: Repository rule violations found. Push cannot contain secrets'; exit 1")
    result = new_bot.run(code=1)
    assert "push protection refuses six6-state for a secret" in result.err
    assert "rule" not in result.err
