"""A live state of format 2 opens whole beside the GitHub that it was recorded with."""

import pytest

from tests.fakes.repo import STATUS

pytestmark = pytest.mark.slow


def question(bot, start):
    """Returns the decision whose question starts so."""
    [decision] = [each for each in bot.lines("data/decisions.jsonl") if each["question"].startswith(start)]
    return decision


def test_nothing_is_lost_asked_again_or_obeyed_again(upgraded, github):
    memory = upgraded.read("MEMORY.md")
    statuses = [decision["status"] for decision in upgraded.lines("data/decisions.jsonl")]
    seeds = [(seed["topic"], seed["maturity"], seed["status"]) for seed in upgraded.seeds()]
    upgraded.run()
    assert github.writes == []
    assert upgraded.read("MEMORY.md") == memory
    assert [decision["status"] for decision in upgraded.lines("data/decisions.jsonl")] == statuses
    assert [(seed["topic"], seed["maturity"], seed["status"]) for seed in upgraded.seeds()] == seeds
    assert upgraded.six6("validate").code == 0
    brief = upgraded.six6("status", "--all").out
    for words in ("Descale the kettle", "Polish the spout", "How do I brew cold tea?", 'Muted: "spam"'):
        assert words in brief


@pytest.mark.parametrize("runs_before", [0, 1])
@pytest.mark.parametrize(
    ("start", "write"),
    [
        ("Post a known-issue notice", "issues"),
        ("Act on this? Rename the project", "issues"),
        ("Act on this? Security alert", "issues"),
        ("Act on this? Three people lose", "issues"),
        ("Go ahead with #48", "issues/48/labels/needs-decision"),
        ("CI keeps failing", "rerun-failed-jobs"),
        ("Triage 6 issues", "issues/41/labels"),
        ("Who takes #36", "issues/36/assignees"),
        ("Send #47", "issues/47/comments"),
    ],
)
def test_each_kind_of_question_does_what_it_offered(upgraded, github, runs_before, start, write):
    for _ in range(runs_before):
        upgraded.run()
    upgraded.repo.order("approve 1", question(upgraded, start)["issue_number"])
    upgraded.run()
    assert question(upgraded, start)["status"] == "approved"
    assert any(request.endswith(write) for request in github.writes)


def test_a_no_holds(upgraded, github):
    upgraded.append("data/inbox.jsonl", {"type": "escalation", "msg": "Shall we move the manual?"})
    upgraded.run()
    assert github.writes == []


def test_reminders_come_back(upgraded):
    upgraded.clock.advance(days=9)
    upgraded.run()
    assert any("renew the key" in text for text in upgraded.repo.bot_comments(21)[-1:])
    upgraded.clock.advance(days=22)
    assert "The CSV importer" in upgraded.run().out


def test_old_history_can_still_be_searched(upgraded):
    upgraded.run()
    assert any("limescale" in text for text in upgraded.recall("limescale"))


def test_an_old_closed_issue_is_still_found_as_an_original(upgraded):
    upgraded.repo.open("Kettle screen flickers on the darjeeling menu", by="other")
    upgraded.run()
    assert "Looks like closed #17" in upgraded.six6("status", "--all").out


def test_the_signals_lose_the_text_of_posts(upgraded):
    assert any(name.startswith("data/signals/") for name in upgraded.files_with("copper lid"))
    upgraded.run()
    assert [name.split("/")[1] for name in upgraded.files_with("copper lid")] == ["threads"]


@pytest.mark.parametrize("runs_before", [0, 1])
def test_words_that_were_removed_before_or_after_the_upgrade_go(upgraded, runs_before):
    repo = upgraded.repo
    for _ in range(runs_before):
        upgraded.run()
    words = ["Segfault when the lid opens", "copper lid", "whistle never stops", "darjeeling"]
    assert all(map(upgraded.files_with, words))
    for number, thread in repo.issues.items():
        if thread["user"]["type"] == "User" and any(each in thread["title"] for each in words):
            repo.delete(number)
    for _ in range(1 + 4 * runs_before):  # Each run looks at a part of the threads that no listing names.
        upgraded.run()
    assert {each: upgraded.files_with(each) for each in words} == {each: [] for each in words}


def test_what_the_release_knew_to_be_removed_goes(upgraded):
    shard = max(name for name in upgraded.remote.head.files if name.startswith("data/signals/2"))
    head = upgraded.json("data/cursors.json")["head"]
    edit = {"v": 2, "id": "owner/project#36:edited:1", "seq": head + 1, "kind": "edited", "at": upgraded.clock.stamp()}
    edit |= {"repo": "owner/project", "subject": "owner/project#36", "number": 36, "title": "Segfault at night"}
    upgraded.append(shard, edit)
    upgraded.repo.retitle(36, "Segfault at night", by="cook")
    upgraded.run()
    assert upgraded.files_with("when the lid opens") == []


