"""The commands that silence the bot and undo that: mute, unmute, pause and resume."""

import re
from dataclasses import dataclass

from six6_bot.modules.autoloop.commands.command import Command
from six6_bot.modules.autoloop.decision_queue import DecisionQueue, cite_command
from six6_bot.protocol.base import digest
from six6_bot.protocol.commands import command_named
from six6_bot.protocol.decisions import EVERYTHING, WORDS, Answer, Decision
from six6_bot.protocol.errors import Invalid
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.signals import LOCAL, thread_subject
from six6_bot.protocol.talk import message_of
from six6_bot.rules.model_finding import ModelFinding, finding_of
from six6_bot.rules.mute_or_pause import MuteOrPause
from six6_bot.rules.planted_seed import PlantedSeed
from six6_bot.rules.policy.mutes import is_muted, mutes_in_force, name_of_mute, pause_in_force, short_name
from six6_bot.store.files import SUBCONSCIOUS
from six6_bot.text.courtesy import without_courtesy
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import listing
from six6_bot.text.terms import terms
from six6_bot.text.times import UnclearTime
from six6_bot.text.times.commands import end_of

_ID = re.compile(r"[a-z][a-z0-9-]*-[0-9a-f]{8}(?:-\d+)?")
_ISSUE_REFERENCE = re.compile(
    r"""(?x) (?: (?P<site>https://[^/\ ]+/)? (?P<repo>[\w.-]+/[\w.-]+)? (?:\#|/issues/|/pull/|/discussions/) )?
    (?P<number>\d{1,9}) (?(site) (?:[/?\#]\S*)? )"""
)
"""A number, `owner/name#12`, or a link to a thread or to any part of one."""


@dataclass(frozen=True)
class MuteTarget:
    """What a mute is aimed at."""

    name: str
    topics: list[str]
    """The value for `Decision.muted`."""
    finding: Finding | None = None


def mute(queue: DecisionQueue, command: Command) -> None:
    target = _target(queue, command)
    for later in _later_commands(queue, command, "unmute"):
        if _argument(later).lower() == "all" or _is_aimed_at(queue, later, target):
            raise _overtaken_by(later)
    decision = _add_decision(queue, command, target)
    living = [seed for seed in queue.seeds if seed.status != "composted" and not (seed.planting and seed.planting.fate)]
    ideas = [seed.as_finding(queue.context.now) for seed in living]
    hidden = [finding for finding in [*queue.findings.open, *ideas] if is_muted(finding, [decision])]
    queue.reply(command, "muted", name=target.name, mute_id=decision.id, hidden=len(hidden))
    queue.thoughts.append(Thought(f"{command.actor} muted {target.name}", [cite_command(command)], id=decision.id))


def unmute(queue: DecisionQueue, command: Command) -> None:
    mutes = mutes_in_force(queue.decisions)
    if not mutes:
        raise Invalid("That is not muted", "Nothing is.")
    meant = _mutes_meant(queue, command, mutes)
    lifted = [decision for decision in meant if decision.raised_at <= command.at]
    if meant and not lifted:
        raise Invalid("That was muted after you wrote this, and the later command holds")
    if not lifted:
        choices = listing(f"{decision.id} ({name_of_mute(decision)})" for decision in mutes)
        raise Invalid("That is not muted", f"Give one of {choices}, or all.")
    for decision in lifted:
        decision.muted = []
    names = listing(map(name_of_mute, lifted))
    queue.reply(command, "unmuted", names=names)
    queue.thoughts.append(Thought(f"{command.actor} unmuted {names}", [cite_command(command)]))


def pause(queue: DecisionQueue, command: Command) -> None:
    written_at = queue.context.local(command.at)
    try:
        ends_at = end_of(command.argument, written_at, needs_until=True) if command.argument else None
    except UnclearTime as error:
        remedy = "Write it like `3d` or `until monday`. With no time, the pause lasts until `/six6 resume`."
        raise Invalid(str(error), remedy) from None
    _end_pause(queue, command)
    decision = _add_decision(queue, command, MuteTarget("everything", [EVERYTHING]))
    decision.expires_at = ends_at
    until = f"until {queue.context.when(ends_at)}" if ends_at else "until further notice"
    queue.reply(command, "paused", until=until)
    queue.thoughts.append(Thought(f"{command.actor} paused the bot {until}", [cite_command(command)]))


def resume(queue: DecisionQueue, command: Command) -> None:
    _end_pause(queue, command)
    queue.reply(command, "resumed")
    queue.thoughts.append(Thought(f"{command.actor} ended the pause", [cite_command(command)]))


def _later_commands(queue: DecisionQueue, command: Command, *names: str) -> list[Command]:
    """Returns the commands of these names that were given after this one, and yet were read before it.

    That happens in a backlog, of which the newest commands are read first.
    """
    journal = queue.context.world.journal
    message = journal.get(message_of(command.id)) or command
    earlier = [signal for signal in journal.after(0) if signal.seq < message.seq]
    commands = [Command.of(signal) for signal in earlier if signal.kind == "command" and signal.repo == command.repo]
    return [other for other in commands if other.name in names and other.at > command.at]


def _end_pause(queue: DecisionQueue, command: Command) -> None:
    """Ends the pause, if there is one. Raises `Invalid` if a later command holds, or there is nothing to resume."""
    if later := _later_commands(queue, command, "pause", "resume"):
        raise _overtaken_by(later[-1])
    if command.name == "resume" and not pause_in_force(queue.decisions, queue.context.now):
        raise Invalid("I am not paused")
    for decision in queue.decisions:
        if EVERYTHING in decision.muted:
            decision.muted = []


