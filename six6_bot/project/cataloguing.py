"""Makes an issue's entry in the catalogue, and keeps up what is known of a repository's boilerplate."""

from datetime import datetime, timedelta

from six6_bot.project.item import TrackerItem
from six6_bot.project.severity import own_cue
from six6_bot.project.world import World
from six6_bot.protocol.catalogue import CatalogueEntry, RepoBoilerplate
from six6_bot.store.files import BOILERPLATES
from six6_bot.text.boilerplate import Report, phrases_of_templates, repeated_phrases
from six6_bot.text.excerpt import shorten

SAMPLE_SIZE = 300
"""From how many of the newest reports the boilerplate is learned."""
_OPENING_WORDS = 600
_OPENING_WORDS_WHEN_OLD = 200
_OLD = timedelta(days=2 * 365)
_NEW_SHARE_BEFORE_RELEARNING = 0.2
_FEWEST_REPORTS = 5


def entry_for(item: TrackerItem, known: CatalogueEntry | None, now: datetime) -> CatalogueEntry:
    """Returns the entry for an issue whose opening has been read. `known` is its entry so far, if it has one."""
    opening = item.opened
    traces = [str(signal.facts.get("trace", "")) for signal in [opening, *item.comments]]
    found = own_cue(item)
    entry = CatalogueEntry(
        repo=opening.repo,
        number=opening.number,
        at=opening.at,
        title=item.title,
        words=shorten(item.own_text, _OPENING_WORDS_WHEN_OLD if now - opening.at > _OLD else _OPENING_WORDS),
        trace=next(filter(None, traces), ""),
        cue=f"{found[1].kind} in the {found[0]}" if found else "",
    )
    if known:
        entry.labels = known.labels
        entry.duplicate_of = known.duplicate_of
        entry.handled_by = known.handled_by
    return with_news_of(item, entry)


def with_news_of(item: TrackerItem, entry: CatalogueEntry) -> CatalogueEntry:
    """Returns the entry with what has become of the issue. That takes no opening, which an old issue may lack."""
    entry = entry.model_copy()
    entry.labels = item.labels_after(entry.labels)
    entry.handled_by = _handler(item, entry.handled_by)
    if item.duplicate_of or item.is_duplicate_by_own_word:
        entry.duplicate_of = int(item.duplicate_of.rpartition("#")[2] or 0)
    if closing := item.last_state:
        entry.closed = (closing.state or "completed") if item.closed else ""
        entry.closed_at = closing.at if item.closed else None
    return entry


def _handler(item: TrackerItem, known: str) -> str:
    if item.assignees:
        return item.assignees[0]
    author = item.opening.actor if item.opening else ""
    answers = [comment for comment in item.comments if item.people.is_by_maintainer(comment)]
    return known or next((answer.actor for answer in answers if answer.actor != author), "")


def learn_from_repetition(world: World, repo: str, issues: list[TrackerItem]) -> None:
    """Learns the boilerplate anew from the newest of these issues, once enough of them are new to it."""
    sample = sorted(issues, key=lambda issue: issue.opened.number)[-SAMPLE_SIZE:]
    known = BOILERPLATES.view(world.store).repos.get(repo, RepoBoilerplate())
    unseen = sum(issue.opened.number > known.newest for issue in sample)
    is_due = max(unseen, len(sample) - known.sample_size) > _NEW_SHARE_BEFORE_RELEARNING * known.sample_size
    if len(sample) >= _FEWEST_REPORTS and is_due:
        reports = [Report(issue.opened.actor, issue.title, issue.opened.excerpt) for issue in sample]
        news = {"repeated": repeated_phrases(reports), "sample_size": len(sample), "newest": sample[-1].opened.number}
        _save(world, repo, known.model_copy(update=news))


def learn_from_templates(world: World, repo: str, templates: list[str]) -> None:
    known = BOILERPLATES.view(world.store).repos.get(repo, RepoBoilerplate())
    phrases = phrases_of_templates(templates)
    if phrases != known.from_templates:
        _save(world, repo, known.model_copy(update={"from_templates": phrases}))


def _save(world: World, repo: str, boilerplate: RepoBoilerplate) -> None:
    stored = BOILERPLATES.load(world.store)
    stored.repos[repo] = boilerplate
    BOILERPLATES.save(world.store, stored)
    world.use_boilerplate(repo, boilerplate)
