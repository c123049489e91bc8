"""Adds the signals up to the present state of the project: its issues, pull requests, workflows and so on."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from six6_bot.project.chains import end_of_chain
from six6_bot.project.conventions import Conventions
from six6_bot.project.exchange import does
from six6_bot.project.item import TrackerItem
from six6_bot.project.people import People
from six6_bot.project.similarity import SimilarityIndex
from six6_bot.protocol.catalogue import Assessment, RepoBoilerplate
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import LOCAL, OPENINGS, UNREAD, Signal, item_subject
from six6_bot.store.catalogue import Catalogue
from six6_bot.store.files import ASSESSMENTS, BOILERPLATES
from six6_bot.store.signal_log import SignalLog
from six6_bot.text.boilerplate import Boilerplate
from six6_bot.text.speech import Act

if TYPE_CHECKING:
    from six6_bot.project.learning.assessor import Assessor

CLOSED_NOTE = " (closed)"
_MOST_SIMILAR_ISSUES = 10


@dataclass(frozen=True)
class Match:
    """An issue that resembles another, and how similar their texts are."""

    item: TrackerItem
    score: float


def _opened_at(item: TrackerItem) -> datetime:
    return item.opened.at


def _title_of(signal: Signal) -> str:
    return signal.title


class World:
    """Answers questions about the project. It catches up with the log whenever it is asked something.

    `label_of` names a signal that is not about an issue or pull request. Only the senses know how, and they are a
    layer above this one, so the caller passes `senses.registry.label_of`. Without it, the label is the title.
    """

    def __init__(
        self,
        log: SignalLog,
        project: str,
        label_of: Callable[[Signal], str] = _title_of,
        settings: Settings | None = None,
    ) -> None:
        self.log = log
        self.store = log.store
        self.catalogue = Catalogue(log.store)
        self.assessors: dict[str, Assessor] = {}
        """For each repository, what has been learned from its catalogue in this process."""
        self._conventions: dict[str, Conventions] = {}
        self._settings = settings or Settings()
        self.project = project
        self._label_of = label_of
        self._index: SimilarityIndex | None = None
        self._related: dict[str, list[Match]] = {}
        self._forget_signals()

    def start_over(self) -> None:
        """Reads the log anew, after old signals have left it. The similarities of the issues that stay are kept."""
        self._forget_signals()
        staying = {item.subject: item for item in self.issues()}
        if self._index:
            self._index.keep_only(set(staying))
        self._related = {
            subject: _matches_among(staying, matches)
            for subject, matches in self._related.items()
            if subject in staying
        }

    def _forget_signals(self) -> None:
        self._last_seq = 0
        self._assessments: dict[str, Assessment] = {}
        self._people = People.of(self._settings)
        self._said_to_persist: dict[str, TrackerItem] = {}
        self._pulls_by_fixed_issue: dict[str, list[TrackerItem]] = defaultdict(list)
        self._merged_by_repo: dict[str, list[TrackerItem]] = defaultdict(list)
        self._open_items: dict[str, TrackerItem] = {}
        self._items: dict[str, TrackerItem] = {}
        self._openings_by_author: dict[str, list[Signal]] = defaultdict(list)
        self._issues_by_arrival: list[TrackerItem] = []
        self._issues_by_age: list[TrackerItem] = []
        self._open_issues: list[TrackerItem] = []
        self._duplicates_by_original: dict[str, list[TrackerItem]] = defaultdict(list)
        # By kind and then by subject, the signals that are not about an issue or pull request.
        self._histories: dict[str, dict[str, list[Signal]]] = defaultdict(lambda: defaultdict(list))
        self._issues_indexed = 0

    def _catch_up(self) -> None:
        if self._last_seq == self.log.head:
            return
        if self._last_seq == 0:
            self._assessments = {assessment.subject: assessment for assessment in ASSESSMENTS.view(self.store)}
        for signal in self.log.after(self._last_seq):
            if signal.is_about_item:
                self._add_item_signal(signal)
            else:
                self._histories[signal.kind][signal.subject].append(signal)
        self._last_seq = self.log.head

    def _add_item_signal(self, signal: Signal) -> None:
        """Updates the signal's item, and the lists that the item enters or leaves."""
        item = self._get_or_add_item(signal.subject)
        is_new_issue = signal.kind == "issue" and item.opening is None
        was_open = item.is_open_issue
        if signal.kind in OPENINGS:
            self._openings_by_author[signal.actor].append(signal)
        item.take(signal)
        self._people.learn(signal, author=item.opening.actor if item.opening else "")
        if item.is_open:
            self._open_items[item.subject] = item
        else:
            self._open_items.pop(item.subject, None)
        if signal.kind == "closed" and signal.state == "merged":
            self._merged_by_repo[signal.repo].append(item)
        if signal.kind == "comment" and does(signal, Act.PERSISTS):
            self._said_to_persist[item.subject] = item
        for number in str(signal.facts.get("fixes", "")).split():
            self._pulls_by_fixed_issue[item_subject(signal.repo, int(number))].append(item)
        is_open = item.is_open_issue
        if was_open and not is_open:
            self._open_issues.remove(item)
        if is_open and not was_open:
            insort(self._open_issues, item, key=_opened_at)
        if is_new_issue:
            self._issues_by_arrival.append(item)
            insort(self._issues_by_age, item, key=_opened_at)
        self._note_references(item, signal)

    def _note_references(self, item: TrackerItem, signal: Signal) -> None:
        """Notes what the signal says of other items: that one is the original, or only their numbers."""
        by_author = item.opening is not None and signal.actor == item.opening.actor
        original = int(signal.facts.get("duplicate_of", 0))
        by_maintainer = self._people.is_by_maintainer(signal)
        if original and (by_maintainer or (by_author and self._could_be_original(signal, original))):
            item.duplicate_of = item_subject(signal.repo, original)
            item.is_duplicate_by_own_word = not by_maintainer
            self._duplicates_by_original[item.duplicate_of].append(item)
        elif item.is_duplicate_by_own_word and _casts_doubt(signal, item.duplicate_of, by_author=by_author):
            item.duplicate_of = ""
        for number in signal.refs:
            self._get_or_add_item(item_subject(signal.repo, number)).references.append(signal)

    def _could_be_original(self, claim: Signal, number: int) -> bool:
        """Says whether this is the number of another issue: an earlier one, or one that has been read."""
        other = self._items.get(item_subject(claim.repo, number))
        return number < claim.number or (number > claim.number and other is not None and other.is_issue)

    def _get_or_add_item(self, subject: str) -> TrackerItem:
        if subject not in self._items:
            conventions = self.conventions(subject.rpartition("#")[0])
            self._items[subject] = TrackerItem(
                subject, self._people, conventions, assessment=self._assessments.get(subject)
            )
        return self._items[subject]

    def conventions(self, repo: str) -> Conventions:
        if repo not in self._conventions:
            self._conventions[repo] = Conventions(self._settings.rules.severe_labels)
            self.use_boilerplate(repo, BOILERPLATES.view(self.store).repos.get(repo, RepoBoilerplate()))
        return self._conventions[repo]

    def assessor(self, repo: str) -> "Assessor":
        """Returns what judges a repository's issues by its catalogue. The first call fetches and indexes that."""
        from six6_bot.project.learning.assessor import Assessor  # It imports numpy, which an idle run does without.

        if repo not in self.assessors:
            self.assessors[repo] = Assessor(self.catalogue.entries(repo), self._settings.rules.severe_labels)
        return self.assessors[repo]

    def use_boilerplate(self, repo: str, learned: RepoBoilerplate) -> None:
        self.conventions(repo).boilerplate = Boilerplate(learned.from_templates + learned.repeated)

    def take_assessments(self, assessments: list[Assessment]) -> None:
        """Gives the issues these new assessments. The caller stores them."""
        self._catch_up()
        for assessment in assessments:
            self._items[assessment.subject].assessment = assessment

    def item(self, subject: str) -> TrackerItem | None:
        """Returns the issue or pull request with this subject, if any signal has spoken of it."""
        self._catch_up()
        return self._items.get(subject)

    def threads(self) -> list[TrackerItem]:
        """Returns the issues, pull requests and questions whose opening has been read."""
        self._catch_up()
        return [item for item in self._items.values() if item.opening]

    def items_numbered(self, number: int) -> list[TrackerItem]:
        """Returns the threads with this number whose opening has been read. Each repository may have one."""
        return [item for item in self.threads() if item.opened.number == number]

    def issues(self, since: datetime | None = None) -> list[TrackerItem]:
        """Returns the issues whose opening has been read, oldest first."""
        self._catch_up()
        first = bisect_left(self._issues_by_age, since, key=_opened_at) if since else 0
        return self._issues_by_age[first:]

    def open_issues(self) -> list[TrackerItem]:
        """Returns the open issues, oldest first."""
        self._catch_up()
        return self._open_issues

    def open_items(self) -> list[TrackerItem]:
        """Returns the open issues, pull requests and questions in Discussions."""
        self._catch_up()
        return list(self._open_items.values())

    def openings_by(self, login: str) -> list[Signal]:
        """Returns the openings of all the threads that this account began."""
        self._catch_up()
        return self._openings_by_author.get(login, [])

    def closed_issues_said_to_persist(self) -> list[TrackerItem]:
        """Returns the closed issues in which somebody has at some time said that the trouble still happens."""
        self._catch_up()
        return [item for item in self._said_to_persist.values() if item.closed and item.is_issue]

    def pulls_that_fix(self, issue: TrackerItem) -> list[TrackerItem]:
        """Returns the open pull requests that will close this issue."""
        return [pull for pull in self.pulls_naming_as_fixed(issue) if pull.is_open]

    def pulls_naming_as_fixed(self, issue: TrackerItem) -> list[TrackerItem]:
        """Returns the pull requests that say they close this issue, whatever has become of them."""
        pulls = dict.fromkeys(self._pulls_by_fixed_issue.get(issue.subject, []))
        return [pull for pull in pulls if pull.opening and issue.opened.number in pull.fixes]

    def has_whole_history(self, item: TrackerItem) -> bool:
        """Says whether all that was written on an item is at hand, so that silence there means something."""
        comments_unread = item.fact(UNREAD)
        if comments_unread:
            return False
        horizon = self.log.horizon
        if horizon is None or item.opened.at >= horizon:
            return True
        was_read_since = comments_unread is not None
        return was_read_since or item.subject in self.log.carried_subjects

    @property
    def people(self) -> People:
        """Who the maintainers and the programs are."""
        self._catch_up()
        return self._people

    def pull_requests(self) -> list[TrackerItem]:
        """Returns the pull requests whose opening has been read, in the order in which they were first heard of."""
        self._catch_up()
        return [item for item in self._items.values() if item.is_pull]

    def last_merged(self, repo: str, how_many: int) -> list[TrackerItem]:
        """Returns the pull requests whose merges were read last."""
        self._catch_up()
        return [pull for pull in dict.fromkeys(self._merged_by_repo[repo][-how_many:]) if pull.is_pull]

    def original_of(self, item: TrackerItem) -> TrackerItem | None:
        """Returns the issue that this one duplicates. If that is a duplicate too, the chain is followed to its end."""
        if not item.duplicate_of:
            return None
        repo = item.duplicate_of.rpartition("#")[0]

        def duplicate_of(number: int) -> int:
            original = self._items.get(self._items[item_subject(repo, number)].duplicate_of)
            return original.number if original and original.is_issue else 0

        end = end_of_chain(item.number, duplicate_of)
        return None if end == item.number else self._items[item_subject(repo, end)]

    def duplicates_of(self, original: TrackerItem) -> list[TrackerItem]:
        """Returns the issues whose chain of duplicates ends at this one."""
        reached = [original]
        for item in reached:
            claimants = dict.fromkeys(self._duplicates_by_original.get(item.subject, []))
            reached += [other for other in claimants if other.duplicate_of == item.subject and other is not original]
        return [item for item in reached if item.is_issue and self.original_of(item) is original]

    def histories(self, kind: str) -> list[list[Signal]]:
        """Returns a list of signals for each subject of this kind, such as each workflow, in arrival order."""
        self._catch_up()
        return list(self._histories[kind].values())

    def latest(self, kind: str) -> list[Signal]:
        """Returns the last signal of each subject of this kind."""
        return [history[-1] for history in self.histories(kind)]

    @property
    def index(self) -> SimilarityIndex:
        """The similarity index of all issues. It is built when it is first needed, and then kept up to date."""
        self._catch_up()
        if not self._index:
            self._index = SimilarityIndex()
        if self._issues_indexed < len(self._issues_by_arrival):
            arrived = self._issues_by_arrival[self._issues_indexed :]
            missing = [item for item in arrived if item.subject not in self._index]
            self._index.add([(item.subject, item.title, item.own_text) for item in missing])
            self._issues_indexed = len(self._issues_by_arrival)
        return self._index

    def related(self, item: TrackerItem) -> list[Match]:
        """Returns the earlier issues of the same repository that are like this one, the most similar first."""
        if item.subject not in self._related and item.subject in self.index:
            self._related[item.subject] = self._find_related(item)
        return self._related.get(item.subject, [])

    def _find_related(self, item: TrackerItem) -> list[Match]:
        opening = item.opened

        def is_earlier(subject: str) -> bool:
            other = self._items[subject].opened
            return other.repo == opening.repo and (other.at, other.number) < (opening.at, opening.number)

        scores = self.index.similar(item.subject, is_earlier)
        return [Match(self._items[subject], score) for subject, score in scores[:_MOST_SIMILAR_ISSUES]]

    def label(self, signal: Signal) -> str:
        """Returns how a person refers to what the signal is about, such as "#12" or "run 34"."""
        if not signal.is_about_item:
            return self._label_of(signal)
        if signal.repo in (self.project, LOCAL):
            return f"#{signal.number}"
        return f"{signal.repo}#{signal.number}"

    def cite(self, signal: Signal, note: str = "") -> Evidence:
        """Returns evidence that points to the signal. The note is its title unless one is given."""
        return Evidence.of(signal, self.label(signal), note or signal.title)

    def cite_item(self, item: TrackerItem) -> Evidence:
        """Returns evidence that points to the item's opening, with its present title and whether it is closed."""
        note = f"{item.title}{CLOSED_NOTE}" if item.closed else item.title
        return self.cite(item.opened, note)

    def look_alike(self, item: TrackerItem) -> Evidence | None:
        """Returns the earlier issue that this one surely resembles. It may be older than all the signals at hand."""
        precedent = item.assessment.looks_like if item.assessment else None
        if precedent is None:
            return None
        subject = item_subject(item.opened.repo, precedent.number)
        known = self._items.get(subject)
        if known and known.is_gone:
            return None
        if known and known.opening:
            return self.cite_item(known)
        is_closed = known.closed if known and known.last_state else precedent.is_closed
        note = f"{precedent.title}{CLOSED_NOTE}" if is_closed else precedent.title
        return self.cite_beside(item, precedent.number, precedent.at, note)

    def cite_beside(self, item: TrackerItem, number: int, at: datetime, note: str) -> Evidence:
        """Returns evidence for another thread of the item's repository, whose own signals may not be at hand."""
        subject = item_subject(item.opened.repo, number)
        url = re.sub(rf"\b{item.number}(?=(?:\.md)?$)", str(number), item.opened.url)
        place = {"id": subject, "subject": subject, "number": number, "url": url}
        return self.cite(item.opened.model_copy(update=place | {"at": at, "seq": 0, "actor": ""}), note)


def _casts_doubt(signal: Signal, original: str, *, by_author: bool) -> bool:
    """Says whether the signal reopens a supposed duplicate, or has its author name the original without that claim."""
    names_original = any(item_subject(signal.repo, number) == original for number in signal.refs)
    return signal.kind == "reopened" or (signal.kind == "comment" and by_author and names_original)


def _matches_among(items: dict[str, TrackerItem], matches: list[Match]) -> list[Match]:
    """Returns the matches whose subjects are among these items, pointing to these items."""
    return [Match(items[match.item.subject], match.score) for match in matches if match.item.subject in items]
