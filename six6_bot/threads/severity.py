"""Tells whether a report is severe: by its labels, by the project's history, or by its own words."""

from functools import partial
from typing import NamedTuple

from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import listing
from six6_bot.threads.label_names import severe_kind
from six6_bot.threads.posts.cues import VULNERABILITY, Cue, Part, cue_in, is_no_report
from six6_bot.threads.thread import Thread

_LONGEST_CUE = 80
_UNNAMED = "a possibly severe fault"
"""Stands for the kind where neither a label nor the report's own words state one."""


class Severity(NamedTuple):
    kind: str
    """Such as "a crash"."""
    reason: str
    """Such as "like #4 and #9, which you labelled crash"."""
    unsure_words: str = ""
    """The report's words, for the reader to judge, where they only may mean something severe."""
    is_labelled: bool = False


def severity_of(item: Thread) -> Severity | None:
    """Returns what makes a report severe, or None. That can change, as when somebody posts the backtrace."""
    return item.remembered("severity", lambda: _by_label(item) or _by_history(item) or _by_own_words(item))


def own_cue(item: Thread) -> tuple[Part, Cue] | None:
    """Returns the words in which a report calls itself severe, and where they stand."""
    return item.remembered("cue", partial(_find_cue, item))


def _by_label(item: Thread) -> Severity | None:
    """A label that only the reporter's form has set counts if the owner has listed it as severe."""
    listed = item.project.severe_labels
    for label in item.labels:
        if kind := severe_kind(label, listed):
            change = item.last_change_of(label.lower())
            is_by_maintainer = change is not None and item.people.is_by_maintainer(change)
            if listed or is_by_maintainer or item.opened.background:
                # "security" is also the label of wishes and chores in that field.
                is_a_field = kind == VULNERABILITY and "security" in label.lower() and not own_cue(item)
                return Severity("a security matter" if is_a_field else kind, f"labelled {label}", is_labelled=True)
    return None


def _by_history(item: Thread) -> Severity | None:
    learned = item.assessment.severe if item.assessment else None
    if learned is None or _had_severe_label_removed(item):
        return None
    examples = listing(f"#{number}" for number in learned.like) or "those"
    reason = f"like {examples}, which you labelled {learned.label}"
    found = own_cue(item)
    return Severity(found[1].kind if found and found[1].is_sure else _UNNAMED, reason)


def _had_severe_label_removed(item: Thread) -> bool:
    removals = [removal for removal in item.of_kind("unlabeled") if item.people.is_by_maintainer(removal)]
    return any(severe_kind(removal.state, item.project.severe_labels) for removal in removals)


def _by_own_words(item: Thread) -> Severity | None:
    found = own_cue(item)
    if found is None:
        return None
    part, cue = found
    if item.assessment and cue.kind in item.assessment.false_alarms:
        return None
    words = shorten(cue.words, _LONGEST_CUE)
    reason = f'"{words}" in the report'
    if cue.is_sure:
        return Severity(cue.kind, reason)
    return Severity(_UNNAMED, reason, unsure_words="" if part == "title" else words)


def _find_cue(item: Thread) -> tuple[Part, Cue] | None:
    if is_no_report(item.title):
        return None
    texts: list[tuple[Part, str]] = [
        ("title", item.project.boilerplate.remove_from(item.title)),
        ("title", item.opened.affirms),
        ("body", item.opened.fatal),
        ("body", item.own_text),
    ]
    for comment in item.comments:
        if not item.people.is_by_maintainer(comment):
            texts += [("comment", comment.fatal), ("comment", comment.excerpt)]
    found = [(part, cue) for part, text in texts if (cue := cue_in(part, text))]
    return max(found, key=lambda pair: pair[1].is_sure, default=None)
