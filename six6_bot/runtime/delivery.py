"""Sends the claimed writes to the tracker, each at most once."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from six6_bot.actions import verb_named
from six6_bot.actions.verb import UnknownVerb
from six6_bot.modules import Context
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, Invalid, RateLimited, Refused, as_failure
from six6_bot.protocol.outbox import Action, Receipt, Skip, Write
from six6_bot.protocol.ports import Deadline, Tracker
from six6_bot.runtime.final_form import final_form
from six6_bot.runtime.overtaking import why_skipped
from six6_bot.text.redact import mask_secrets

_CLOCK_SKEW = timedelta(days=1)
_MOST_LOST_ATTEMPTS = 5


class DeliveryResult(NamedTuple):
    """What became of one claimed write.

    | Status | Means |
    |---|---|
    | done | This run made the change |
    | found | An earlier run had made it |
    | released | It was certainly not made, and can be claimed again |
    | unknown | It was sent and no answer came, so it stays claimed |
    | lost | Its outcome was unknown, its claim has run out, and GitHub does not show it |
    | failed | It can never be made |
    | doubtful | It may have been made, GitHub cannot show whether it was, and it is not sent again |
    | skipped | What the maintainer chose was overtaken, so it was not sent |
    | needless | It would close a question whose chosen option has failed or was skipped, so it was not sent |
    | dropped | It is no longer wanted |
    """

    write_id: str
    status: Literal[
        "done", "found", "released", "unknown", "lost", "failed", "doubtful", "skipped", "needless", "dropped"
    ]
    receipt: Receipt | None = None
    error: ForgeError | None = None
    skip: Skip | None = None

    def settle(self, write: Write) -> None:
        """Notes this result in its write, if it ends the delivery."""
        write.error = mask_secrets(str(self.error or ""))
        write.skip = self.skip
        write.in_doubt = self.status == "doubtful"
        if self.receipt:
            write.status = "done"
            write.receipt = self.receipt
        elif self.status in ("failed", "doubtful"):
            write.status = "failed"
        elif self.status in ("skipped", "dropped"):
            write.status = "cancelled"


def check_old_claims(context: Context, tracker: Tracker) -> list[DeliveryResult]:
    """Looks on GitHub for the writes that earlier runs claimed and never reported on."""
    results = []
    for write in context.outbox.writes():
        if write.status != "claimed":
            continue
        try:
            receipt = _find(tracker, write, context.now)
        except (Gone, Invalid) as error:
            results.append(DeliveryResult(write.id, "failed", error=error))
            continue
        except ForgeError:
            continue
        except Exception as error:
            results.append(_given_up(write, error))
            continue
        if receipt:
            results.append(DeliveryResult(write.id, "found", receipt))
        elif write.claimed_until is None or context.now >= write.claimed_until:
            results.append(DeliveryResult(write.id, "lost"))
    return results


@dataclass
class Delivery:
    """Sends one run's claimed writes."""

    context: Context
    tracker: Tracker
    claimed: list[Write]
    _outbox: dict[str, Write] = field(init=False)
    """A copy that has the results so far, since a reply tells what became of the writes before it."""
    _verdicts: dict[str, Skip | ForgeError | None] = field(default_factory=dict)

    def send(self, deadline: Deadline) -> list[DeliveryResult]:
        """Sends them in order. Releases those that the deadline, the rate limit or an earlier write holds up."""
        self._outbox = {write.id: write for write in self.context.outbox.copies()}
        is_rate_limited = False
        results = []
        for write in self.claimed:
            earlier = self._writes(write.after)
            if is_rate_limited or not deadline.left or not all(other.settled for other in earlier):
                results.append(DeliveryResult(write.id, "released"))
                continue
            if self._question_stays_open(write):
                results.append(DeliveryResult(write.id, "needless"))
                continue
            try:
                result = self._send_once(write, final_form(self.context, write, earlier))
            except Exception as error:
                result = _given_up(write, error)
            results.append(result)
            result.settle(self._outbox[write.id])
            is_rate_limited = isinstance(result.error, RateLimited)
        return results

    def _writes(self, write_ids: list[str]) -> list[Write]:
        return [self._outbox[write_id] for write_id in write_ids if write_id in self._outbox]

    def _question_stays_open(self, close: Write) -> bool:
        """Says whether a write would close a question that has to be answered again. It follows the answer's reply."""
        chosen = [write for reply in self._writes(close.after) for write in self._writes(reply.after)]
        is_skipped = any(write.choice and write.skip and write.skip.keeps_open(write.choice) for write in chosen)
        return is_skipped or any(write.status == "failed" and not write.in_doubt for write in self._writes(close.needs))

    def _send_once(self, write: Write, action: Action) -> DeliveryResult:
        """Makes one write, unless it was made before."""
        tracker = self.tracker
        now = self.context.now
        can_be_read_back = verb_named(action.verb).can_be_read_back
        was_sent = False
        try:
            if write.only_if_open and not _is_open(tracker, action):
                return DeliveryResult(write.id, "dropped")
            acknowledged = self._find_acknowledgement(write)
            if not acknowledged and write.lost_attempts and not can_be_read_back:
                return _in_doubt(write)
            if not acknowledged and (skip := self._why_skipped(write)):
                return DeliveryResult(write.id, "skipped", skip=skip)
            if receipt := _find(tracker, write, now) or acknowledged:
                return DeliveryResult(write.id, "found", receipt)
            if _is_unsafe_to_repeat(tracker, write):
                raise Invalid(_never_confirmed(action))
            was_sent = True
            return DeliveryResult(write.id, "done", _perform(tracker, action, now))
        except Refused as error:
            return DeliveryResult(write.id, "released" if _may_work_later(write, error) else "failed", error=error)
        except ForgeError as error:
            if was_sent and not can_be_read_back:
                return _in_doubt(write)
            return DeliveryResult(write.id, "unknown" if was_sent else "released", error=error)

    def _find_acknowledgement(self, write: Write) -> Receipt | None:
        """Looks for the post that follows a write to say that it was done. After a rollback, only that may show it."""
        for other in self.claimed:
            if write.id in other.after and verb_named(other.action.verb).carries_marker:
                return _find(self.tracker, other, self.context.now)
        return None

    def _why_skipped(self, write: Write) -> Skip | None:
        """Checks a choice once, before its first write, so that it is done whole or not at all.

        Raises `ForgeError`, for each of the choice's writes, if its thread cannot be read.
        """
        if write.choice is None:
            return None
        if write.id not in self._verdicts:
            of_answer = [other for other in self._outbox.values() if other.command == write.command]
            together = [other for other in of_answer if other.choice == write.choice]
            verdict: Skip | ForgeError | None
            try:
                verdict = why_skipped(self.context, self.tracker, write.choice, together)
            except ForgeError as error:
                verdict = error
            self._verdicts |= {other.id: verdict for other in together}
        verdict = self._verdicts[write.id]
        if isinstance(verdict, ForgeError):
            raise verdict
        return verdict


