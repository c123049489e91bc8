"""Follows a planted seed's Issue, and records what became of it. The seed stores that as its `fate`.

If the Issue offers a change, a maintainer's yes opens it as a pull request, which is followed too.
"""

import re
from datetime import timedelta

from six6_bot.modules import Context
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.outbox import RESULT, Action, Write
from six6_bot.protocol.seeds import Fate, Planting, Seed
from six6_bot.protocol.signals import Signal, thread_subject
from six6_bot.text.inert import one_line
from six6_bot.text.templates import render
from six6_bot.threads.event import News

_IGNORED_AFTER = timedelta(days=30)
_TOO_OLD_TO_JUDGE = timedelta(days=90)
_FATE_IN_WORDS: dict[Fate, str] = {"done": "Done", "declined": "Declined", "closed": "Closed with no verdict"}


def follow(lab: Lab, seed: Seed) -> None:
    """Records the votes on a seed's Issue, and whether it was ignored, approved, rejected, closed or reopened.

    It reads all of the Issue's signals and not only the new ones, since a close may be read before the receipt.
    """
    seed.planting = seed.planting or _planted_by_another_program(lab.context, seed)
    planting = seed.planting
    if planting is None:
        return
    signals = lab.context.world.happened_on(thread_subject(planting.repo, planting.number))
    _follow_pull(lab, seed, planting)
    _record_if_ignored(lab, seed, planting, signals)
    _record_votes(lab, seed, planting, signals)
    # "Close with comment" gives two signals in one second, and the command says more.
    for signal in sorted(signals, key=lambda signal: (signal.at, signal.kind != "command", signal.seq)):
        if isinstance(signal, Signal) and signal.kind == "command" and signal.state == "approve":
            _take_yes(lab, seed, planting, signal)
        elif planting.fate_at is None or signal.at > planting.fate_at:
            _apply_signal(lab, seed, planting, signal)


def _planted_by_another_program(context: Context, seed: Seed) -> Planting | None:
    home = context.access.home
    url_match = re.search(rf"(?i)/{re.escape(home)}/issues/(\d+)$", seed.planted_issue_url or "")
    if seed.status != "planted" or url_match is None:
        return None
    return Planting(repo=home, number=int(url_match[1]), at=time_of(seed.created_at) or context.now)


def _record_if_ignored(lab: Lab, seed: Seed, planting: Planting, signals: list[News]) -> None:
    """Reports, once, that no maintainer has reacted for a long time to an Issue that was the bot's own idea."""
    context = lab.context
    age = context.now - planting.at
    if not context.settings.attention.learn or not _IGNORED_AFTER <= age < _TOO_OLD_TO_JUDGE:
        return
    if planting.fate or planting.ignored or seed.by_hand:
        return
    if any(signal.by_maintainer or (isinstance(signal, Signal) and signal.facts.get("swing")) for signal in signals):
        return
    if context.partly_read_repos():
        return  # A reply may be among the comments that are not read yet.
    planting.ignored = True
    lab.add_thought(seed, f"No maintainer has reacted in {_IGNORED_AFTER.days} days")
    lab.emit_event(seed, "seed-ignored")


def _record_votes(lab: Lab, seed: Seed, planting: Planting, signals: list[News]) -> None:
    """Copies the latest count of thumbs up and down, if it has changed."""
    counts = [signal for signal in signals if isinstance(signal, Signal) and signal.kind == "reactions"]
    if not counts:
        return
    up = int(counts[-1].facts["up"])
    down = int(counts[-1].facts["down"])
    if up != planting.up or down != planting.down:
        planting.up = up
        planting.down = down
        lab.add_thought(seed, f"Thumbs are {up} up and {down} down")


def _apply_signal(lab: Lab, seed: Seed, planting: Planting, signal: News) -> None:
    """Changes the seed's fate if the signal rejects, closes or reopens its Issue."""
    cause = Evidence.of(signal, f"#{planting.number}")
    is_rejection = signal.kind == "command" and signal.state == "reject"
    if is_rejection and planting.fate != "declined":
        decline(lab, seed, comment=cause, reason=signal.excerpt)
    elif signal.kind == "closed" and not planting.fate:
        if signal.trust != "writer" or signal.state == "duplicate":
            _record_fate(lab, seed, "closed", cause=cause)
        elif signal.state == "not_planned":
            _record_fate(lab, seed, "declined", cause=cause, reason="closed as not planned")
        else:
            _record_fate(lab, seed, "done", cause=cause)
    elif signal.kind == "reopened" and planting.fate:
        planting.fate = None
        planting.fate_at = signal.at
        lab.add_thought(seed, "Reopened", [cause])
        lab.emit_event(seed, "seed-reopened", cause=cause)


