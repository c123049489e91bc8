"""Gives a write the words that are known only as it is sent, such as what became of an answer's other writes."""

import re
from itertools import groupby
from typing import NamedTuple

from six6_bot.actions import verb_named
from six6_bot.modules import Context
from six6_bot.protocol.outbox import EXPIRY, RESULT, Action, Choice, Skip, Write, marker
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, markdown
from six6_bot.text.phrases import day, sentence
from six6_bot.text.redact import mask_secrets
from six6_bot.text.templates import render

LONGEST_BODY = 65_000
_LONGEST_TITLE = 256
_BRANCH_PAGE = re.compile(r"https?://[\w.:/-]{1,250}/compare/six6/[0-9a-f]{16}$")


def final_form(context: Context, write: Write, earlier: list[Write]) -> Action:
    """Returns the action as it is sent: with its expiry date and its marker, with no secret, and cut to size.

    A reply tells what became of the `earlier` writes, which it has waited for.
    """
    body = write.action.body
    errors = [other.error for other in earlier if other.status == "failed"]
    if errors and write.body_on_failure:
        body = f"{write.body_on_failure}\n{_as_markdown(errors[0])}"
    body = _reply_to(earlier) or body
    if left_off := [name for other in earlier if other.choice and other.receipt for name in other.receipt.dropped]:
        body += "\n" + render("replies/left_off", names=left_off)
    if write.after:
        body = body.replace(RESULT, link_target(next((other.receipt.url for other in earlier if other.receipt), "")))
    if write.expires_at:
        body = body.replace(EXPIRY, day(write.expires_at.astimezone(context.settings.zone)))
    if verb_named(write.action.verb).carries_marker:
        body = f"{mask_secrets(body)[:LONGEST_BODY].rstrip()}\n\n{marker(write.id)}"
    title = shorten(mask_secrets(write.action.title), _LONGEST_TITLE)
    return write.action.model_copy(update={"title": title, "body": body})


def _as_markdown(error: str) -> str:
    """Makes an error inert, apart from the address of the bot's own branch with which it may end."""
    if page := _BRANCH_PAGE.search(error):
        return f"{markdown(error[: page.start()])} {page[0]}"
    return markdown(sentence(error))


class _Outcome(NamedTuple):
    """What became of one option, or of one line of a list."""

    choice: Choice
    skip: Skip | None
    error: str
    done: list[str]
    """The parts that were carried out, as in "Commented on #12"."""


def _reply_to(writes: list[Write]) -> str:
    """Returns the reply that replaces the prepared one, given the settled writes of an answer. Usually none does."""
    if doubt := next((write for write in writes if write.in_doubt), None):
        return render("replies/in_doubt", target=verb_named(doubt.action.verb).target(doubt.action))
    outcomes = [_outcome(choice, list(group)) for choice, group in groupby(writes, lambda each: each.choice) if choice]
    missed = [outcome for outcome in outcomes if outcome.skip or (outcome.error and outcome.choice.is_line)]
    if not missed:
        return ""
    return render("replies/skipped", done=[outcome for outcome in outcomes if outcome not in missed], missed=missed)


def _outcome(choice: Choice, writes: list[Write]) -> _Outcome:
    return _Outcome(
        choice,
        skip=next((write.skip for write in writes if write.skip), None),
        error=next((write.error for write in writes if write.status == "failed"), ""),
        done=[verb_named(each.action.verb).describe_done(each.action, each.receipt) for each in writes if each.receipt],
    )
