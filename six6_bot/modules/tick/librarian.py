"""The Librarian's rules: reports that were dropped, and troubles that keep coming back."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.modules.tick.scene import RuleFunction, Scene, fair_share, finding_id, title_of
from six6_bot.project.severity import Severity, severity_of
from six6_bot.project.troubles import TROUBLE_SPAN, central, cost_of, reporters, seen_before, troubles
from six6_bot.project.world import TrackerItem
from six6_bot.protocol.findings import Finding
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import count, sentence, span

_ORDINARY_NEWS = timedelta(days=21)
"""After this long, an ordinary report with no reply is backlog, which the tracker already shows."""
_RECURRING_NEWS = timedelta(days=7)
_NOTICE_SPAN = timedelta(days=14)


def unanswered(scene: Scene) -> Iterator[Finding]:
    """A severe report and a likely duplicate are shown at once, any other after a few days."""
    horizon = scene.world.log.horizon
    waiting = [
        item
        for item in scene.world.open_issues()
        if not (item.maintainer_actions or item.duplicate_of or "comments_unread" in item.opened.facts)
        and item.opened.trust == "outsider"
        and (horizon is None or item.opened.at >= horizon)
    ]
    severe = [item for item in waiting if severity_of(item)]
    ordinary = [item for item in waiting if not severity_of(item) and scene.within(item.opened.at, _ORDINARY_NEWS)]
    # A flood comes last, so the oldest severe ones stay: they may have a question open.
    for item in sorted(fair_share(severe) + fair_share(ordinary[::-1]), key=lambda item: item.opened.at):
        opened, severity = item.opened, severity_of(item)
        earlier = seen_before(scene.world, item)[:3]
        if severity or earlier or scene.reached(opened.at + scene.settings.rules.unanswered_after):
            yield _report(scene, item, severity, earlier)


def _report(scene: Scene, item: TrackerItem, severity: Severity | None, earlier: list[TrackerItem]) -> Finding:
    opened = item.opened
    others = {comment.actor: comment for comment in item.comments if comment.actor != opened.actor}
    parts = [f"{scene.name(item)} {title_of(item)}"]
    if earlier:
        closed = "closed " if all(other.closed for other in earlier) else ""
        parts.append(f"Looks like {closed}{scene.names(earlier)}")
        parts += _past_decision(scene, earlier)
    if len(others) > 1:
        parts.append(f"{len(others)} others have commented")
    may_ask = severity is not None and not opened.background
    return Finding(
        id=finding_id("report", item.subject),
        rule="report",
        thread="watcher" if severity else "librarian",
        repo=opened.repo,
        summary=" ".join([*map(sentence, parts[:-1]), parts[-1]]),
        reason=f'"{shorten(severity.cue, 60)}" in the report, and no maintainer\'s reaction'
        if severity
        else "no maintainer's reaction",
        importance=(7 if severity else 3) + bool(earlier) + (len(others) > 1),
        anchors=[item.subject],
        evidence=[scene.world.cite_item(other) for other in [item, *earlier]],
        since=opened.at,
        severe=severity is not None,
        ask=may_ask and scene.reached(opened.at + scene.settings.questions.report_grace),
        facts={"kind": severity.kind, "excerpt": shorten(opened.excerpt, 300)} if severity else {},
    )


def _past_decision(scene: Scene, earlier: list[TrackerItem]) -> list[str]:
    subjects = {item.subject for item in earlier}
    for decision in reversed(scene.decisions):
        if decision.answer and subjects & {item.subject for item in decision.finding.evidence}:
            return [f"Decided on {scene.day(decision.answer.at)}: {decision.outcome}"]
    return []


def recurring(scene: Scene) -> Iterator[Finding]:
    recent = fair_share(scene.recent_issues(_RECURRING_NEWS)[::-1])[::-1]
    for items in troubles(scene.world, recent, TROUBLE_SPAN, scene.settings.rules.recurring_people):
        scene.wake(items[-1].opened.at + _RECURRING_NEWS)
        yield _trouble(scene, central(scene.world, items), items)


def _trouble(scene: Scene, main: TrackerItem, items: list[TrackerItem]) -> Finding:
    duplicates = [
        item
        for item in scene.world.duplicates_of(main)
        if not item.opened.background and scene.within(item.opened.at, _NOTICE_SPAN)
    ]
    # People search open issues only, so a closed original keeps drawing duplicates. That is worth a question.
    hidden = all(item.closed for item in items) and len(reporters(duplicates)) >= scene.settings.rules.recurring_people
    rest = [item for item in items if item is not main]
    people = count(len(reporters(items)), "person", "people")
    state = "All are closed" if all(item.closed for item in items) else f"{sum(not i.closed for i in items)} still open"
    return Finding(
        id=finding_id("recurring", items[0].subject),
        rule="recurring",
        thread="librarian",
        repo=main.opened.repo,
        summary=f"{sentence(f'{scene.name(main)} {title_of(main)}')} Reported by {people} in "
        f"{span(items[-1].opened.at - items[0].opened.at)}, also as {scene.names(rest[::-1])}. {state}",
        reason=f"{count(len(duplicates), 'comment')} that call a report its duplicate"
        if hidden
        else "reports that were called duplicates, or whose titles and text agree",
        importance=7 + (len(duplicates) > 4) if hidden else 5 + (len(items) > 4),
        anchors=[f"{item.subject}:recurring" for item in items],
        evidence=[scene.world.cite_item(item) for item in [main, *rest[::-1][:11]]],
        since=items[0].opened.at,
        ask=hidden,
        facts={"title": title_of(main), "excerpt": _last_word(main), "cost": cost_of(items) or ""},
    )


def _last_word(item: TrackerItem) -> str:
    """What its reporter or a maintainer said before it was closed, which is often the remedy."""
    closed_at = item.last_state.at if item.last_state else item.opened.at
    said = [c for c in item.comments if c.at <= closed_at and (c.by_maintainer or c.actor == item.opened.actor)]
    return shorten(max(said, key=lambda comment: comment.at).excerpt, 300) if said else ""


RULES: list[RuleFunction] = [unanswered, recurring]
