"""Turns GitHub's payloads into signals, the same way for the API, a backup and the local tracker."""

import re
from datetime import datetime
from typing import Any

from six6_bot.protocol.base import digest
from six6_bot.protocol.commands import ParsedCommand, is_unreadable_answer
from six6_bot.protocol.forge import MEMBER_ASSOCIATIONS, Comment, Event, Issue, Milestone, Post, Release
from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.signals import GONE, MASKED, Signal, Trust, item_subject
from six6_bot.text.blame import blame_in
from six6_bot.text.duplicates import claimed_original
from six6_bot.text.excerpt import excerpt, own_words, readable
from six6_bot.text.forms import read_form
from six6_bot.text.inert import one_line, outside_line
from six6_bot.text.redact import has_secret, mask_secrets
from six6_bot.text.report_parts import lacking_in
from six6_bot.text.speech import speech_facts
from six6_bot.text.traces import fatal_line, trace

_LONG_EXCERPT = 1600
_SHORT_EXCERPT = 400
_LONGEST_COMMAND_NAME = 40
_MOST_REFERENCES = 10
_NEWCOMER_ASSOCIATIONS = ("FIRST_TIME_CONTRIBUTOR", "FIRST_TIMER")
_KIND_BY_EVENT = {
    "closed": "closed",
    "merged": "closed",
    "reopened": "reopened",
    "labeled": "labeled",
    "unlabeled": "unlabeled",
    "assigned": "triaged",
    "milestoned": "triaged",
}


def apparent_trust(post: Post) -> Trust:
    """Returns what the payload alone says of its author, with no request for their permissions."""
    if post.user.is_bot:
        return "bot"
    if post.author_association in MEMBER_ASSOCIATIONS:
        return "member"
    return "outsider"


def issue_signal(repo: str, issue: Issue, trust: Trust) -> Signal:
    """Returns the signal that an issue or pull request was opened."""
    is_pull = issue.pull_request is not None
    text = own_words(issue.body)
    facts: dict[str, str | bool] = {}
    answers = issue.body
    if not is_pull:
        form = read_form(readable(issue.body))
        answers = form.text
        facts |= _output_facts(answers) | _blame_facts(repo, answers)
        if lacking := lacking_in(answers):
            facts["lacks"] = " ".join(lacking)
        if claims := ". ".join(form.claims):
            facts["affirms"] = one_line(claims)[:_SHORT_EXCERPT]
    if is_pull and (fixes := fixed_numbers(repo, text)):
        facts["fixes"] = " ".join(map(str, fixes))
    if is_pull and issue.author_association in _NEWCOMER_ASSOCIATIONS:
        facts["first_contribution"] = True
    if is_pull and issue.author_association == "CONTRIBUTOR":
        facts["has_contributed"] = True
    beginning = excerpt(answers, _SHORT_EXCERPT if is_pull else _LONG_EXCERPT)
    if "…" in beginning and not is_pull:
        facts["whole_text"] = digest(answers.split(), length=8)
    return _item_signal(
        repo,
        issue.number,
        id_suffix="",
        kind="pull" if is_pull else "issue",
        at=issue.created_at,
        actor=issue.user.login,
        trust=trust,
        url=issue.html_url,
        title=outside_line(issue.title),
        excerpt=beginning,
        refs=referenced_numbers(repo, text),
        facts=facts,
    )


def _output_facts(text: str) -> dict[str, str]:
    """Returns what a failing program has printed in this text. An excerpt has only the start of a long log."""
    facts = {"fatal": fatal_line(text), "trace": trace(text)}
    return {name: value for name, value in facts.items() if value}


def _blame_facts(repo: str, text: str) -> dict[str, str]:
    blame = blame_in(text, _reference_pattern(repo))
    return {"blame": blame.sentence, "suspects": " ".join(blame.suspects)} if blame else {}


