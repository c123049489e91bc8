"""Enters what was read into the catalogue, and assesses each new issue by the project's history."""

from collections import defaultdict
from datetime import timedelta

from six6_bot.modules import Context
from six6_bot.project.cataloguing import SAMPLE_SIZE, entry_for, learn_from_repetition, with_news_of
from six6_bot.project.item import TrackerItem
from six6_bot.project.severity import own_cue
from six6_bot.project.world import World
from six6_bot.protocol.catalogue import Assessment, CatalogueEntry
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.signals import Signal
from six6_bot.store.files import ASSESSMENTS, advance_reader, reader_position

_READER = "catalogue"
_MOST_OLD_ASSESSED = 500
"""How many of the issues that were open before the bot came are assessed. The newest go first."""
_KEPT_WHEN_CLOSED = timedelta(days=7)
_LINES_BETWEEN_TIDYINGS = 100


def run(context: Context) -> list[Thought]:
    world = context.world
    position = reader_position(context.store, _READER)
    if position >= world.log.head and not context.newly_catalogued:
        return []
    signals_by_repo: dict[str, list[Signal]] = defaultdict(list, {repo: [] for repo in context.newly_catalogued})
    for signal in world.log.after(position):
        if signal.is_about_item:
            signals_by_repo[signal.repo].append(signal)
    assessments = []
    for repo, signals in signals_by_repo.items():
        if repo in context.newly_catalogued:
            world.assessors.pop(repo, None)
        _enter(context, repo, signals)
        assessments += _assess(context, repo, _to_assess(context, repo, signals))
    _store(context, assessments)
    context.newly_catalogued = set()
    advance_reader(context.store, _READER, world.log.head)
    if assessments and not context.jobs_with_thoughts:
        return [Thought("Brought the catalogue up to date").as_bookkeeping()]
    return []


def _items_of(world: World, signals: list[Signal]) -> list[TrackerItem]:
    items = map(world.item, dict.fromkeys(signal.subject for signal in signals))
    return [item for item in items if item is not None]


def _enter(context: Context, repo: str, signals: list[Signal]) -> None:
    """Brings the entries of these signals' issues up to date."""
    world = context.world
    if any(signal.kind == "issue" for signal in signals):
        recent = [issue for issue in world.issues()[-3 * SAMPLE_SIZE :] if issue.opened.repo == repo]
        learn_from_repetition(world, repo, recent)
    items = [item for item in _items_of(world, signals) if item.is_issue or item.opening is None]
    known = world.catalogue.find(repo, [item.number for item in items])
    entries: list[CatalogueEntry] = []
    for item in items:
        if item.is_issue:
            entries.append(entry_for(item, known.get(item.number), context.now))
        elif item.number in known:
            entries.append(with_news_of(item, known[item.number]))
    _add_originals_named_by_the_bot(context, repo, entries)
    changed = [entry for entry in entries if entry != known.get(entry.number)]
    world.catalogue.put(changed)
    if repo in world.assessors:
        world.assessors[repo].archive.take(changed)


def _add_originals_named_by_the_bot(context: Context, repo: str, entries: list[CatalogueEntry]) -> None:
    """The bot's own comments are never read, so only the outbox knows what it has closed a duplicate in favour of."""
    actions = [write.action for write in context.outbox.writes() if write.receipt and write.action.repo == repo]
    originals = {action.number: action.original for action in actions if action.original}
    for entry in entries:
        if entry.closed and entry.number in originals:
            entry.duplicate_of = originals[entry.number]


def _to_assess(context: Context, repo: str, signals: list[Signal]) -> list[TrackerItem]:
    """Returns the issues that are new or say something new, and the open ones once the catalogue is whole."""
    world = context.world
    telling = [signal for signal in signals if signal.kind in ("issue", "edited") or _may_make_severe(world, signal)]
    issues = [item for item in _items_of(world, telling) if item.is_issue]
    if repo in context.newly_catalogued:
        issues = list(dict.fromkeys(issues + [issue for issue in world.open_issues() if issue.opened.repo == repo]))
    old = sorted((issue for issue in issues if issue.opened.background and issue.is_open), key=lambda old: old.number)
    return old[-_MOST_OLD_ASSESSED:] + [issue for issue in issues if not issue.opened.background]


def _may_make_severe(world: World, signal: Signal) -> bool:
    """Says whether the signal is a comment on a report that only its comments make severe."""
    item = world.item(signal.subject)
    found = own_cue(item) if signal.kind == "comment" and item and item.is_issue else None
    return found is not None and found[0] == "comment"


def _assess(context: Context, repo: str, issues: list[TrackerItem]) -> list[Assessment]:
    if not issues:
        return []
    assessor = context.world.assessor(repo)
    # An issue that is being assessed must not be its own example, nor one whose labels are only its form's.
    unjudged = {issue.number for issue in issues if not issue.opened.background}
    for issue in context.world.open_issues():
        if issue.opened.repo == repo and not issue.is_handled and (not issue.opened.background or own_cue(issue)):
            unjudged.add(issue.number)
    assessor.learn(unjudged)
    return [assessor.assess(issue.number, context.now) for issue in issues if issue.number in assessor.archive.entries]


def _store(context: Context, assessments: list[Assessment]) -> None:
    """Appends the assessments, and now and then drops those that are replaced or of no further use."""
    if not assessments:
        return
    lines_before = len(ASSESSMENTS.view(context.store))
    ASSESSMENTS.append(context.store, *assessments)
    context.world.take_assessments(assessments)
    if lines_before % _LINES_BETWEEN_TIDYINGS + len(assessments) >= _LINES_BETWEEN_TIDYINGS:
        latest = {assessment.subject: assessment for assessment in ASSESSMENTS.view(context.store)}
        ASSESSMENTS.save(context.store, [each for each in latest.values() if _is_in_use(context, each)])


def _is_in_use(context: Context, assessment: Assessment) -> bool:
    item = context.world.item(assessment.subject)
    return item is not None and (item.is_open or context.now - assessment.at < _KEPT_WHEN_CLOSED)
