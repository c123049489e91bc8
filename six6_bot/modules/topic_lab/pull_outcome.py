"""Opens the pull request that a seed's Issue offers once a maintainer says yes, and follows what becomes of it."""

from six6_bot.modules.topic_lab.issue_outcome import pull_writes, record_fate
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.base import digest
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.outbox import RESULT, Action, Write
from six6_bot.protocol.seeds import Planting, Seed
from six6_bot.protocol.signals import Signal, thread_subject
from six6_bot.text.templates import render


def follow(lab: Lab, seed: Seed) -> None:
    planting = seed.planting
    if planting is None or seed.growth is None or planting.repo != lab.context.access.home:
        return
    if seed.growth.change:
        _note_opened(lab, seed, planting)
        _take_approvals(lab, seed, planting, seed.growth.change.actions[0])
    if planting.pull and planting.pull_fate != "merged":
        _note_end(lab, seed, planting)


def _note_opened(lab: Lab, seed: Seed, planting: Planting) -> None:
    receipt = next((write.receipt for write in pull_writes(lab, seed) if write.receipt), None)
    if receipt and not planting.pull:
        planting.pull = receipt.number
        lab.add_thought(seed, f"Its change is the draft pull request #{receipt.number}")


def _take_approvals(lab: Lab, seed: Seed, planting: Planting, offered: Action) -> None:
    for command in lab.context.world.commands_on(thread_subject(planting.repo, planting.number)):
        if command.state != "approve" or command.id in planting.approvals:
            continue
        planting.approvals.append(command.id)
        cause = Evidence.of(command, f"#{planting.number}")
        if obstacle := _obstacle(lab, seed, planting, command):
            lab.context.reply(cause, "no_pull", why=obstacle)
            lab.add_thought(seed, f"No pull request for the yes of {command.actor}", [cause])
        else:
            _queue(lab, planting, offered, command)
            lab.add_thought(seed, f"{command.actor} approved its change", [cause])


def _obstacle(lab: Lab, seed: Seed, planting: Planting, command: Signal) -> str:
    if planting.pull or any(not write.settled for write in pull_writes(lab, seed)):
        return "This change has had its yes already"
    if planting.fate or _follows_a_no(lab, planting, command):
        return "This idea is settled"
    if command.facts.get("taken_back") or command.excerpt not in ("", "1"):
        return "I could not tell whether that is a yes to the diff as it stands"
    return ""


def _follows_a_no(lab: Lab, planting: Planting, command: Signal) -> bool:
    """Says whether a no came before this yes, and has yet to be recorded as the idea's fate."""
    earlier = [news for news in lab.context.world.happened_on(command.subject) if news.at < command.at]
    unrecorded = [signal for signal in earlier if planting.fate_at is None or signal.at > planting.fate_at]
    return any(signal.state in ("reject", "not_planned") for signal in unrecorded)


def _queue(lab: Lab, planting: Planting, offered: Action, command: Signal) -> None:
    """Queues the pull request, and then the reply that says how it went."""
    body = render("posts/pull", number=planting.number, base=offered.commit, closes=True)
    action = offered.model_copy(update={"body": body})
    pull = Write(id=digest(command.id, action.verb), action=action, queued_at=lab.context.now, cause_at=command.at)
    pull.command = command.id
    text = render("replies/pull_opened", result=RESULT)
    reply = Write(
        id=digest(command.id, "comment"),
        action=Action(verb="comment", repo=planting.repo, number=planting.number, body=text),
        queued_at=pull.queued_at,
        cause_at=command.at,
        after=[pull.id],
        body_on_failure=render("replies/pull_failed"),
    )
    lab.context.outbox.add(pull)
    lab.context.outbox.add(reply)


def _note_end(lab: Lab, seed: Seed, planting: Planting) -> None:
    """A merge carries the idea out. A close without one counts against its kind, and leaves the idea open."""
    pull = lab.context.world.own_thread(thread_subject(planting.repo, planting.pull))
    if pull is None or pull.last_state is None or not pull.closed:
        return
    cause = Evidence.of(pull.last_state, f"#{planting.pull}")
    if pull.is_merged:
        planting.pull_fate = "merged"
        record_fate(lab, seed, "done", cause=cause, reason=f"#{planting.pull} was merged")
    elif planting.pull_fate is None:
        planting.pull_fate = "closed"
        lab.add_thought(seed, f"#{planting.pull} was closed without a merge", [cause])
        lab.emit_event(seed, "seed-pull-closed", cause=cause)
