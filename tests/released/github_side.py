"""Saves and restores what the fake GitHub held when a live state was recorded."""

import itertools
import json
from dataclasses import asdict
from datetime import datetime

from tests.fakes.pulls import Pull

_ADDRESS = "http://github.invalid"
"""Stands for the fake's own address, which differs from test to test."""
_LISTS = ("comments", "runs", "alerts")


def save(repo, path):
    side = {name: getattr(repo, name) for name in _LISTS}
    side["now"] = repo.hub.clock.stamp()
    side["next_id"] = next(repo.hub.ids)
    side["threads"] = list(repo.threads.values())
    side["discussions"] = list(repo.discussions.values())
    side["events"] = [event | {"issue": event["issue"]["number"]} for event in repo.events]
    side["pulls"] = {number: asdict(pull) for number, pull in repo.pulls.items()}
    side["workflow_names"] = repo.workflow_names
    path.write_text(json.dumps(side, indent=0).replace(repo.hub.url, _ADDRESS) + "\n")


def restore(repo, path):
    side = json.loads(path.read_text().replace(_ADDRESS, repo.hub.url))
    for name in _LISTS:
        setattr(repo, name, side[name])
    repo.hub.clock.now = datetime.fromisoformat(side["now"])
    repo.hub.ids = itertools.count(side["next_id"])
    repo.threads = {thread["number"]: thread for thread in side["threads"]}
    repo.discussions = {discussion["number"]: discussion for discussion in side["discussions"]}
    repo.has_discussions = True
    repo.events = [event | {"issue": repo.threads[event["issue"]]} for event in side["events"]]
    repo.pulls = {int(number): Pull(**pull) for number, pull in side["pulls"].items()}
    repo.workflow_names = {int(workflow): name for workflow, name in side["workflow_names"].items()}
    repo.numbers = itertools.count(max([*repo.issues, *repo.discussions]) + 1)
