"""The projects as they stand: their threads, with the indexes that the rules need, and the journal of what is new."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING

from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.settings import Settings
from six6_bot.protocol.signals import LOCAL, Signal, thread_subject
from six6_bot.protocol.sync import NOUNS
from six6_bot.store.disk import Store
from six6_bot.store.files import FINDINGS
from six6_bot.store.journal import Journal
from six6_bot.threads.chains import end_of_chain
from six6_bot.threads.event import Event, News, in_order_of_time
from six6_bot.threads.learning.boilerplate_file import BOILERPLATES
from six6_bot.threads.people import People
from six6_bot.threads.posts.boilerplate import Boilerplate
from six6_bot.threads.storage import ThreadStorage
from six6_bot.threads.thread import Project, Thread

if TYPE_CHECKING:
    from six6_bot.threads.learning.assessor import Assessor
    from six6_bot.threads.similarity import SimilarityIndex

CLOSED_NOTE = " (closed)"
_REPOSITORY = re.compile(r"[\w-]{1,39}/[\w.-]{1,100}")
_BARE_NUMBER = re.compile(r"(?i)(?<![\w/])(?<!issue )(?<!request )(?<!\bPR )(?<!discussion )#(\d{1,9})\b")
_RECENT_ISSUES = 1000
"""Among how many of the newest issues the rules look for repeated troubles and answers."""
_SLACK_IN_INDEX = 1.25
_MOST_SIMILAR_ISSUES = 10


@dataclass(frozen=True)
class Match:
    """An issue that resembles another, and how similar their texts are."""

    thread: Thread
    score: float


@dataclass
class _Lists:
    """People's threads, and the subjects of those that the rules ask for. Some may have stopped fitting their list."""

    people: People
    threads: dict[str, Thread] = field(default_factory=dict)
    open: dict[str, Thread] = field(default_factory=dict)
    issues_by_age: list[Thread] = field(default_factory=list)
    """A writer's Issue that was opened to talk with the bot counts neither here nor among the open."""
    merges_by_repo: dict[str, list[tuple[datetime, str]]] = field(default_factory=lambda: defaultdict(list))
    written_on_after_close: dict[str, None] = field(default_factory=dict)
    by_author: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    pulls_by_fixed_issue: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    duplicates_by_original: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))


