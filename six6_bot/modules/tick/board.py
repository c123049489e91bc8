"""Turns what the rules and the models see now into the list of open findings."""

from collections import defaultdict
from datetime import datetime

from six6_bot.modules.tick import dreamer, librarian, oracle, outside, watcher
from six6_bot.modules.tick.scene import Scene
from six6_bot.policy.feedback import feedback_kind
from six6_bot.policy.refusals import id_after_refusals
from six6_bot.project.world import TrackerItem
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.subconscious import Entry

_RULES = [rule for thread in (watcher, librarian, oracle, dreamer, outside) for rule in thread.RULES]
_WORTH_SHOWING = 6
_RULES_ASK_FROM, _MODELS_ASK_FROM = 7, 8
_WITNESSES = 2


def by_rules(scene: Scene, before: list[Finding], behind: set[str]) -> list[Finding]:
    """`behind` names the repositories with unread conversation, in which a reply may be waiting."""
    found: list[Finding] = []
    taken: set[str] = set()
    places, earlier = {old.id: place for place, old in enumerate(before)}, defaultdict(list)
    for known in before:
        for anchor in known.anchors:
            earlier[known.rule, anchor].append(known)
    for finding in (finding for rule in _RULES for finding in rule(scene)):
        olds = (old for anchor in finding.anchors for old in earlier[finding.rule, anchor] if old.id not in taken)
        old = min(olds, key=lambda old: places[old.id], default=None)
        finding.ask &= (
            finding.urgent or finding.importance + scene.feedback.margin(feedback_kind(finding)) >= _RULES_ASK_FROM
        )
        if old:
            finding.id, finding.escalated, finding.remark = old.id, old.escalated, old.remark
        if (renewed := id_after_refusals(finding, scene.decisions)) != finding.id:
            finding.id, finding.escalated = renewed, False
        if finding.rule == "report" and finding.repo in behind:
            found += [old] if old else []
        else:
            found.append(finding)
        taken |= {last.id for last in found[-1:]}
    return found


def from_entry(scene: Scene, entry: Entry, fades: datetime, before: list[Finding]) -> Finding | None:
    """A model's thought is open while it matters, and while the threads that it cites are not all in hand.

    However sure the model is, it can ask only about what several people raised and maintainers left for days.
    """
    evidence = entry.evidence or []
    if entry.origin != "model" or not evidence or (entry.importance or 0) < _WORTH_SHOWING:
        return None
    items = [item for cited in evidence if (item := scene.world.item(cited.subject)) and item.opening]
    if len(evidence) == len(items) == 1 and items[0].is_handled:
        return None
    is_weighty = (entry.importance or 0) + scene.feedback.margin(entry.source or "") >= _MODELS_ASK_FROM
    people = {signal.actor for item in items for signal in [item.opened, *item.comments]}
    finding = Finding(
        id=str(entry.id),
        rule="idea",
        thread=entry.source or "",
        repo=entry.repo or "",
        origin="model",
        summary=entry.summary,
        importance=entry.importance or _WORTH_SHOWING,
        anchors=entry.anchors or [],
        evidence=evidence,
        since=min(item.at for item in evidence),
        fades=fades,
        ask=is_weighty and len(people) >= _WITNESSES and all(_is_neglected(scene, item) for item in items),
    )
    finding.id = id_after_refusals(finding, scene.decisions)
    finding.escalated = any(old.escalated for old in before if old.id == finding.id)
    return finding


def _is_neglected(scene: Scene, item: TrackerItem) -> bool:
    grace = scene.settings.questions.report_grace
    return not item.is_handled and not item.opened.background and scene.reached(item.opened.at + grace)


def remark_on(findings: list[Finding], proposal: Finding) -> Finding | None:
    """The rule's finding that a model's finding merely speaks of again."""
    cited = {item.subject for item in proposal.evidence}
    about = [f for f in findings if f.evidence[0].subject in cited <= {item.subject for item in f.evidence}]
    return max(about, key=lambda finding: finding.importance, default=None)


def changes(scene: Scene, before: list[Finding], after: list[Finding]) -> list[Thought]:
    """What is new, has new evidence or has ended, the weightiest first."""
    known = {finding.id: finding for finding in before}
    told = [
        (finding.importance, Thought.about(finding, _news(finding)))
        for finding in after
        if finding.id not in known or _has_moved(known[finding.id], finding)
    ]
    still_open = {finding.id for finding in after}
    for old in before:
        if old.id not in still_open and (thought := _ending(scene, old)):
            told.append((old.importance - 1, thought))
    return [thought for _, thought in sorted(told, key=lambda pair: -pair[0])]


def _has_moved(old: Finding, new: Finding) -> bool:
    # A surge's count moves with every issue, and once is enough for the log.
    return new.rule != "surge" and (new.newest > old.newest or (new.due is not None and new.summary != old.summary))


def _news(finding: Finding) -> str:
    if finding.rule != "report":
        return finding.summary
    return f"{str(finding.facts.get('kind', 'a report')).capitalize()} with no maintainer's reply: {finding.summary}"


def _ending(scene: Scene, old: Finding) -> Thought | None:
    """A fault's end is told. What only grew old goes without a word."""
    if old.rule == "ci":
        green = [run for run in scene.world.latest("run") if run.subject in old.topics and run.state == "success"]
        text = f"{old.facts['workflows']} on {old.facts['branch']}{scene.where(old.repo)} is green again"
        return Thought(text, [scene.world.cite(run) for run in green], "rules", old.id) if green else None
    if old.rule in ("alert", "threshold"):
        return Thought.about(old, f"No longer {'open' if old.rule == 'alert' else 'so'}: {old.summary}")
    item = scene.world.item(old.evidence[0].subject)
    if old.severe and item and item.is_handled:
        text = f"{old.evidence[0].label} {'is closed' if item.closed else 'is in hand'}: {item.title}"
        return Thought(text, old.evidence[:1], "rules", old.id)
    return None