def _given_up(write: Write, error: Exception) -> DeliveryResult:
    """Fails one write for a cause that is not GitHub's, so that the others still go out."""
    failure = as_failure(error)
    return DeliveryResult(write.id, "failed", error=Invalid(failure.message, failure.remedy))


def _find(tracker: Tracker, write: Write, now: datetime) -> Receipt | None:
    """Returns a receipt if the tracker already shows the write."""
    if not tracker.can_reach(write.action.repo):
        return None
    return verb_named(write.action.verb).find_done(tracker, write, write.cause_at - _CLOCK_SKEW, now)


def _in_doubt(write: Write) -> DeliveryResult:
    return DeliveryResult(write.id, "doubtful", error=ForgeError(_never_confirmed(write.action)))


def _never_confirmed(action: Action) -> str:
    return f"GitHub never confirmed this {action.verb.replace('_', ' ')}, and I will not repeat it"


def _is_open(tracker: Tracker, action: Action) -> bool:
    try:
        issue = tracker.issue(action.repo, action.number)
    except Gone:
        return False
    return issue.state == "open" and not issue.locked


def _perform(tracker: Tracker, action: Action, now: datetime) -> Receipt:
    """Raises only `ForgeError`, since after any other failure the write may have happened too."""
    verb = verb_named(action.verb)
    try:
        if tracker.can_reach(action.repo) or isinstance(verb, UnknownVerb):
            return verb.perform(tracker, action, now)
        return tracker.keep_unsent(action)
    except ForgeError:
        raise
    except Exception as error:
        failure = as_failure(error)
        raise ForgeError(failure.message, failure.remedy) from error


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
        return verb.most_refusals is None
    return isinstance(refusal, RateLimited)