def decline(lab: Lab, seed: Seed, *, comment: Evidence | None, reason: str) -> None:
    """Records that a maintainer declined a seed. Closes its Issue, or composts it if it has none."""
    _record_fate(lab, seed, "declined", cause=comment, reason=one_line(reason))
    if seed.planting is None:
        seed.status = "composted"
    elif seed.planting.repo == lab.context.access.home:
        _queue_closing(lab, seed, seed.planting, comment)


def _queue_closing(lab: Lab, seed: Seed, planting: Planting, comment: Evidence | None) -> None:
    """Queues the write that closes a seed's Issue. If a comment asked for it, the reply to that goes first."""
    context = lab.context
    reply_ids = []
    if comment:
        has_pull = bool(planting.pull) or any(write.status != "failed" for write in _pull_writes(lab, seed))
        reply_ids.append(context.reply(comment, "rejected_after_yes" if has_pull else "rejected", pull=planting.pull))
    close = Action(verb="close", repo=planting.repo, number=planting.number, reason="not_planned")
    write_id = digest(comment.id if comment else context.now, seed.id, "close")
    context.enqueue(write_id, close, context.now, after=reply_ids)


def _pull_writes(lab: Lab, seed: Seed) -> list[Write]:
    """Returns the writes that open the pull request for a seed's change."""
    if seed.growth is None or seed.growth.change is None:
        return []
    branch = seed.growth.change.actions[0].branch
    return [write for write in lab.context.outbox.writes() if write.action.branch == branch]


def _record_fate(lab: Lab, seed: Seed, fate: Fate, *, cause: Evidence | None, reason: str = "") -> None:
    if seed.planting:
        seed.planting.fate = fate
        seed.planting.fate_at = cause.at if cause else lab.context.now
    text = _FATE_IN_WORDS[fate]
    if reason:
        text += f" ({reason})"
    lab.add_thought(seed, text, [cause] if cause else [])
    lab.emit_event(seed, f"seed-{fate}", reason=reason, cause=cause)


def _take_yes(lab: Lab, seed: Seed, planting: Planting, command: Signal) -> None:
    """Opens the pull request that the seed's Issue offers, or says why not. Each yes is dealt with once."""
    change = seed.growth.change if seed.growth else None
    if change is None or command.id in planting.approvals or planting.repo != lab.context.access.home:
        return
    planting.approvals.append(command.id)
    cause = Evidence.of(command, f"#{planting.number}")
    if obstacle := _obstacle(lab, seed, planting, command):
        lab.context.reply(cause, "no_pull", why=obstacle)
        lab.add_thought(seed, f"No pull request for the yes of {command.actor}", [cause])
    else:
        _queue_pull(lab.context, planting, change.actions[0], command)
        lab.add_thought(seed, f"{command.actor} approved its change", [cause])


def _obstacle(lab: Lab, seed: Seed, planting: Planting, command: Signal) -> str:
    if planting.pull or any(not write.settled for write in _pull_writes(lab, seed)):
        return "This change has had its yes already"
    if planting.fate:
        return "This idea is settled"
    if command.facts.get("taken_back") or command.excerpt not in ("", "1"):
        return "I could not tell whether that is a yes to the diff as it stands"
    return ""


def _queue_pull(context: Context, planting: Planting, offered: Action, command: Signal) -> None:
    """Queues the pull request, and then the reply that says how it went."""
    body = render("posts/pull", number=planting.number, base=offered.commit, closes=True)
    pull = offered.model_copy(update={"body": body})
    pull_id = context.enqueue(digest(command.id, pull.verb), pull, command.at, command=command.id)
    text = render("replies/pull_opened", result=RESULT)
    reply = Action(verb="comment", repo=planting.repo, number=planting.number, body=text)
    failure = render("replies/pull_failed")
    context.enqueue(digest(command.id, "comment"), reply, command.at, after=[pull_id], body_on_failure=failure)


def _follow_pull(lab: Lab, seed: Seed, planting: Planting) -> None:
    """Records the pull request's number and its end.

    A merge carries the idea out. A close without one counts against its kind, and leaves the idea open.
    """
    receipt = next((write.receipt for write in _pull_writes(lab, seed) if write.receipt), None)
    if receipt and not planting.pull:
        planting.pull = receipt.number
        lab.add_thought(seed, f"Its change is the draft pull request #{receipt.number}")
    pull = lab.context.world.own_thread(thread_subject(planting.repo, planting.pull)) if planting.pull else None
    if pull is None or pull.last_state is None or not pull.closed or planting.pull_fate == "merged":
        return
    cause = Evidence.of(pull.last_state, f"#{planting.pull}")
    if pull.is_merged:
        planting.pull_fate = "merged"
        _record_fate(lab, seed, "done", cause=cause, reason=f"#{planting.pull} was merged")
    elif planting.pull_fate is None:
        planting.pull_fate = "closed"
        lab.add_thought(seed, f"#{planting.pull} was closed without a merge", [cause])
        lab.emit_event(seed, "seed-pull-closed", cause=cause)
