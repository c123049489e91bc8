"""Each verb does its change and finds it afterwards, and an unknown verb is never a success."""

from datetime import timedelta

import pytest

from six6_bot.actions import VERBS, verb_named
from six6_bot.github.connection import connect
from six6_bot.github.local_tracker import LocalTracker
from six6_bot.protocol.outbox import Action, Write, marker
from six6_bot.protocol.signals import LOCAL
from tests.fakes.github import TOKEN
from tests.fakes.model import completion

WRITE_ID = "a1" * 8
# In an order in which each of them changes something.
CHANGES = {
    "open_issue": {"title": "Another", "body": marker(WRITE_ID)},
    "comment": {"body": marker(WRITE_ID)},
    "label": {"labels": ["bug"]},
    "unlabel": {"labels": ["bug"]},
    "assign": {"assignees": ["owner"]},
    "close": {},
    "reopen": {},
}


def assert_found_only_afterwards(tracker, action, now):
    verb = verb_named(action.verb)
    write = Write(id=WRITE_ID, action=action, queued_at=now, cause_at=now)
    since = now - timedelta(days=1)
    assert verb.find_done(tracker, write, since, now) is None, verb.name
    verb.perform(tracker, action, now)
    assert verb.find_done(tracker, write, since, now) is not None, verb.name


def queue_write(mind, **action):
    now = mind.clock.stamp()
    mind.append("data/outbox.jsonl", {"id": WRITE_ID, "action": action, "queued_at": now, "cause_at": now})


def test_these_tests_cover_every_verb():
    # Their tests need a whole bot: see test_pull_requests_for_docs.py and test_handing_over.py.
    tested_end_to_end = {"open_pull", "start_workflow"}
    only_on_github = {"rerun", "comment_on_commit", "request_review"}
    assert {verb.name for verb in VERBS} == {*CHANGES, *only_on_github, *tested_end_to_end}


def test_each_verb_on_github(github, repo, clock):
    tracker = connect(github.url, TOKEN)
    number = repo.open("The lid rattles")
    for name, fields in CHANGES.items():
        assert_found_only_afterwards(tracker, Action(verb=name, repo=repo.name, number=number, **fields), clock.now)
    repo.ci("failure")
    rerun = Action(verb="rerun", repo=repo.name, number=repo.runs[-1]["id"], attempt=1)
    assert_found_only_afterwards(tracker, rerun, clock.now)
    on_commit = Action(verb="comment_on_commit", repo=repo.name, commit="c0ffee" * 6, body=marker(WRITE_ID))
    assert_found_only_afterwards(tracker, on_commit, clock.now)
    review = Action(verb="request_review", repo=repo.name, number=repo.open_pull("Mend the lid"), assignees=["writer"])
    assert_found_only_afterwards(tracker, review, clock.now)


def test_each_verb_in_the_local_tracker(tmp_path, clock):
    tracker = LocalTracker(tmp_path / "tracker", clock.now)
    number = tracker.open_issue(LOCAL, "The lid rattles", "", labels=[], assignees=[]).number
    for name, fields in CHANGES.items():
        assert_found_only_afterwards(tracker, Action(verb=name, repo=LOCAL, number=number, **fields), clock.now)


@pytest.mark.parametrize("repo_name", [LOCAL, "owner/project"])
def test_an_unknown_verb_fails_in_a_local_mind(mind, repo_name):
    mind.run()
    queue_write(mind, verb="merge", repo=repo_name, number=1)
    assert "no action `merge`" in mind.run(code=1).err
    assert mind.lines("data/outbox.jsonl")[-1]["status"] == "failed"


def test_an_approved_option_with_an_unknown_verb_is_reported_as_not_done(bot, repo):
    question = bot.asked()
    bot.edit_state("data/decisions.jsonl", lambda text: text.replace('"verb": "rerun"', '"verb": "merge"'))
    repo.comment(question, "1")
    bot.run(code=1)
    [reply] = repo.bot_comments(question)
    assert "I could not do it" in reply
    assert "no action `merge`" in reply


def test_after_a_rollback_a_yes_takes_the_option_that_was_shown_as_recommended(bot, repo, model):
    before = bot.head
    model.script("judge", completion({"reason": "It is no flake.", "verdict": "ask", "recommend": 2}))
    repo.ci("failure", "failure")
    bot.run(**model.variables)
    [question] = repo.bot_issues()
    assert "2. **Track it** (recommended)" in question["body"]
    bot.roll_back(before)
    repo.comment(question["number"], "yes")
    bot.run()
    bot.run()
    assert bot.decision()["outcome"] == "Track it"