def closing_signal(repo: str, issue: Issue) -> Signal | None:
    """Returns the signal that an issue was closed, if it is. It does not say by whom, as the close event does."""
    if issue.state != "closed" or issue.closed_at is None:
        return None
    return _item_signal(
        repo,
        issue.number,
        id_suffix=_state_suffix("closed", issue.closed_at),
        kind="closed",
        at=issue.closed_at,
        url=issue.html_url,
        state="merged" if issue.pull_request and issue.pull_request.get("merged_at") else issue.state_reason,
    )


def gone_signal(repo: str, number: int, now: datetime) -> Signal:
    """Returns the signal that an issue was deleted or transferred, which counts as a close."""
    return _item_signal(repo, number, id_suffix=f":{GONE}", kind="closed", at=now, state=GONE)


def comment_signal(repo: str, comment: Comment, trust: Trust) -> Signal:
    """Returns the signal for a comment. What the comment only quotes is left out, unless there is nothing else."""
    text = own_words(comment.body)
    facts: dict[str, str | int | bool] = {**speech_facts(text)}
    original = claimed_original(text, _reference_pattern(repo), by_maintainer=trust in ("writer", "member"))
    if original is not None:
        facts["duplicate_of"] = original
    if "/pull/" not in comment.html_url and fatal_line(comment.body):
        facts |= _output_facts(readable(comment.body))
    if "/pull/" not in comment.html_url:
        facts |= _blame_facts(repo, readable(text))
    if trust == "writer" and is_unreadable_answer(comment.body):
        facts["may_be_answer"] = True
    return _item_signal(
        repo,
        comment.number,
        id_suffix=f":comment:{comment.id}",
        kind="comment",
        at=comment.created_at,
        actor=comment.user.login,
        trust=trust,
        url=comment.html_url,
        excerpt=excerpt(text or comment.body, _SHORT_EXCERPT),
        refs=referenced_numbers(repo, text),
        facts=facts,
    )


def named_original(repo: str, body: str) -> int | None:
    """Returns the issue that a comment names as the original, on an issue that is known to be a duplicate."""
    return claimed_original(own_words(body), _reference_pattern(repo), by_maintainer=True)


def comment_id(repo: str, comment: Comment) -> str:
    """Returns the id of the signal for a comment."""
    return f"{item_subject(repo, comment.number)}:comment:{comment.id}"


def command_signal(repo: str, comment: Comment, command: ParsedCommand) -> Signal:
    """Returns the signal for a writer's command.

    All versions of the comment give the same id, so it acts once, unless `edited_commands` gives it another.
    """
    return _item_signal(
        repo,
        comment.number,
        id_suffix=f":command:{comment.id}",
        kind="command",
        at=comment.updated_at,
        actor=comment.user.login,
        trust="writer",
        url=comment.html_url,
        state=command_name(command),
        excerpt=one_line(command.argument),
        facts=command_facts(command),
    )


def command_name(command: ParsedCommand) -> str:
    """Returns a command's name as it is stored."""
    return one_line(command.name)[:_LONGEST_COMMAND_NAME]


def command_facts(command: ParsedCommand) -> dict[str, str | int | bool]:
    """Returns what is stored of a command besides its name and its argument."""
    facts: dict[str, str | int | bool] = {
        "bare": command.bare,
        "taken_back": command.taken_back,
        "text": mask_secrets(command.text),
        MASKED: has_secret(command.argument or command.text),
        "further": one_line(command.further),
    }
    return {name: value for name, value in facts.items() if value}


def event_signal(repo: str, event: Event) -> Signal | None:
    """Returns the signal for a close, a merge, a reopening or a triage step.

    Triage by a bot or by the issue's author, as through an issue form, says nothing about maintainers and is left out.
    """
    kind = _KIND_BY_EVENT.get(event.event)
    issue = event.issue
    if kind is None or issue is None:
        return None
    trust = _event_trust(event, author=issue.user.login)
    label = event.label.name if event.label else ""
    person_asks_for_decision = label.lower() == NEEDS_DECISION and trust != "bot"
    if event.event == "merged":
        id_suffix = _state_suffix(kind, event.created_at)
        state = "merged"
    elif kind in ("closed", "reopened"):
        id_suffix = _state_suffix(kind, event.created_at)
        state = event.state_reason or issue.state_reason
    elif trust == "member" or person_asks_for_decision:
        # GraphQL gives an event no number.
        id_suffix = f":event:{event.id or digest(event.event, event.created_at, label, length=8)}"
        state = one_line(label)
    else:
        return None
    return _item_signal(
        repo,
        issue.number,
        id_suffix=id_suffix,
        kind=kind,
        at=event.created_at,
        actor=event.doer.login,
        trust=trust,
        url=issue.html_url,
        state=state,
    )


