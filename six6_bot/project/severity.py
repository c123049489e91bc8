"""Tells whether a report is severe: by its labels, by the project's history, or by its own words."""

from dataclasses import dataclass
from functools import partial

from six6_bot.project.item import TrackerItem
from six6_bot.project.label_names import SEVERE, severe_kind
from six6_bot.text.cues import Cue, Part, cue_in, is_no_report
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import listing

_LONGEST_CUE = 60


@dataclass(frozen=True)
class Severity:
    kind: str
    """Such as "a crash"."""
    reason: str
    """Such as "like #4 and #9, which you labelled crash"."""


def severity_of(item: TrackerItem) -> Severity | None:
    """Returns what makes a report severe, or None. That can change, as when somebody posts the backtrace."""
    return item.remembered("severity", lambda: _by_label(item) or _by_history(item) or _by_own_words(item))


def own_cue(item: TrackerItem) -> tuple[Part, Cue] | None:
    """Returns the words in which a report calls itself severe, and where they stand."""
    return item.remembered("cue", partial(_find_cue, item))


def _by_label(item: TrackerItem) -> Severity | None:
    """A label that only the reporter's form has set counts if the owner has listed it as severe."""
    listed = item.conventions.severe_labels
    for label in item.labels:
        if kind := severe_kind(label, listed):
            change = item.last_change_of(label.lower())
            is_by_maintainer = change is not None and item.people.is_by_maintainer(change)
            if listed or is_by_maintainer or item.opened.background:
                return Severity(kind, f"labelled {label}")
    return None


def _by_history(item: TrackerItem) -> Severity | None:
    learned = item.assessment.severe if item.assessment else None
    if learned is None or _had_severe_label_removed(item):
        return None
    examples = listing(f"#{number}" for number in learned.like) or "those"
    reason = f"like {examples}, which you labelled {learned.label}"
    found = own_cue(item)
    return Severity(found[1].kind if found else severe_kind(learned.label, []) or SEVERE, reason)


def _had_severe_label_removed(item: TrackerItem) -> bool:
    removals = [signal for signal in item.signals if signal.kind == "unlabeled"]
    return any(severe_kind(removal.state, item.conventions.severe_labels) for removal in removals)


def _by_own_words(item: TrackerItem) -> Severity | None:
    found = own_cue(item)
    if found is None:
        return None
    _, cue = found
    if item.assessment and cue.kind in item.assessment.false_alarms:
        return None
    return Severity(cue.kind, f'"{shorten(cue.words, _LONGEST_CUE)}" in the report')


def _find_cue(item: TrackerItem) -> tuple[Part, Cue] | None:
    if is_no_report(item.title):
        return None
    facts = item.opened.facts
    texts: list[tuple[Part, str]] = [
        ("title", item.conventions.boilerplate.remove_from(item.title)),
        ("title", str(facts.get("affirms", ""))),
        ("body", str(facts.get("fatal", ""))),
        ("body", item.own_text),
    ]
    for comment in item.comments:
        if not item.people.is_by_maintainer(comment):
            texts += [("comment", str(comment.facts.get("fatal", ""))), ("comment", comment.excerpt)]
    for part, text in texts:
        if cue := cue_in(part, text):
            return part, cue
    return None
