"""Records what became of the claimed writes: in the outbox, in the log, and as notices."""

from datetime import datetime

from six6_bot.actions import verb_named
from six6_bot.modules import Context
from six6_bot.modules.autoloop.after_delivery import mark_posted, note_skip, reopen_question
from six6_bot.protocol.errors import Forbidden, Gone, Level, Locked, Notice, RateLimited
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.outbox import Write
from six6_bot.runtime.delivery import DeliveryResult
from six6_bot.store.files import OUTBOX, dead_letter
from six6_bot.text.phrases import listing
from six6_bot.text.redact import mask_secrets


def record(context: Context, results: list[DeliveryResult]) -> list[Thought]:
    """Updates each write in the outbox. It finds them by id, so that it can be done again after a lost race."""
    if not results:
        return []
    writes = {write.id: write for write in context.outbox.copies()}
    thoughts = []
    posted = []
    for result in results:
        write = writes.get(result.write_id)
        if write is None or write.status == "done":
            continue
        if write.status != "claimed" and result.receipt is None:
            continue  # Another run has dealt with the claim meanwhile.
        _update(write, result, context.now)
        went_as_planned = result.status == "done" and result.receipt is not None and result.receipt.sent
        thoughts.append(Thought(_describe(write, result), is_bookkeeping=went_as_planned and not write.attention))
        if result.status == "failed":
            dead_letter(context.store, OUTBOX.name, write.as_data(), write.error, context.now)
        if result.skip and write.choice:
            note_skip(context, write.choice, result.skip)
        if result.status == "needless":
            reopen_question(context, write)
        if result.receipt:
            posted.append(write)
    mark_posted(context, posted, found_ids={result.write_id for result in results if result.status == "found"})
    context.outbox.update(*writes.values())
    context.outbox.archive_old(context.now)
    return thoughts


def notices(results: list[DeliveryResult]) -> list[Notice]:
    """Returns a notice for each write that went wrong, and for each that GitHub carried out only in part."""
    failures = []
    omissions = []
    for result in results:
        if result.error:
            # A thread that someone has locked, moved or deleted is no fault of the set-up.
            is_thread_shut = result.status == "failed" and isinstance(result.error, Locked | Gone)
            level: Level = "warn" if is_thread_shut or isinstance(result.error, RateLimited) else "error"
            failures.append(result.error.notice("outbox", level))
        if result.receipt and result.receipt.dropped:
            message = f"GitHub left {listing(result.receipt.dropped)} off Issue {result.receipt.number}"
            remedy = "The token and each of the `deciders` need write access."
            omissions.append(Notice("outbox", "warn", message, remedy))
    return failures + omissions


def _update(write: Write, result: DeliveryResult, now: datetime) -> None:
    result.settle(write)
    if write.seed and write.receipt and result.status == "found":
        post = write.receipt.body.replace("\r\n", "\n")
        write.receipt.has_other_text = mask_secrets(write.action.body).strip() not in post
    if write.settled or result.status == "unknown":
        return
    write.status = "pending"  # The claim ends, so that a later run can try again.
    write.claimed_by = ""
    write.claimed_at = None
    write.claimed_until = None
    if result.status == "lost":
        write.lost_attempts += 1
    if isinstance(result.error, Forbidden | Gone):
        write.refusals += 1
        write.refused_at = now


def _describe(write: Write, result: DeliveryResult) -> str:
    verb = verb_named(write.action.verb)
    what = verb.describe(write.action)
    if result.status == "found":
        return f"Found already done: {what}"
    if result.receipt and not result.receipt.sent:
        return f"Not sent without --live, and kept in tracker/not-sent: {what}"
    if result.receipt:
        return verb.describe_done(write.action, result.receipt)
    if result.status == "needless":
        return f"Left the question open, since its option was not carried out: {verb.target(write.action)}"
    if result.status == "unknown":
        return f"Not sure that it went through, so the next run looks for {what}"
    if result.skip:
        return f"Skipped {what}, because {result.skip.reason}"
    if result.status in ("failed", "doubtful"):
        return f"Gave up on {what}: {write.error}"
    if result.status == "dropped":
        return f"Dropped, since that Issue is closed, locked or gone: {what}"
    return f"Left for later: {what}"
