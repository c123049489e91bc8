"""Made-up threads as signals, and what rules of one's own find in them."""

from datetime import UTC, datetime, timedelta
from itertools import count

from six6_bot.project.world import World
from six6_bot.protocol.signals import Signal
from six6_bot.rules.own.rule import OwnRule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.senses.registry import label_of
from six6_bot.store.disk import Store
from six6_bot.store.settings_file import parse_settings
from six6_bot.store.signal_log import SignalLog

NOW = datetime(2026, 3, 2, 12, tzinfo=UTC)
"""A Monday."""
REPO = "a/b"
MAINTAINER = {"actor": "keeper", "trust": "member"}
BOT = {"actor": "updater[bot]", "trust": "bot"}

_ids = count()


def event(kind, days_ago, number=1, **fields):
    """Returns something that happened on a thread. By default its author did it."""
    fields = {"actor": "potter", "repo": REPO} | fields
    subject = f"{fields['repo']}#{number}"
    at = NOW - timedelta(days=days_ago)
    return Signal(id=f"{subject}:{next(_ids)}", kind=kind, at=at, subject=subject, number=number, **fields)


def thread(kind="issue", days_ago=10, title="The lid rattles", labels=(), facts=None, **fields):
    """Returns the opening of a thread."""
    return event(kind, days_ago, title=title, facts={"labels": "\n".join(labels)} | (facts or {}), **fields)


def rule_input(folder, settings_text, signals):
    settings = parse_settings(settings_text)
    log = SignalLog(Store(folder / str(next(_ids))))
    log.add(list(signals), NOW)
    return RuleInput(World(log, REPO, label_of, settings), settings, [], NOW, writable=REPO)


def findings(given):
    return [finding for definition in given.settings.rules.own for finding in OwnRule(definition).find(given)]