def reactions_signal(repo: str, issue: Issue, now: datetime, counts: dict[str, int]) -> Signal:
    """Returns the signal that the thumbs on an issue have changed."""
    return _item_signal(
        repo,
        issue.number,
        id_suffix=f":reactions:{now:%Y%m%d%H%M%S}",
        kind="reactions",
        at=now,
        url=issue.html_url,
        facts=counts,
    )


def milestone_signal(repo: str, milestone: Milestone, now: datetime) -> Signal:
    """Returns the signal for an open milestone, with its counts as they are now."""
    subject = f"{repo}:milestone:{milestone.number}"
    return Signal(
        id=subject,
        kind="milestone",
        at=now,
        repo=repo,
        subject=subject,
        number=milestone.number,
        trust="member",
        url=milestone.html_url,
        title=one_line(milestone.title),
        excerpt=f"{milestone.open_issues} open, {milestone.closed_issues} closed",
        state="open",
        due=milestone.due_on,
        facts={"open": milestone.open_issues, "closed": milestone.closed_issues},
    )


def release_signal(repo: str, release: Release) -> Signal | None:
    """Returns the signal for a published release. Prereleases are left out: a nightly one would be news every day."""
    if release.draft or release.prerelease or release.published_at is None:
        return None
    subject = f"{repo}:release:{release.id}"
    return Signal(
        id=subject,
        kind="release",
        at=release.published_at,
        repo=repo,
        subject=subject,
        trust="member",
        url=release.html_url,
        title=one_line(release.tag_name),
        excerpt=excerpt(release.body, _SHORT_EXCERPT),
    )


def _item_signal(repo: str, number: int, *, id_suffix: str, **fields: Any) -> Signal:
    """Returns a signal about an issue or pull request, whose id is its subject and the suffix."""
    subject = item_subject(repo, number)
    return Signal(id=subject + id_suffix, repo=repo, subject=subject, number=number, **fields)


def close_id(subject: str, at: datetime) -> str:
    """Returns the id of the signal for a close at this time."""
    return subject + _state_suffix("closed", at)


def _state_suffix(kind: str, at: datetime) -> str:
    return f":{kind}:{at:%Y%m%d%H%M%S}"


def _event_trust(event: Event, *, author: str) -> Trust:
    """Infers the actor's standing, which an event does not give: only a member merges, or acts on another's issue."""
    if event.doer.is_bot:
        return "bot"
    if event.doer.login != author or event.event == "merged":
        return "member"
    return "outsider"


def _reference_pattern(repo: str) -> str:
    """Returns a pattern for "#12" or a link to an issue of this repository. Its one group is the number."""
    return rf"(?:(?<![\w/&])#|/{re.escape(repo)}/(?:issues|pull)/)(\d{{1,9}})\b"


def fixed_numbers(repo: str, text: str) -> list[int]:
    """Returns the issues that a pull request's text says it closes, in the words that GitHub acts on."""
    keyword = r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? {0,3}(?:https://[\w.-]{1,100})?"
    numbers = re.findall(keyword + _reference_pattern(repo), text, re.IGNORECASE)
    return list(dict.fromkeys(map(int, numbers)))[:_MOST_REFERENCES]


def referenced_numbers(repo: str, text: str) -> list[int]:
    """Returns the first few threads of this repository that the text names."""
    numbers = [int(number) for number in re.findall(_reference_pattern(repo), text)]
    return list(dict.fromkeys(numbers))[:_MOST_REFERENCES]
