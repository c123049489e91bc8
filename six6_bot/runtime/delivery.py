"""Sends the claimed writes to the tracker, each at most once."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from six6_bot.actions import verb_named
from six6_bot.actions.unknown import UnknownVerb
from six6_bot.modules import Context
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, Invalid, RateLimited, Refused
from six6_bot.protocol.outbox import EXPIRY, RESULT, Action, Receipt, Write, marker
from six6_bot.protocol.ports import Deadline, Tracker
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import link_target, markdown
from six6_bot.text.phrases import day, sentence
from six6_bot.text.redact import redact

LONGEST_BODY = 65_000
_LONGEST_TITLE = 256
_CLOCK_SKEW = timedelta(days=1)
_MOST_LOST_ATTEMPTS = 5
_BRANCH_PAGE = re.compile(r"https?://[\w.:/-]{1,250}/compare/six6/[0-9a-f]{16}$")


@dataclass(frozen=True)
class DeliveryResult:
    """What became of one claimed write.

    | Status | Means |
    |---|---|
    | done | This run made the change |
    | found | An earlier run had made it |
    | released | It was certainly not made, and can be claimed again |
    | unknown | It was sent and no answer came, so it stays claimed |
    | lost | Its outcome was unknown, its claim has run out, and GitHub does not show it |
    | failed | It can never be made |
    | needless | It would close a question whose chosen option has failed, so it was not sent |
    | dropped | It is no longer wanted |
    """

    write_id: str
    status: Literal["done", "found", "released", "unknown", "lost", "failed", "needless", "dropped"]
    receipt: Receipt | None = None
    error: ForgeError | None = None


def check_old_claims(context: Context, tracker: Tracker) -> list[DeliveryResult]:
    """Looks on GitHub for the writes that earlier runs claimed and never reported on."""
    results = []
    for write in context.outbox.writes():
        if write.status != "claimed":
            continue
        try:
            receipt = _find(tracker, write, context.now)
        except (Forbidden, RateLimited):
            continue
        except Refused as error:
            results.append(DeliveryResult(write.id, "failed", error=error))
            continue
        except ForgeError:
            continue
        if receipt:
            results.append(DeliveryResult(write.id, "found", receipt))
        elif write.claimed_until is None or context.now >= write.claimed_until:
            results.append(DeliveryResult(write.id, "lost"))
    return results


def deliver(context: Context, tracker: Tracker, claimed: list[Write], deadline: Deadline) -> list[DeliveryResult]:
    """Sends the writes in order. Releases those that the deadline, the rate limit or an earlier write holds up."""
    outbox = context.outbox.writes()
    errors_by_id = {write.id: write.error for write in outbox if write.status == "failed"}
    unsettled_ids = {write.id for write in outbox if not write.settled}
    urls_by_id = {write.id: write.receipt.url for write in outbox if write.receipt}
    is_rate_limited = False
    results = []
    for write in claimed:
        must_wait = not unsettled_ids.isdisjoint(write.after)
        if must_wait or is_rate_limited or not deadline.left:
            results.append(DeliveryResult(write.id, "released"))
            continue
        if any(needed in errors_by_id for needed in write.needs):
            results.append(DeliveryResult(write.id, "needless"))
            continue
        earlier_errors = [errors_by_id[earlier] for earlier in write.after if earlier in errors_by_id]
        earlier_url = next((urls_by_id[earlier] for earlier in write.after if earlier in urls_by_id), "")
        action = final_form(context, write, earlier_errors, earlier_url)
        result = _attempt(tracker, write, action, _acknowledgement_of(write, claimed), context.now)
        results.append(result)
        is_rate_limited = isinstance(result.error, RateLimited)
        if result.status in ("done", "found", "failed", "dropped"):
            unsettled_ids.discard(write.id)
        if result.receipt:
            urls_by_id[write.id] = result.receipt.url
        if result.status == "failed":
            errors_by_id[write.id] = str(result.error)
    return results


def _acknowledgement_of(write: Write, claimed: list[Write]) -> Write | None:
    """Returns the post that follows a write to say that it was done."""
    followers = (other for other in claimed if write.id in other.after)
    return next((other for other in followers if verb_named(other.action.verb).carries_marker), None)


def _find(tracker: Tracker, write: Write, now: datetime) -> Receipt | None:
    """Returns a receipt if the tracker already shows the write."""
    if not tracker.can_reach(write.action.repo):
        return None
    return verb_named(write.action.verb).find_done(tracker, write, write.cause_at - _CLOCK_SKEW, now)


def _attempt(
    tracker: Tracker, write: Write, action: Action, acknowledgement: Write | None, now: datetime
) -> DeliveryResult:
    """Makes one write, unless it was made before. After a rollback, only its acknowledgement may still show that."""
    was_sent = False
    try:
        if write.only_if_open and not _is_open(tracker, action):
            return DeliveryResult(write.id, "dropped")
        receipt = _find(tracker, write, now)
        if receipt is None and acknowledgement is not None:
            receipt = _find(tracker, acknowledgement, now)
        if receipt:
            return DeliveryResult(write.id, "found", receipt)
        if _is_unsafe_to_repeat(tracker, write):
            raise Invalid(f"GitHub never confirmed this {action.verb.replace('_', ' ')}, and I will not repeat it")
        was_sent = True
        return DeliveryResult(write.id, "done", _perform(tracker, action, now))
    except Refused as error:
        return DeliveryResult(write.id, "released" if _may_work_later(write, error) else "failed", error=error)
    except ForgeError as error:
        return DeliveryResult(write.id, "unknown" if was_sent else "released", error=error)


def _is_open(tracker: Tracker, action: Action) -> bool:
    try:
        issue = tracker.issue(action.repo, action.number)
    except Gone:
        return False
    return issue.state == "open" and not issue.locked


def _perform(tracker: Tracker, action: Action, now: datetime) -> Receipt:
    verb = verb_named(action.verb)
    if tracker.can_reach(action.repo) or isinstance(verb, UnknownVerb):
        return verb.perform(tracker, action, now)
    return tracker.keep_unsent(action)


def _is_unsafe_to_repeat(tracker: Tracker, write: Write) -> bool:
    """Says whether an attempt that got no answer may have worked, or too many have got none."""
    if not write.lost_attempts:
        return False
    if write.lost_attempts >= _MOST_LOST_ATTEMPTS:
        return True
    if not tracker.can_reach(write.action.repo):
        return False
    return verb_named(write.action.verb).may_have_been_undone(tracker, write.action, write.queued_at)


def _may_work_later(write: Write, refusal: Refused) -> bool:
    verb = verb_named(write.action.verb)
    if isinstance(refusal, Forbidden):
        return verb.most_refusals is None or write.refusals < verb.most_refusals
    if isinstance(refusal, Gone):
        return verb.waits_for_lost_access
    return isinstance(refusal, RateLimited)


def final_form(context: Context, write: Write, earlier_errors: list[str], earlier_url: str = "") -> Action:
    """Returns the action as it is sent: with its expiry date and its marker, with no secret, and cut to size."""
    body = write.action.body
    if earlier_errors and write.body_on_failure:
        body = f"{write.body_on_failure}\n{_as_markdown(earlier_errors[0])}"
    if write.after:
        body = body.replace(RESULT, link_target(earlier_url))
    if write.expires_at:
        body = body.replace(EXPIRY, day(write.expires_at.astimezone(context.settings.zone)))
    if verb_named(write.action.verb).carries_marker:
        body = f"{redact(body)[:LONGEST_BODY].rstrip()}\n\n{marker(write.id)}"
    title = shorten(redact(write.action.title), _LONGEST_TITLE)
    return write.action.model_copy(update={"title": title, "body": body})


def _as_markdown(error: str) -> str:
    """Makes an error inert, apart from the address of the bot's own branch with which it may end."""
    if page := _BRANCH_PAGE.search(error):
        return f"{markdown(error[: page.start()])} {page[0]}"
    return markdown(sentence(error))
