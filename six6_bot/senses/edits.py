"""Notices that an issue's title, text, labels or assignees are no longer what the bot has stored."""

from six6_bot.project.item import TrackerItem
from six6_bot.protocol.base import digest
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.signals import FACTS_OF_THE_TEXT, Signal
from six6_bot.senses import payloads
from six6_bot.senses.item_signals import ItemSignals
from six6_bot.text.inert import one_line
from six6_bot.text.redact import MASK


def edit_signal(item: TrackerItem, issue: Issue) -> Signal | None:
    """Returns an `edited` signal if the title or the excerpt has changed. It has an excerpt only if that has."""
    opening = item.opened
    present = payloads.issue_signal(opening.repo, issue, opening.trust)
    has_new_output = bool(present.facts.get("fatal")) != bool(opening.facts.get("fatal"))
    has_new_claims = present.facts.get("affirms") != opening.facts.get("affirms")
    has_new_ending = "whole_text" in opening.facts and present.facts.get("whole_text") != opening.facts["whole_text"]
    has_new_text = has_new_output or has_new_ending or has_new_claims or not _is_same(opening.excerpt, present.excerpt)
    text_facts = {name: value for name, value in present.facts.items() if name in FACTS_OF_THE_TEXT}
    has_new_title = not _is_same(item.title, present.title)
    if not has_new_title and not has_new_text:
        return None
    changes = {
        # The time is part of the id, since an edit can bring an earlier version back.
        "id": f"{opening.id}:edited:{digest(issue.updated_at, present.title, present.excerpt, length=8)}",
        "kind": "edited",
        "title": present.title if has_new_title else item.title,
        "at": issue.updated_at,
        "excerpt": present.excerpt if has_new_text else "",
        "facts": {"new_text": True, **text_facts} if has_new_text else {},
    }
    return opening.model_copy(update=changes)


def fields_signal(repo: str, item: TrackerItem | None, issue: Issue, *, was_relabelled: bool) -> Signal | None:
    """Returns an open thread's labels and assignees, unless they are the known ones.

    With `was_relabelled` the known ones are about to change, and a bot may have changed them back.
    """
    labels = [one_line(label.name) for label in issue.labels]
    assignees = [user.login for user in issue.assignees]
    has_known_labels = set(labels) == set(item.labels if item else [])
    has_known_assignees = set(assignees) == set(item.assignees if item else [])
    if issue.state != "open" or (has_known_labels and has_known_assignees and not was_relabelled):
        return None
    return ItemSignals(repo, issue.number, issue.html_url).fields(issue.updated_at, labels, assignees)


def _is_same(stored: str, present: str) -> bool:
    """Says whether a text is the stored one, in which push protection may have put masks."""
    if stored.count(MASK) <= present.count(MASK):
        return stored == present
    return all(part in present for part in stored.split(MASK))
