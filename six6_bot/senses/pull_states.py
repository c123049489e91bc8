"""Follows how each open pull request stands: whether it is a draft, its checks, its conflicts and what it fixes.

Checks and conflicts change without moving `updated_at`, so no listing tells of them, and they are polled. The cursor
keeps what is known of each pull request, so that a run that finds no change need not load the signals.

Each run polls with the requests that it has left: 25 pull requests at a time through GraphQL, or one through REST,
which takes about five requests. Those that are unsettled or in the brief come first.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Forbidden, ForgeError, Gone, Invalid
from six6_bot.protocol.ports import Forge
from six6_bot.protocol.signals import Checks, Cursor, KnownPull
from six6_bot.protocol.threads import Check, CheckSource, PullState
from six6_bot.senses import checks, payloads, unseen
from six6_bot.senses.item_lookups import ItemLookups
from six6_bot.senses.item_signals import ItemSignals
from six6_bot.senses.reading import Reading
from six6_bot.text.excerpt import own_words

Part = Literal["pull-requests", "checks", "statuses"]
"""What one REST request tells of a pull request, by the name of the permission that it takes."""

SOURCE = "pull requests"
_CHECK_SOURCES: tuple[CheckSource, ...] = get_args(CheckSource)
_PULLS_IN_A_QUERY = 25
_MOST_QUERIES = 4
_MOST_POLLS = 30
# How much more often a part is polled than one that is unlikely to change, and that nobody looks at.
_UNSETTLED_WEIGHT = 30
_SHOWN_WEIGHT = 5


@dataclass
class PullStates:
    """Reads the states of one repository's pull requests in one run."""

    forge: Forge
    repo: str
    reading: Reading
    _just_read: set[tuple[int, Part]] = field(default_factory=set)
    _refused: set[Part] = field(default_factory=set)
    _is_refused_in_bulk: bool = False
    _parts_given_in_bulk: set[Part] = field(default_factory=set)
    _left_out_in_bulk: set[int] = field(default_factory=set)
    _failing_by_branch: dict[tuple[str, CheckSource], set[str]] = field(default_factory=dict)

    @cached_property
    def _cursor(self) -> Cursor:
        """Its `seen` has the permissions that GitHub last refused."""
        return self.reading.cursor(self.repo, SOURCE)

    @property
    def known(self) -> dict[int, KnownPull]:
        """The open pull requests that have been read."""
        return self._cursor.pulls

    def in_bulk(self, numbers: list[int]) -> dict[int, PullState]:
        """Returns the states that one GraphQL query gives. After it gave none, it asks no more."""
        if not numbers or not self._can_ask_in_bulk:
            return {}
        self.reading.count_request()
        states = self.forge.bulk.pulls(self.repo, numbers)
        self._is_refused_in_bulk = not states
        self._left_out_in_bulk |= set(numbers) - set(states)
        for state in states.values():
            self._parts_given_in_bulk |= {"pull-requests", *state.checks}
        return states

    @property
    def _can_ask_in_bulk(self) -> bool:
        return self.forge.bulk.is_available and not self._is_refused_in_bulk

    def read(self, number: int, state: PullState | None, url: str, *, background: bool) -> KnownPull:
        """Reads all of the state of a pull request that is new or has changed. GraphQL may have given `state`."""
        if state is None:
            self.reading.count_request()
            state = self.forge.threads.pull(self.repo, number)
        before = self.known.get(number)
        pull = self._with_state(number, before or KnownPull(url=url), state)
        if before is None or before.head != pull.head or self.reading.has_news:
            for source in _CHECK_SOURCES:
                if source not in state.checks:
                    pull = self._with_polled_checks(number, pull, source)
        self._keep(number, pull, background=background)
        return pull

    def poll(self, spare_requests: int) -> None:
        """Looks for changes, with that many requests as long as the run has found no news."""
        last_request = self.reading.requests_made + spare_requests
        parts = self._parts_to_poll()
        numbers = list(dict.fromkeys(number for number, _ in parts))
        for start in range(0, min(len(numbers), _MOST_QUERIES * _PULLS_IN_A_QUERY), _PULLS_IN_A_QUERY):
            if (start or spare_requests <= 0) and not self.reading.has_news:
                break
            for number, state in self.in_bulk(numbers[start : start + _PULLS_IN_A_QUERY]).items():
                self._keep(number, self._with_state(number, self.known[number], state))
        polls = 0
        for number, part in parts:
            is_left_to_bulk = part in self._parts_given_in_bulk and number not in self._left_out_in_bulk
            if is_left_to_bulk or part in self._refused or number not in self.known:
                continue
            if polls == _MOST_POLLS or (self.reading.requests_made >= last_request and not self.reading.has_news):
                return
            polls += 1
            self._poll_part(number, part)

    def _parts_to_poll(self) -> list[tuple[int, Part]]:
        """Returns the parts in an order that chance and their weights decide, since an idle run can keep no place."""
        shown = {issue.number for issue in self.reading.shown if issue.repo == self.repo}
        ranks: dict[tuple[int, Part], float] = {}
        for number, pull in self.known.items():
            for part in get_args(Part):
                is_still_worked_out = part == "pull-requests" and pull.conflicts is None
                if pull.draft or ((number, part) in self._just_read and not is_still_worked_out):
                    continue
                weight = _SHOWN_WEIGHT if number in shown else 1
                if _is_unsettled(pull, part):
                    weight = _UNSETTLED_WEIGHT
                ranks[number, part] = int(digest(number, part, self.reading.now, length=6), 16) / weight
        return sorted(ranks, key=lambda key: ranks[key])

    def _poll_part(self, number: int, part: Part) -> None:
        if part != "pull-requests":
            self._keep(number, self._with_polled_checks(number, self.known[number], part))
            return
        self.reading.count_request()
        try:
            state = self.forge.threads.pull(self.repo, number)
        except Forbidden:
            self._note_access(part, is_refused=True)
        except Gone:
            del self.known[number]
            self.reading.cursor_advanced = True
            ItemLookups(self.forge, self.repo, self.reading).find_gone([number])
        else:
            self._keep(number, self._with_state(number, self.known[number], state))

    def _with_state(self, number: int, known: KnownPull, state: PullState) -> KnownPull:
        """Returns what is known once this is. GitHub works conflicts out anew after each push to either branch."""
        self._note_access("pull-requests", is_refused=False)
        self._just_read.add((number, "pull-requests"))
        pull = known.model_copy(update={"head": state.head, "base": state.base, "draft": state.draft})
        if state.head != known.head:
            pull = pull.model_copy(update={"conflicts": None, "checks": {}, "failures": {}})
        if state.mergeable is not None:
            pull.conflicts = not state.mergeable
        if state.linked_issues is not None:
            pull.linked_issues = state.linked_issues
        named = payloads.fixed_numbers(self.repo, own_words(state.body))
        pull.fixes = list(dict.fromkeys(named + pull.linked_issues))
        for source, found in state.checks.items():
            pull = self._with_checks(number, pull, source, found)
        return pull

    def _with_polled_checks(self, number: int, pull: KnownPull, source: CheckSource) -> KnownPull:
        found = self._fetch_checks(pull.head, source)
        return pull if found is None else self._with_checks(number, pull, source, found)

    def _fetch_checks(self, commit: str, source: CheckSource) -> list[Check] | None:
        """Returns a commit's checks of one kind, or None if the token may not read them."""
        if source in self._refused:
            return None
        self.reading.count_request()
        try:
            return self.forge.threads.checks(self.repo, commit, source)
        except Forbidden:
            self._note_access(source, is_refused=True)
            return None
        except (Gone, Invalid):
            return []

    def _with_checks(self, number: int, pull: KnownPull, source: CheckSource, found: list[Check]) -> KnownPull:
        """Returns what is known once these checks are.

        A check that fails on the base branch too is not the author's to mend. That is looked up when it begins to fail.
        """
        self._note_access(source, is_refused=False)
        self._just_read.add((number, source))
        result = checks.summary(found)
        failing = checks.failing_names(found)
        failures = digest(*sorted(failing), length=8) if failing else ""
        if failing and failures == pull.failures.get(source):
            return pull
        if failing:
            self.reading.cursor_advanced = True
            if failing <= self._failing_on(pull.base, source):
                result = "pending"
        changes = {"checks": pull.checks | {source: result}, "failures": pull.failures | {source: failures}}
        return pull.model_copy(update=changes)

    def _failing_on(self, branch: str, source: CheckSource) -> set[str]:
        if (branch, source) not in self._failing_by_branch:
            found = self._fetch_checks(branch, source) if branch else None
            self._failing_by_branch[branch, source] = checks.failing_names(found or [])
        return self._failing_by_branch[branch, source]

    def _keep(self, number: int, pull: KnownPull, *, background: bool = False) -> None:
        """Notes the state, and adds a signal with what has changed in it."""
        before = self.known.get(number)
        self.known[number] = pull
        signal = ItemSignals(self.repo, number, pull.url).pull_status(
            self.reading.now,
            is_draft=None if before and before.draft == pull.draft else pull.draft,
            checks=None if before and _all_checks(before) == _all_checks(pull) else _all_checks(pull),
            has_conflicts=_change_in_conflicts(before, pull),
            fixes=None if before and before.fixes == pull.fixes else pull.fixes,
        )
        if signal.facts:
            signal.background = background
            self.reading.signals.append(signal)

    def _note_access(self, permission: Part, *, is_refused: bool) -> None:
        """Keeps a refusal, so that its note also stands in the runs that have no request to spare for it."""
        if is_refused:
            self._refused.add(permission)
        if is_refused == (permission in self._cursor.seen):
            return
        self.reading.cursor_advanced = True
        if is_refused:
            self._cursor.seen[permission] = ""
        else:
            del self._cursor.seen[permission]

    def note_what_is_unseen(self) -> None:
        if not self.known:
            return
        for permission in sorted(self._cursor.seen):
            if permission == "checks" and self._is_read_as_a_person():
                self.reading.notices.append(unseen.fine_grained_token(self.repo))
            else:
                self.reading.notices.append(unseen.lacks_permission(self.repo, permission))

    def _is_read_as_a_person(self) -> bool:
        with suppress(ForgeError):  # The note is worth giving without that.
            return self.forge.reads_as_a_person(self.repo)
        return False


def _all_checks(pull: KnownPull) -> Checks:
    return checks.worst(pull.checks.get(source) for source in _CHECK_SOURCES)


def _change_in_conflicts(before: KnownPull | None, pull: KnownPull) -> bool | None:
    """Returns whether it has conflicts, if that is known and is news."""
    is_known_already = before is not None and before.conflicts == pull.conflicts
    return None if is_known_already else pull.conflicts


def _is_unsettled(pull: KnownPull, part: Part) -> bool:
    """Says whether a part is likely to change, or keeps the pull request out of the brief."""
    if part == "pull-requests":
        return pull.conflicts is not False
    return pull.checks.get(part) in ("pending", "failing")
