"""The record classes that a release listed can still be imported from where they were."""

import importlib

import pytest

from six6_bot.protocol.schemas import RECORDS

RELEASED = {
    "change": "subconscious.Change",
    "cursors": "signals.Cursors",
    "daydream": "memory.Dreaming",
    "dead-letter": "inbox.DeadLetter",
    "decision": "decisions.Decision",
    "fact": "memory.Fact",
    "feedback": "feedback.Feedback",
    "findings": "findings.Findings",
    "format": "base.Format",
    "health": "health.Health",
    "inbox": "inbox.Task",
    "meditation": "memory.Meditation",
    "models": "ledger.ModelState",
    "outbox": "outbox.Write",
    "positions": "signals.Positions",
    "seed": "seeds.Seed",
    "settings": "settings.Settings",
    "signal": "signals.Signal",
    "status": "status.StatusIssue",
    "subconscious": "subconscious.Subconscious",
    "usage": "ledger.Usage",
}


@pytest.mark.parametrize(("key", "path"), RELEASED.items())
def test_a_record_class_is_where_the_release_had_it(key, path):
    module_name, class_name = path.split(".")
    module = importlib.import_module(f"six6_bot.protocol.{module_name}")
    assert getattr(module, class_name) is RECORDS[key]
