"""Assesses each new issue by the project's history: its likely originals, its labels, and whether it is severe."""

from collections import defaultdict

from six6_bot.modules import Context
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.signals import EDITED, HISTORY, Signal
from six6_bot.store.files import advance_reader, reader_position
from six6_bot.threads.thread import Thread
from six6_bot.threads.world import World

READER = "assessing"
_MOST_OLD_ASSESSED = 500
"""How many of the issues that were open before the bot came are assessed. The newest go first."""


def run(context: Context) -> list[Thought]:
    world = context.world
    issues_by_repo: dict[str, dict[Thread, None]] = defaultdict(dict)
    signals = world.journal.after(reader_position(context.store, READER))
    for signal in signals:
        for issue in _issues_to_assess(world, signal):
            issues_by_repo[issue.repo][issue] = None
    for repo, issues in issues_by_repo.items():
        old = sorted((each for each in issues if each.opened.background and each.is_open), key=lambda old: old.number)
        _assess(world, repo, old[-_MOST_OLD_ASSESSED:] + [issue for issue in issues if not issue.opened.background])
    if signals:
        advance_reader(context.store, READER, world.journal.head)
    if issues_by_repo and context.is_idle:
        return [Thought("Compared new issues with the earlier ones").as_bookkeeping()]
    return []


def _issues_to_assess(world: World, signal: Signal) -> list[Thread]:
    """Returns an issue that is new or says something new, and the open ones once all of the past is read."""
    if signal.kind == HISTORY and signal.state == "whole":
        return [issue for issue in world.open_issues() if issue.repo == signal.repo]
    issue = world.thread(signal.subject) if signal.kind in ("issue", EDITED, "comment") else None
    if issue is None or not issue.is_issue or issue.is_gone or issue.is_writers_conversation:
        return []
    is_severe_by_a_comment = issue.cue.endswith("comment")
    return [issue] if signal.kind != "comment" or is_severe_by_a_comment else []


def _assess(world: World, repo: str, issues: list[Thread]) -> None:
    if not issues:
        return
    assessor = world.assessor(repo)
    # An issue that is being assessed must not be its own example, nor one whose labels are only its form's.
    unjudged = {issue.number for issue in issues if not issue.opened.background}
    for each in world.open_threads():
        if each.is_issue and each.repo == repo and (each.cue or not each.opened.background) and not each.is_handled:
            unjudged.add(each.number)
    assessor.learn(unjudged)
    for issue in issues:
        issue.assessment = assessor.assess(issue)
        issue.note_change()
    world.storage.save(issues)
