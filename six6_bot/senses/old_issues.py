"""Fills the catalogue with a repository's whole history, a few pages in each of the first runs.

It takes 2,000 threads a run, newest first, and none while fewer than 300 requests are left in the hour. An old issue's
original is looked up only if it was closed or labelled as a duplicate, for the newest 1,000 of those.
"""

from dataclasses import dataclass
from datetime import timedelta

from six6_bot.project.cataloguing import entry_for, learn_from_repetition, learn_from_templates
from six6_bot.project.item import TrackerItem
from six6_bot.protocol.catalogue import CatalogueEntry
from six6_bot.protocol.errors import Gone, Refused
from six6_bot.protocol.forge import Issue
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.signals import CATALOGUE, Cursor, item_subject
from six6_bot.senses import payloads
from six6_bot.senses.item_signals import ItemSignals
from six6_bot.senses.reading import Reading

_TEMPLATES = ".github/ISSUE_TEMPLATE"
_MOST_TEMPLATES = 8
_TEMPLATES_READ_EVERY = timedelta(days=30)
_PAGES_A_RUN = 20
_LOOKUPS_A_RUN = 30
_MOST_LOOKUPS = 1000
_REQUESTS_LEFT_FOR_OTHERS = 300


@dataclass(frozen=True)
class OldIssueReader:
    """Its cursor has the next page in `resume`, and in `seen` the duplicates whose originals are still to look up."""

    forge: Forge
    repo: str
    reading: Reading

    def read_templates(self) -> None:
        """Reads the issue templates at first, and then monthly, in a run that is not idle."""
        cursor = self.reading.cursor(self.repo, "templates")
        is_fresh = cursor.since is not None and self.reading.now - cursor.since < _TEMPLATES_READ_EVERY
        if is_fresh or not self.reading.has_news:
            return
        cursor.since = self.reading.now
        templates = []
        try:
            self.reading.count_request()
            for path in self.forge.files.listing(self.repo, _TEMPLATES)[:_MOST_TEMPLATES]:
                self.reading.count_request()
                templates.append(self.forge.files.read(self.repo, path).text)
        except (Gone, Refused):
            return  # It has none, or the token may not read files. Repetition shows the boilerplate too.
        learn_from_templates(self.reading.world, self.repo, templates)

    def read(self) -> None:
        cursor = self.reading.cursor(self.repo, CATALOGUE)
        requests_left = self.forge.requests_left
        if not cursor.backfilling or (requests_left is not None and requests_left < _REQUESTS_LEFT_FOR_OTHERS):
            return
        if cursor.since is None:
            self._read_pages(cursor)
        self._look_up_originals(cursor)
        if cursor.since and not cursor.seen:
            cursor.backfilling = False
            self.reading.cursor_advanced = True
            self.reading.newly_catalogued.add(self.repo)

    def _read_pages(self, cursor: Cursor) -> None:
        """Reads on, newest first, since those teach the most. `since` is set once the last page has been read."""
        is_first_page = not cursor.resume
        issues: list[Issue] = []
        try:
            for _ in range(min(_PAGES_A_RUN, self.reading.settings.senses.requests_per_source - 1)):
                self.reading.count_request()
                page = self.forge.newest_issues(self.repo, cursor.resume)
                issues += [issue for issue in page.items if self._is_report(issue)]
                cursor.resume = page.next
                self.reading.cursor_advanced = True
                if not page.next:
                    cursor.since = self.reading.now
                    break
        finally:
            self._enter(issues, cursor, are_the_newest=is_first_page)

    def _is_report(self, issue: Issue) -> bool:
        return issue.pull_request is None and not self.forge.is_own(self.repo, issue)

    def _enter(self, issues: list[Issue], cursor: Cursor, *, are_the_newest: bool) -> None:
        world = self.reading.world
        items = list(map(self._as_item, issues))
        if are_the_newest:
            learn_from_repetition(world, self.repo, items)
        known = world.catalogue.find(self.repo, [issue.number for issue in issues])
        world.catalogue.put(entry_for(item, known.get(item.number), self.reading.now) for item in items)
        for issue in issues:
            if _is_marked_duplicate(issue) and len(cursor.seen) < _MOST_LOOKUPS:
                cursor.seen[str(issue.number)] = ""

    def _as_item(self, issue: Issue) -> TrackerItem:
        item = TrackerItem(item_subject(self.repo, issue.number), conventions=self.reading.world.conventions(self.repo))
        item.take(payloads.issue_signal(self.repo, issue, payloads.apparent_trust(issue)))
        labels = [label.name for label in issue.labels]
        assignees = [user.login for user in issue.assignees]
        item.take(ItemSignals(self.repo, issue.number, issue.html_url).fields(issue.updated_at, labels, assignees))
        if closing := payloads.closing_signal(self.repo, issue):
            item.take(closing)
        return item

    def _look_up_originals(self, cursor: Cursor) -> None:
        """Reads the comments of old duplicates, since only they say what each is a duplicate of."""
        catalogue = self.reading.world.catalogue
        numbers = [int(number) for number in cursor.seen][:_LOOKUPS_A_RUN]
        entries = catalogue.find(self.repo, numbers)
        for number in numbers:
            if number in entries and not entries[number].duplicate_of:
                self.reading.count_request()
                catalogue.put([self._with_original(entries[number])])
            del cursor.seen[str(number)]
            self.reading.cursor_advanced = True

    def _with_original(self, entry: CatalogueEntry) -> CatalogueEntry:
        try:
            comments = self.forge.threads.entries(self.repo, entry.number, "comments").items
        except Gone:
            return entry
        for comment in reversed(comments):
            if original := payloads.named_original(self.repo, comment.body):
                return entry.model_copy(update={"duplicate_of": original})
        return entry


def _is_marked_duplicate(issue: Issue) -> bool:
    has_label = any("duplicate" in label.name.lower() for label in issue.labels)
    return issue.comments > 0 and (has_label or issue.state_reason == "duplicate")
