"""Builds threads from short stories, in both forms of backup, for the tests of whose turn it is.

A step is "WHO VERB WORDS", such as "lead says Which version?". Steps are half an hour apart.
`lead` and `second` are maintainers.
"""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from six6_bot.protocol.settings import Settings
from six6_bot.replay.backup_thread import BackupThread
from six6_bot.store.disk import Store
from six6_bot.threads.turns import whose_turn
from six6_bot.threads.world import World

NOWHERE = Path(os.devnull).with_name("no-such-state")
REPO = "made-up/teapot"
START = datetime(2026, 3, 2, 9, tzinfo=UTC)
_VERDICTS = {"approves": "APPROVED", "objects": "CHANGES_REQUESTED", "reviews": "COMMENTED", "objected": "DISMISSED"}
_EVENTS = {
    "labels": "labeled",
    "unlabels": "unlabeled",
    "closes": "closed",
    "assigns": "assigned",
    "requests": "review_requested",
    "forces": "head_ref_force_pushed",
    "drafts": "convert_to_draft",
    "readies": "ready_for_review",
}


def time_of_step(index):
    """Returns the time of a step. The opening is step 0."""
    return START + timedelta(minutes=30 * index)


def _post(who, words, index):
    association = "MEMBER" if who in ("lead", "second") else "NONE"
    at = time_of_step(index).isoformat()
    return {"id": index, "user": {"login": who}, "author_association": association, "body": words, "created_at": at}


def _entry(step, index):
    who, verb, words = [*step.split(" ", 2), ""][:3]
    post = _post(who, words, index)
    at = post["created_at"]
    if verb == "says":
        return post | {"event": "commented"}
    if verb in _VERDICTS:
        return post | {"event": "reviewed", "state": _VERDICTS[verb], "submitted_at": at}
    if verb == "pushes":
        return {"event": "committed", "committer": {"date": at}, "message": words}
    about = {"label": {"name": words}, "assignee": {"login": words}, "requested_reviewer": {"login": words}}
    return {"id": index, "event": _EVENTS[verb], "actor": {"login": who}, "created_at": at} | about


def backup_file(kind, steps, *, form="timeline", number=1, title="The lid squeaks", by="ann", body=""):
    """Returns a thread's file as github-metadata-backup writes it, or with `form="lists"` as github-backup does."""
    thread = _post(by, body, 0) | {"number": number, "title": title, "html_url": f"https://example.invalid/{number}"}
    entries = [_entry(step, index) for index, step in enumerate(steps, 1)]
    if form == "timeline":
        return {kind: thread, "events": entries, "comments": []}
    comments = "comment_regular_data" if kind == "pull" else "comment_data"
    lists = {comments: [], "review_data": [], "commit_data": [], "event_data": []}
    for entry in entries:
        name = {"commented": comments, "reviewed": "review_data", "committed": "commit_data"}.get(entry["event"])
        lists[name or "event_data"].append({"commit": entry} if name == "commit_data" else entry)
    return thread | lists


def thread_of(kind, steps, **details):
    file = BackupThread.of(REPO, backup_file(kind, steps, **details), is_pull=kind == "pull")
    return file.thread(START, time_of_step(len(steps) + 1))


def world_of(*threads, settings=None):
    """Returns the world with these threads. Both maintainers are known from another."""
    world = World(Store(NOWHERE), REPO, settings or Settings())
    world.take([thread_of("issue", ["second says Agreed."], number=99, by="lead"), *threads])
    return world


def turn_in(world, number=1):
    return whose_turn(world.thread(f"{REPO}#{number}"), world)
