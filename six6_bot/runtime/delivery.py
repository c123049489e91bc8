"""Makes the claimed writes, each at most once, and records what became of them."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from six6_bot.modules import Context
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, Invalid, Notice, RateLimited, Refused
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.outbox import EXPIRY, Action, Receipt, Write, marker
from six6_bot.protocol.ports import Deadline, Tracker
from six6_bot.protocol.signals import LOCAL
from six6_bot.store.files import DECISIONS, OUTBOX, dead_letter
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import markdown
from six6_bot.text.phrases import day, listing, sentence
from six6_bot.text.redact import redact

_LONGEST_TITLE, LONGEST_BODY = 256, 65_000
_CLOCK_SKEW = timedelta(days=1)
_MOST_LOST_ATTEMPTS = 5
_MOST_REFUSALS = 10
_MARKED = ("open_issue", "comment")
_DONE = {
    "comment": "Commented on",
    "label": "Labelled",
    "unlabel": "Took the label off",
    "assign": "Assigned",
    "close": "Closed",
    "reopen": "Reopened",
}


@dataclass(frozen=True)
class Outcome:
    """`found` was done by an earlier run, `released` was certainly not done, and `lost` is not to be found."""

    write: str
    kind: Literal["done", "found", "released", "lost", "unknown", "failed"]
    receipt: Receipt | None = None
    error: ForgeError | None = None


def settle_claims(context: Context, tracker: Tracker) -> list[Thought]:
    """Looks for what earlier runs claimed and never reported on."""
    outcomes = []
    for write in context.outbox.writes():
        if write.status != "claimed":
            continue
        try:
            receipt = _find(tracker, write)
        except (Forbidden, RateLimited):
            continue
        except Refused as error:
            outcomes.append(Outcome(write.id, "failed", error=error))
            continue
        except ForgeError:
            continue
        if receipt:
            outcomes.append(Outcome(write.id, "found", receipt))
        elif not write.claimed_until or context.now >= write.claimed_until:
            outcomes.append(Outcome(write.id, "lost"))
    return record(context, outcomes) if outcomes else []


def deliver(context: Context, tracker: Tracker, claimed: list[Write], deadline: Deadline) -> list[Outcome]:
    outbox = context.outbox.writes()
    failures = {write.id: write.error for write in outbox if write.status == "failed"}
    settled = {write.id for write in outbox if write.settled}
    unsettled = {write.id for write in outbox} - settled
    outcomes: list[Outcome] = []
    for write in claimed:
        limited = any(isinstance(outcome.error, RateLimited) for outcome in outcomes)
        if limited or not deadline.left or not unsettled.isdisjoint(write.after):
            outcomes.append(Outcome(write.id, "released"))
            continue
        causes = [failures[earlier] for earlier in write.after if earlier in failures]
        acknowledgements = (other for other in claimed if write.id in other.after and other.action.verb in _MARKED)
        outcome = _attempt(tracker, write, _as_sent(context, write, causes), next(acknowledgements, None))
        outcomes.append(outcome)
        if outcome.kind in ("done", "found", "failed"):
            unsettled.discard(write.id)
        if outcome.kind == "failed":
            failures[write.id] = str(outcome.error)
    return outcomes


def _find(tracker: Tracker, write: Write) -> Receipt | None:
    return tracker.find(write.action, write.id, write.cause_at - _CLOCK_SKEW)


def _attempt(tracker: Tracker, write: Write, action: Action, proof: Write | None) -> Outcome:
    """`proof` is the comment that acknowledges the action. After a rollback, it shows that this was done."""
    sent = False
    try:
        if receipt := _find(tracker, write) or (_find(tracker, proof) if proof else None):
            return Outcome(write.id, "found", receipt)
        unclear = write.lost_attempts and tracker.is_unclear(write.action, write.queued_at)
        if unclear or write.lost_attempts >= _MOST_LOST_ATTEMPTS:
            raise Invalid(f"GitHub never confirmed this {action.verb.replace('_', ' ')}, and I will not repeat it")
        sent = True
        return Outcome(write.id, "done", tracker.perform(action))
    except (Forbidden, RateLimited) as error:
        # An Issue can wait for the permission. A re-run is stale by then, and its acknowledgement must not wait for it.
        stale = action.verb == "rerun" or (write.refusals >= _MOST_REFUSALS and action.verb != "open_issue")
        gives_up = isinstance(error, Forbidden) and stale
        return Outcome(write.id, "failed" if gives_up else "released", error=error)
    except Refused as error:
        # A token that has lost its access is told that the repository does not exist.
        may_return = isinstance(error, Gone) and action.verb == "open_issue"
        return Outcome(write.id, "released" if may_return else "failed", error=error)
    except ForgeError as error:
        return Outcome(write.id, "unknown" if sent else "released", error=error)


def _as_sent(context: Context, write: Write, failures: list[str]) -> Action:
    body = write.action.body
    if failures and write.body_on_failure:
        body = f"{write.body_on_failure}\n{markdown(sentence(failures[0]))}"
    if write.expires_at:
        body = body.replace(EXPIRY, day(write.expires_at.astimezone(context.settings.zone)))
    if write.action.verb in _MARKED:
        body = f"{redact(body)[:LONGEST_BODY].rstrip()}\n\n{marker(write.id)}"
    return write.action.model_copy(update={"title": shorten(redact(write.action.title), _LONGEST_TITLE), "body": body})


def notices(outcomes: list[Outcome]) -> list[Notice]:
    found = [
        o.error.notice("outbox", "warn" if isinstance(o.error, RateLimited) else "error") for o in outcomes if o.error
    ]
    for outcome in outcomes:
        if outcome.receipt and outcome.receipt.dropped:
            message = f"GitHub left {listing(outcome.receipt.dropped)} off Issue {outcome.receipt.number}"
            found.append(Notice("outbox", "warn", message, "The token and each of the `deciders` need write access."))
    return found


def record(context: Context, outcomes: list[Outcome]) -> list[Thought]:
    """Goes by id, so that it can be done again on a new head."""
    store, now = context.store, context.now
    outbox, decisions = context.outbox.copies(), DECISIONS.load(store)
    by_id = {write.id: write for write in outbox}
    thoughts = []
    for outcome in outcomes:
        write = by_id.get(outcome.write)
        if write is None or write.status == "done" or (write.status != "claimed" and not outcome.receipt):
            continue
        thoughts.append(Thought(_apply(write, outcome, now)))
        if outcome.kind == "failed":
            dead_letter(store, OUTBOX.name, write.as_data(), write.error, now)
        for decision in decisions:
            if outcome.receipt and decision.id == write.decision and decision.status == "waiting":
                _open(decision, write, outcome.receipt, found=outcome.kind == "found")
    DECISIONS.save(store, decisions)
    context.outbox.update(*outbox)
    context.outbox.archive_old(now)
    return thoughts


def _open(decision: Decision, write: Write, receipt: Receipt, *, found: bool) -> None:
    decision.status, decision.expires_at, decision.url = "open", write.expires_at, receipt.url
    decision.issue_number = receipt.number or decision.issue_number
    decision.reread = found or not decision.on_own_issue
    if found and receipt.body and decision.finding.rule == "proposal":
        # A model wrote these options, and after a rollback it may have written others.
        options = re.search(r"(?ms)^1\. \*\*.*^Reply ", redact(write.action.body))
        decision.stale = not options or options[0] not in receipt.body.replace("\r\n", "\n")
    # A "yes" is to what was posted, which before a rollback may have been another option.
    posted = re.search(r"(?m)^(\d)\. \*\*.*\*\* \(recommended\)", receipt.body)
    if posted and 1 <= int(posted[1]) <= len(decision.options):
        decision.recommended = int(posted[1])


def _apply(write: Write, outcome: Outcome, now: datetime) -> str:
    action = write.action
    what = f'the Issue "{action.title}"' if action.verb == "open_issue" else f"{action.verb} on {_target(action)}"
    write.error = redact(str(outcome.error or ""))
    if outcome.receipt:
        write.status, write.receipt = "done", outcome.receipt
        if outcome.kind == "found":
            return f"Found already done: {what}"
        if not outcome.receipt.sent:
            return f"Not sent without --live, and kept in tracker/not-sent: {what}"
        if action.verb == "open_issue":
            return f"Opened #{outcome.receipt.number}: {action.title}"
        return f"Re-ran {_target(action)}" if action.verb == "rerun" else f"{_DONE[action.verb]} {_target(action)}"
    if outcome.kind == "unknown":
        return f"Not sure that it went through, so the next run looks for {what}"
    if outcome.kind == "failed":
        write.status = "failed"
        return f"Gave up on {what}: {write.error}"
    write.status, write.claimed_by, write.claimed_at, write.claimed_until = "pending", "", None, None
    write.lost_attempts += outcome.kind == "lost"
    if isinstance(outcome.error, Forbidden | Gone):
        write.refusals, write.refused_at = write.refusals + 1, now
    return f"Left for later: {what}"


def _target(action: Action) -> str:
    if action.verb == "rerun":
        return f"run {action.number}"
    return f"{'' if action.repo == LOCAL else action.repo}#{action.number}"