class World:
    """Answers questions about the projects. It reads the threads when it is first asked about one.

    `label_of` names a signal that belongs to no thread. Only the senses know how, and they are a layer above this
    one, so the caller passes it. Without it, the label is the title.
    """

    def __init__(
        self, store: Store, project: str, settings: Settings, label_of: Callable[[Signal], str] = attrgetter("title")
    ) -> None:
        self.store = store
        self.project = project
        self.journal = Journal(store)
        self.storage = ThreadStorage(store)
        self._settings = settings
        self._label_of = label_of
        self._people = People.of(settings)
        self._projects: dict[str, Project] = {}
        self._loaded: _Lists | None = None
        self._assessors: dict[str, Assessor] = {}
        self._index: SimilarityIndex | None = None
        self._related: dict[str, list[tuple[str, float]]] = {}

    # Keeping up

    @property
    def _lists(self) -> _Lists:
        if self._loaded is None:
            self._loaded = _Lists(self._people)
            for thread in self.storage.everything():
                self._enter(thread, self._loaded)
        return self._loaded

    def take(self, threads: list[Thread]) -> None:
        """Puts these threads in the place of the earlier ones."""
        self.storage.hold(threads)
        if self._loaded is None:
            return
        for thread in threads:
            earlier = self._loaded.threads.get(thread.subject)
            self._enter(thread, self._loaded)
            if thread.is_issue and not thread.is_own and not thread.is_writers_conversation:
                self._index_anew(thread, earlier)

    def _enter(self, thread: Thread, lists: _Lists) -> None:
        thread.place_in(self.project_of(thread.repo))
        if thread.is_own:
            return
        subject = thread.subject
        earlier = lists.threads.get(subject)
        lists.threads[subject] = thread
        if thread.is_open and not thread.is_writers_conversation:
            lists.open[subject] = thread
        else:
            lists.open.pop(subject, None)
        if earlier is None:
            lists.by_author[thread.opened.actor].append(subject)
        if thread.is_issue:
            thread.project.issues[thread.number] = thread
        _put_in_order(thread, earlier, lists.issues_by_age)
        if thread.is_merged and thread.last_state and not (earlier and earlier.is_merged):
            insort(lists.merges_by_repo[thread.repo], (thread.last_state.at, subject))
        for number in thread.fixes:
            lists.pulls_by_fixed_issue[thread_subject(thread.repo, number)][subject] = None
        self._note_events(thread, earlier, lists)
        self._note_mentions(thread, earlier, lists)

    def _note_events(self, thread: Thread, earlier: Thread | None, lists: _Lists) -> None:
        subject = thread.subject
        known_keys = {event.key for event in earlier.events if event.actor} if earlier else ()
        for event in thread.events:
            if event.key not in known_keys:
                lists.people.learn(event)
            if event.original:
                lists.duplicates_by_original[thread_subject(thread.repo, event.original)][subject] = None
        comments = thread.of_kind("comment") if thread.is_issue and thread.closed else []
        if comments and thread.last_state and comments[-1].at > thread.last_state.at:
            lists.written_on_after_close[subject] = None

    def _note_mentions(self, thread: Thread, earlier: Thread | None, lists: _Lists) -> None:
        mentions = thread.project.mentions
        before = {number for event in earlier.events for number in event.refs} if earlier else set()
        for number in before:
            mentions[number].pop(thread.number, None)
        named = set()
        for event in thread.events:
            for number in event.refs:
                mentions.setdefault(number, {}).setdefault(thread.number, []).append(event)
                named.add(number)
        for number in before | named:
            if other := lists.threads.get(thread_subject(thread.repo, number)):
                other.note_change()

    def _index_anew(self, issue: Thread, earlier: Thread | None) -> None:
        if issue.repo in self._assessors:
            self._assessors[issue.repo].past.note(issue)
        if self._index is not None and (earlier is None or _document(earlier) != _document(issue)):
            self._index.add([_document(issue)])
            self._related.pop(issue.subject, None)

    def project_of(self, repo: str) -> Project:
        if repo not in self._projects:
            learned = BOILERPLATES.view(self.store).repos.get(repo)
            boilerplate = Boilerplate(learned.from_templates + learned.repeated) if learned else Boilerplate()
            self._projects[repo] = Project(self._people, self._settings.rules.severe_labels, boilerplate)
        return self._projects[repo]

    # The journal

    def news(self, after: int) -> list[News]:
        """Returns what has happened since this place in the journal. A post that has been deleted is left out."""
        return [news for news in map(self._resolved, self.journal.after(after)) if news]

    def find(self, news_id: str) -> News | None:
        """Returns the event or the signal with this id."""
        repo, _, rest = news_id.partition("#")
        thread = self.any_thread(f"{repo}#{rest.partition(':')[0]}")
        return (thread.event(news_id) if thread else None) or self._resolved(self.journal.get(news_id))

    def happened_on(self, subject: str) -> list[News]:
        """Returns the events and the commands on a thread, oldest first. It may be one of the bot's own Issues."""
        thread = self.any_thread(subject)
        signals = [signal for signal in self.journal.about(subject) if not signal.points_to_event]
        return sorted([*(thread.events if thread else []), *signals], key=in_order_of_time)

    def commands_on(self, subject: str) -> list[Signal]:
        return [signal for signal in self.journal.about(subject) if signal.kind == "command"]

    def _resolved(self, signal: Signal | None) -> News | None:
        if signal is None or not signal.points_to_event:
            return signal
        thread = self.any_thread(signal.subject)
        event = thread.event(signal.id) if thread else None
        return None if event and event.thread.is_gone and event.has_text else event

    # Threads

    def thread(self, subject: str) -> Thread | None:
        """Returns a person's thread, if it has been read."""
        return self._lists.threads.get(subject)

    def own_thread(self, subject: str) -> Thread | None:
        """Returns an Issue or a pull request that the bot has opened, if it has been read."""
        repo, _, number = subject.rpartition("#")
        thread = self.storage.get(repo, int(number)) if repo and number.isdecimal() else None
        return thread if thread and thread.is_own else None

    def any_thread(self, subject: str) -> Thread | None:
        """Returns a thread, whether a person or the bot has opened it."""
        return self.thread(subject) or self.own_thread(subject)

    def threads(self) -> list[Thread]:
        """Returns people's issues, pull requests and questions that still exist, in the repositories still read."""
        unwatched = FINDINGS.view(self.store).unwatched
        return [thread for thread in self._lists.threads.values() if not (thread.is_gone or thread.repo in unwatched)]

    def open_threads(self) -> list[Thread]:
        return list(self._lists.open.values())

    def issues(self, since: datetime | None = None, newest: int = 0) -> list[Thread]:
        """Returns the issues, oldest first: all, those opened since a time, or so many of the newest."""
        issues = self._lists.issues_by_age
        return issues[bisect_left(issues, since, key=attrgetter("opened.at")) if since else -newest :]

    def recent_issues(self) -> list[Thread]:
        return self.issues(newest=_RECENT_ISSUES)

    def open_issues(self) -> list[Thread]:
        """Returns the open issues, oldest first."""
        issues = [thread for thread in self._lists.open.values() if thread.is_issue]
        return sorted(issues, key=lambda issue: issue.events[0].at)

    def threads_by(self, login: str) -> list[Thread]:
        return [self._lists.threads[subject] for subject in self._lists.by_author.get(login, [])]

    def closed_issues_written_on(self) -> list[Thread]:
        """Returns the closed issues on which somebody has written since the close."""
        threads = [self._lists.threads[subject] for subject in self._lists.written_on_after_close]
        return [thread for thread in threads if thread.closed and thread.is_issue]

    def pulls_that_fix(self, issue: Thread) -> list[Thread]:
        """Returns the open pull requests that will close this issue."""
        return [pull for pull in self.pulls_naming_as_fixed(issue) if pull.is_open]

    def pulls_naming_as_fixed(self, issue: Thread) -> list[Thread]:
        """Returns the pull requests that say they close this issue, whatever has become of them."""
        lists = self._lists
        pulls = [lists.threads[subject] for subject in lists.pulls_by_fixed_issue.get(issue.subject, ())]
        return [pull for pull in pulls if issue.number in pull.fixes]

    def last_merged(self, repo: str, how_many: int) -> list[Thread]:
        return [self._lists.threads[subject] for _, subject in self._lists.merges_by_repo[repo][-how_many:]]

    def merged_since(self, repo: str, moment: datetime) -> list[Thread]:
        merges = self._lists.merges_by_repo[repo]
        return [self._lists.threads[subject] for _, subject in merges[bisect_left(merges, (moment,)) :]]

    @property
    def people(self) -> People:
        """Who the maintainers and the programs are, by all the threads."""
        return self._lists.people

    # Duplicates and likeness

    def original_of(self, thread: Thread) -> Thread | None:
        """Returns the issue that this one duplicates. If that is a duplicate too, the chain is followed to its end."""
        original = end_of_chain(thread)
        return None if original is thread else original

    def duplicates_of(self, original: Thread) -> list[Thread]:
        """Returns the issues whose chain of duplicates ends at this one."""
        lists = self._lists
        reached = [original]
        for thread in reached:
            claimants = [lists.threads[subject] for subject in lists.duplicates_by_original.get(thread.subject, ())]
            reached += [other for other in claimants if other.original == thread.number and other not in reached]
        return [thread for thread in reached if thread.is_issue and self.original_of(thread) is original]

    @property
    def index(self) -> "SimilarityIndex":
        """The similarity index of the recent issues. It takes in any other that it is asked about."""
        from six6_bot.threads.similarity import SimilarityIndex  # It imports numpy, which an idle run does without.

        if self._index is None or len(self._index) > _SLACK_IN_INDEX * _RECENT_ISSUES:
            self._index = SimilarityIndex(lambda subject: _document(self._lists.threads[subject]))
            self._index.add([_document(issue) for issue in self.recent_issues()])
        return self._index

    def related(self, issue: Thread, least: float = 0) -> list[Match]:
        """Returns the earlier issues of the same repository that are at least so similar, the most similar first."""
        if not issue.is_issue:
            return []
        threads = self._lists.threads

        def is_earlier(subject: str) -> bool:
            other = threads[subject]
            return other.repo == issue.repo and (other.opened.at, other.number) < (issue.opened.at, issue.number)

        if issue.subject not in self._related:
            earlier = (match for match in self.index.similar(issue.subject) if is_earlier(match[0]))
            self._related[issue.subject] = list(islice(earlier, _MOST_SIMILAR_ISSUES))
        matches = [Match(threads[subject], score) for subject, score in self._related[issue.subject] if score >= least]
        return [match for match in matches if not match.thread.is_gone]

    def look_alike(self, issue: Thread) -> Thread | None:
        """Returns the earlier issue that this one surely resembles."""
        number = issue.assessment.looks_like if issue.assessment else 0
        other = self.thread(thread_subject(issue.repo, number)) if number else None
        return other if other and not other.is_gone else None

    def assessor(self, repo: str) -> "Assessor":
        """Returns what judges a repository's issues by all the earlier ones. The first call indexes those."""
        from six6_bot.threads.learning.assessor import Assessor  # It imports numpy, which an idle run does without.

        if repo not in self._assessors:
            issues = [issue for issue in self.issues() if issue.repo == repo]
            self._assessors[repo] = Assessor(issues, self._settings.rules.severe_labels)
        return self._assessors[repo]

    # Citing

    def label(self, news: News) -> str:
        """Returns how a person refers to what something is about, such as "#12" or "run 34"."""
        if not isinstance(news, Event) and not news.is_about_thread:
            label = self._label_of(news)
            return self.label_in(news.repo, label) if _REPOSITORY.fullmatch(news.repo) else label
        return f"#{news.number}" if news.repo in (self.project, LOCAL) else news.subject

    def label_in(self, repo: str, label: str) -> str:
        """Returns the label of a commit, a file or a run, after its repository unless that is the project."""
        return label if repo == self.project else f"{repo} {label}"

    def spell_out(self, text: str) -> str:
        """Returns a model's words with "pull request 3" or "issue 3" for "#3", which is the project's in them."""

        def name(match: re.Match[str]) -> str:
            thread = self.storage.get(self.project, int(match[1]))
            return f"{NOUNS[thread.kind]} {match[1]}" if thread else match[0]

        return _BARE_NUMBER.sub(name, text)

    def cite(self, news: News, note: str = "") -> Evidence:
        """Returns evidence that points to an event or a signal. The note is its title unless one is given."""
        return Evidence.of(news, self.label(news), note or news.title)

    def cite_thread(self, thread: Thread) -> Evidence:
        """Returns evidence that points to a thread's opening, with its present title and whether it is closed."""
        return self.cite(thread.opened, f"{thread.title}{CLOSED_NOTE}" if thread.closed else thread.title)


def _put_in_order(thread: Thread, earlier: Thread | None, issues_by_age: list[Thread]) -> None:
    if earlier and _is_projects_issue(earlier):
        del issues_by_age[bisect_left(issues_by_age, _age(earlier), key=_age)]
    if _is_projects_issue(thread):
        is_newest = not issues_by_age or issues_by_age[-1].opened.at < thread.opened.at  # As most are, when loading.
        insort(issues_by_age, thread, lo=len(issues_by_age) if is_newest else 0, key=_age)


def _is_projects_issue(thread: Thread) -> bool:
    return thread.is_issue and not thread.is_gone and not thread.is_writers_conversation


def _age(thread: Thread) -> tuple[datetime, int, str]:
    return thread.opened.at, thread.number, thread.subject


def _document(issue: Thread) -> tuple[str, str, str]:
    return issue.subject, issue.title, issue.own_text
