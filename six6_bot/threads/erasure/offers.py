"""Keeps the sweep from changing what a yes would post, which must be the text that the maintainer was shown."""

from collections.abc import Iterator
from contextlib import contextmanager

from six6_bot.protocol.decisions import Decision
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS, SEEDS

_PROPOSAL = "proposal"
"""The rule of the questions whose options a model has written."""


@contextmanager
def offers_kept_exact(store: Store) -> Iterator[None]:
    """Surrounds a sweep. A model's text that it changes is offered no more, and a rule's comment is put back."""
    decisions_before = DECISIONS.view(store)
    seeds_before = SEEDS.view(store)
    yield
    decisions = DECISIONS.load(store)
    for before, decision in zip(decisions_before, decisions, strict=True):
        _mend(before, decision)
    DECISIONS.save(store, decisions)
    seeds = SEEDS.load(store)
    for earlier, seed in zip(seeds_before, seeds, strict=True):
        if earlier.growth and seed.growth and earlier.growth.change != seed.growth.change:
            seed.growth.change = None
    SEEDS.save(store, seeds)


def _mend(before: Decision, decision: Decision) -> None:
    for shown, option in zip(before.options, decision.options, strict=True):
        if option.actions == shown.actions:
            continue
        if decision.finding.rule == _PROPOSAL:
            decision.stale = True
        elif shown.actions[0].verb == "comment":
            # It is from a template or the settings, so the removed post only had the same words.
            option.quote = shown.quote
            option.actions[0] = shown.actions[0]
