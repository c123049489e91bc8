"""Made-up threads as lists of events, and what rules of one's own find in them."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import count

from six6_bot.rules.own.rule import OwnRule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.sources.registry import label_of
from six6_bot.store.disk import Store
from six6_bot.store.settings_file import parse_settings
from six6_bot.threads.event import Event
from six6_bot.threads.posts.speech import speech_of
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
"""A Monday."""
REPO = "a/b"
MAINTAINER = {"actor": "keeper", "trust": "member"}
BOT = {"actor": "updater[bot]", "trust": "bot"}

_ids = count()


@dataclass
class Happening:
    """An event, with the thread that it is on. An opening also has that thread's fields."""

    repo: str
    number: int
    event: Event
    fields: dict


def event(kind, days_ago, number=1, repo=REPO, actor="potter", **fields):
    """Returns something that happened on a thread. By default its author did it."""
    acts, addresses = speech_of(fields.get("excerpt", ""))
    at = NOW - timedelta(days=days_ago)
    made = Event(kind=kind, key=f":{next(_ids)}", at=at, actor=actor, acts=acts, addresses=addresses, **fields)
    return Happening(repo, number, made, {})


def thread(kind="issue", days_ago=10, title="The lid rattles", labels=(), state=None, **fields):
    """Returns the opening of a thread. `state` has further fields of the thread."""
    opening = event(kind, days_ago, **fields)
    opening.event.key = ""
    opening.fields = {"title": title, "labels": tuple(labels)} | (state or {})
    return opening


def world_with(folder, settings, happenings):
    """Returns a world with the threads that these events add up to."""
    by_thread = defaultdict(list)
    for happening in happenings:
        by_thread[happening.repo, happening.number].append(happening)
    world = World(Store(folder / str(next(_ids))), REPO, settings, label_of)
    for (repo, number), (opening, *others) in by_thread.items():
        events = sorted((replace(each.event) for each in [opening, *others]), key=lambda each: each.at)
        made = Thread(repo=repo, number=number, events=events, **opening.fields)
        made.labels += tuple(labelling.state for labelling in made.of_kind("labeled"))
        world.take([made])
    return world


def rule_input(folder, settings_text, happenings):
    settings = parse_settings(settings_text)
    return RuleInput(world_with(folder, settings, happenings), settings, [], NOW, writable=REPO)


def findings(given):
    return [finding for definition in given.settings.rules.own for finding in OwnRule(definition).find(given)]
