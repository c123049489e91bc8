"""Turns the options that a project wrote into those of a question about one thread."""

import re

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.own_rules import WHOEVER_ANSWERS, OwnOption
from six6_bot.rules.offers import action_on, track_it_at_home
from six6_bot.text.inert import paragraphs
from six6_bot.text.phrases import listing

_MENTION = re.compile(r"(?<![\w`/])@([A-Za-z0-9][\w/-]*)")


def is_possible(option: OwnOption, can_change_thread: bool) -> bool:
    """Says whether the bot can do all of it. It only reads Discussions and a watched project's threads."""
    return can_change_thread or not option.changes_the_thread


def as_option(option: OwnOption, finding: Finding, access: RepoAccess) -> Option:
    """Returns the option. Whatever the project has named it, its detail says all that it would do."""
    steps = _steps_on_thread(option, finding.evidence[0])
    if option.open_issue:
        steps.append(_opening_an_issue(option.open_issue, finding, access))
    detail = f"I {listing(step.detail for step in steps)}"
    if notified := dict.fromkeys(_MENTION.findall(option.comment or "")):
        detail += f". The comment notifies {listing(notified)}"
    return Option(
        effect="write",
        name=option.name or listing(step.name for step in steps).capitalize(),
        detail=detail,
        quote=paragraphs(option.comment or ""),  # It must notify nobody before the yes.
        done=f"I {listing(step.done for step in steps)}",
        actions=[action for step in steps for action in step.actions],
    )


def _steps_on_thread(option: OwnOption, thread: Evidence) -> list[Option]:
    """Returns each change to the thread as an option of its own, worded so that several can be joined."""
    steps: list[Option] = []

    def add(verb: str, name: str, detail: str, done: str, **fields: object) -> None:
        action = action_on(thread, verb, **fields)
        steps.append(Option(effect="write", name=name, detail=detail, done=done, actions=[action]))

    it = thread.label
    if option.comment:
        add("comment", "comment", f"post this on {it}", f"commented on {it}", body=option.comment)
    if option.label:
        labels = listing(f'"{label}"' for label in option.label)
        add("label", "label it", f"label {it} as {labels}", f"labelled {it}", labels=option.label)
    if option.unlabel:
        what = f'the label "{option.unlabel}" off {it}'
        add("unlabel", "take a label off", f"take {what}", f"took {what}", labels=[option.unlabel])
    if option.assign == [WHOEVER_ANSWERS]:
        add("assign", "take it", f"assign {it} to whoever answers", f"assigned {it} to you")
    elif option.assign:
        whom = f"{it} to {listing(option.assign)}"
        add("assign", "assign it", f"assign {whom}", f"assigned {whom}", assignees=option.assign)
    if option.close:
        how = option.close.replace("-", " ")
        add("close", "close it", f"close {it} as {how}", f"closed {it}", reason=option.close.replace("-", "_"))
    if option.reopen:
        add("reopen", "reopen it", f"reopen {it}", f"reopened {it}")
    return steps


def _opening_an_issue(title: str, finding: Finding, access: RepoAccess) -> Option:
    step = track_it_at_home(finding, access, title)
    step.name = step.name.lower()
    step.detail = step.detail.removeprefix("I ")
    step.done = step.done.removeprefix("I ")
    return step