def _overtaken_by(later: Command) -> Invalid:
    return Invalid(f"I read this late, and the `{later.name}` that {later.actor} gave after it holds")


def _is_aimed_at(queue: DecisionQueue, command: Command, target: MuteTarget) -> bool:
    try:
        return not set(target.topics).isdisjoint(_target(queue, command).topics)
    except Invalid:
        return False


def _argument(command: Command) -> str:
    return command.argument.strip("`[]\"'. ")


def _mutes_meant(queue: DecisionQueue, command: Command, mutes: list[Decision]) -> list[Decision]:
    """Returns the mutes that `unmute` names: all, by their own id or name, by what `mute` takes, or by a muted id."""
    wanted = _argument(command)
    meant = [decision for decision in mutes if wanted.lower() in ("all", decision.id, name_of_mute(decision).lower())]
    if not meant and not _ID.fullmatch(wanted):
        topics = set(_target(queue, command).topics)
        meant = [decision for decision in mutes if topics.intersection(decision.muted)]
    return meant or [decision for decision in mutes if wanted in decision.muted]


def _target(queue: DecisionQueue, command: Command) -> MuteTarget:
    """Reads the command's argument as an id, an issue's number or words. None means the issue that it is on."""
    wanted = _argument(command)
    if not wanted:
        if not command.number:
            raise Invalid("Nothing was named", "Give an id, an issue's number, or words from a line of the brief.")
        return _thread_target(queue, command.subject, command.subject)
    if not command_named("mute").is_meant_by(command.argument, command.at):
        remedy = "Give only a thread, an id, or words in quotation marks. A mute lasts until `/six6 unmute`."
        raise Invalid(f'I cannot tell just what "{shorten(wanted, 100)}" names', remedy)
    name = without_courtesy(wanted)
    if finding := _finding_with_id(queue, name):
        return _finding_target(finding)
    if _ID.fullmatch(name):
        remedy = "It may have faded or been settled. `/six6 status` shows what is open."
        raise Invalid(f"Nothing open has the id {name}", remedy)
    if reference := _ISSUE_REFERENCE.fullmatch(name):
        number = int(reference["number"])
        spellings = {repo.lower(): repo for repo in (command.repo, *queue.context.access.watched)}
        repo = spellings.get((reference["repo"] or "").lower(), reference["repo"])
        # A bare number is one of the bot's Issues, or else is the watched project's, as the brief writes them.
        at_home = thread_subject(repo or command.repo, number)
        in_project = thread_subject(repo or queue.context.access.project, number)
        return _thread_target(queue, at_home, in_project)
    if not terms(wanted):
        raise Invalid("Those words are too common to mute", "Give words from a line of the brief.")
    words = " ".join(wanted.lower().split())
    return MuteTarget(f'"{shorten(wanted, 100)}"', [WORDS + words])


def _finding_with_id(queue: DecisionQueue, wanted: str) -> Finding | None:
    """Also looks among a model's thoughts, since not each of those has a line of its own."""
    thoughts = SUBCONSCIOUS.view(queue.context.store).all_entries()
    findings = [
        *queue.findings.open,
        *(decision.finding for decision in queue.decisions),
        *(seed.as_finding(queue.context.now) for seed in queue.seeds),
        *(finding_of(entry) for entry in thoughts if entry.origin == "model" and entry.evidence),
    ]
    return next((finding for finding in findings if finding.id == wanted), None)


def _thread_target(queue: DecisionQueue, at_home: str, in_project: str) -> MuteTarget:
    """Returns the matter of the bot's own Issue `at_home`, if there is one, and else the thread `in_project`."""
    if questions := [decision for decision in queue.asked_on(at_home) if decision.on_own_issue]:
        return _finding_target(questions[-1].finding)
    if seed := queue.seed_planted_as(at_home):
        return _finding_target(seed.as_finding(queue.context.now))
    access = queue.context.access
    is_number_enough = access.home in (access.project, LOCAL)
    return MuteTarget(in_project.removeprefix(access.project) if is_number_enough else in_project, [in_project])


def _finding_target(finding: Finding) -> MuteTarget:
    name = short_name(finding) or f'"{shorten(finding.summary, 80)}"'
    if finding.rule in (PlantedSeed.name, ModelFinding.name):
        return MuteTarget(name, [finding.id], finding)  # Its anchors are those of the trouble behind it.
    return MuteTarget(name, [finding.id, *(finding.topics or finding.anchors)], finding)


def _add_decision(queue: DecisionQueue, command: Command, target: MuteTarget) -> Decision:
    """Records a mute or a pause as a decision that is settled from the start."""
    decision_id = f"{command.name}-{digest(command.id, length=8)}"
    finding = Finding(
        id=decision_id,
        rule=MuteOrPause.name,
        thread="autoloop",
        origin="person",
        summary=target.name,
        importance=1,
        evidence=[cite_command(command)],
        since=command.at,
    )
    decision = Decision(
        id=decision_id,
        status="approved",
        question=f"{command.name.capitalize()} {target.name}",
        finding=finding,
        raised_at=command.at,
        repo=command.repo,
        answer=Answer(by=command.actor, at=command.at, url=command.url),
        settled_at=command.at,
        outcome="Done",
        muted=target.topics,
        matter=target.finding.for_keeping() if target.finding else None,
    )
    queue.decisions.append(decision)
    return decision
