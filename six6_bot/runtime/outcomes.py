"""Words the reply to an answer that was not carried out as it was given."""

from dataclasses import dataclass
from itertools import groupby

from six6_bot.actions import verb_named
from six6_bot.protocol.outbox import Choice, Skip, Write
from six6_bot.text.templates import render


@dataclass(frozen=True)
class Outcome:
    """What became of one option, or of one line of a list."""

    choice: Choice
    skip: Skip | None
    error: str
    done: list[str]
    """The parts that were carried out, as in "Commented on #12"."""


def reply_to(writes: list[Write]) -> str:
    """Returns the reply that replaces the prepared one, given the settled writes of an answer. Usually none does."""
    if doubt := next((write for write in writes if write.in_doubt), None):
        return render("replies/in_doubt", target=verb_named(doubt.action.verb).target(doubt.action))
    outcomes = [_outcome(choice, list(group)) for choice, group in groupby(writes, lambda each: each.choice) if choice]
    missed = [outcome for outcome in outcomes if outcome.skip or (outcome.error and outcome.choice.is_line)]
    if not missed:
        return ""
    return render("replies/skipped", done=[outcome for outcome in outcomes if outcome not in missed], missed=missed)


def _outcome(choice: Choice, writes: list[Write]) -> Outcome:
    return Outcome(
        choice,
        skip=next((write.skip for write in writes if write.skip), None),
        error=next((write.error for write in writes if write.status == "failed"), ""),
        done=[verb_named(each.action.verb).describe_done(each.action, each.receipt) for each in writes if each.receipt],
    )