def test_a_known_release_still_counts_when_its_signal_has_grown_old(upgraded):
    shard = max(name for name in upgraded.remote.head.files if name.startswith("data/signals/2"))
    subject = "owner/project:release:7"
    release = {"v": 2, "id": subject, "seq": upgraded.json("data/cursors.json")["head"] + 1, "kind": "release"}
    upgraded.append(shard, release | {"at": upgraded.clock.stamp(), "repo": "owner/project", "subject": subject})
    upgraded.run()
    assert subject in [signal["id"] for signal in upgraded.lines("data/standing.jsonl")]


def test_an_old_command_labelling_or_close_that_is_listed_again_does_nothing(upgraded, github):
    repo = upgraded.repo
    decisions = [(each["id"], each["status"]) for each in upgraded.lines("data/decisions.jsonl")]
    feedback = upgraded.read("data/feedback.json")
    for post in [*repo.comments, *repo.issues.values()]:
        repo.edit(post)
    upgraded.run()
    upgraded.run()
    assert github.writes == []
    assert [(each["id"], each["status"]) for each in upgraded.lines("data/decisions.jsonl")] == decisions
    assert upgraded.read("data/feedback.json") == feedback


def test_a_reminder_that_was_announced_is_not_announced_again(upgraded):
    announced = '"text": "renew the key", "announced": true,'
    upgraded.edit_state("data/reminders.json", lambda text: text.replace('"text": "renew the key",', announced))
    upgraded.clock.advance(days=12)

    upgraded.run()

    assert "renew the key" in upgraded.six6("status", "--all").out
    assert "Due now" not in upgraded.log()


def test_a_damaged_file_is_restored_before_it_is_migrated(upgraded):
    announced = '"text": "renew the key", "announced": true,'
    upgraded.edit_state("data/reminders.json", lambda text: text.replace('"text": "renew the key",', announced))
    for name in ("data/reminders.json", "data/findings.json", "data/cursors.json"):
        upgraded.edit_state(name, lambda text: text[:40])
    upgraded.clock.advance(days=12)
    assert len(upgraded.six6("validate", "--json").json) == 3

    upgraded.run()

    assert "Due now" not in upgraded.log()
    assert "by_models" not in upgraded.json("data/findings.json")
    assert "owner/project:events" not in upgraded.json("data/cursors.json")["sources"]


@pytest.mark.parametrize("place", ["question", "status"])
def test_a_strangers_deleted_words_on_an_issue_of_the_bots_go(upgraded, place):
    number = STATUS if place == "status" else question(upgraded, "Act on this? Move the manual")["issue_number"]
    shard = max(name for name in upgraded.remote.head.files if name.startswith("data/signals/2"))
    subject = f"owner/project#{number}"
    comment = {"v": 2, "id": f"{subject}:comment:7", "seq": upgraded.json("data/cursors.json")["head"] + 1}
    comment |= {"kind": "comment", "at": upgraded.clock.stamp(), "repo": "owner/project", "subject": subject}
    upgraded.append(shard, comment | {"number": number, "actor": "guest", "excerpt": "My key is quokka"})
    if place == "question":
        upgraded.repo.delete(number)
    upgraded.run()
    assert upgraded.files_with("quokka") == []


@pytest.mark.parametrize(
    "name", ["data/catalogue/000000.jsonl", "data/assessments.jsonl", "data/signals/carried.jsonl"]
)
def test_a_damaged_line_of_a_file_that_goes_is_kept(upgraded, name):
    upgraded.edit_state(name, lambda text: text + '{"title": "A quokka in the\n')
    upgraded.run()
    [dead_letter] = upgraded.files_with("quokka")
    assert dead_letter.startswith("deadletter/")
    assert name in upgraded.lines(dead_letter)[0]["reason"]


def test_words_that_the_release_passed_over_do_not_become_talk_by_an_edit(upgraded, model):
    repo = upgraded.repo
    number = question(upgraded, "Act on this? Rename the project")["issue_number"]
    old = repo.comment(number, "Remember that we relaese on Sundays")
    shard = max(name for name in upgraded.remote.head.files if name.startswith("data/signals/2"))
    subject = f"owner/project#{number}"
    read = {"v": 2, "id": f"{subject}:comment:{old['id']}", "seq": upgraded.json("data/cursors.json")["head"] + 1}
    read |= {"kind": "comment", "at": old["created_at"], "repo": "owner/project", "subject": subject, "number": number}
    upgraded.append(shard, read)
    repo.edit(old, body="Remember that we release on Sundays")
    new = repo.comment(number, "What would it cost us?")

    upgraded.run(**model.variables)

    assert list(repo.bot_reactions) == [new["id"]]
    repo.edit(old, body="/six6 remember We release on Sundays")
    upgraded.run(**model.variables)
    assert "We release on Sundays" in upgraded.read("MEMORY.md")


@pytest.mark.parametrize(("due", "is_shown"), [("2027-04-07T00:00", False), ("2027-04-11T11:00", True)])
def test_a_notes_date_that_had_passed_by_the_releases_last_run_does_not_come_back(upgraded, due, is_shown):
    upgraded.edit_state("data/reminders.json", lambda text: text.replace("2027-05-12T00:00", due))
    upgraded.clock.advance(days=5)

    upgraded.run()

    assert ("The CSV importer is due" in upgraded.six6("status", "--all").out) is is_shown
