"""The rule `unreviewed`: a pull request has had no review from a maintainer.

It asks after a week, if that fixes a severe report which nobody has taken.

A maintainer's own counts where most of those are reviewed, and a program's once it has asked for a review. Three or
more from one account are one line if it is a maintainer or a program, if it is a newcomer who opened them within a
week, or if their titles have one form, as a translation service's do.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import MINOR, NOTABLE, PRESSING, SLIGHT
from six6_bot.rules.owed import Explanation, OwedFacts, OwedRule, last_word, with_last_word
from six6_bot.rules.parts import FeedbackKind
from six6_bot.rules.rule_input import RuleInput
from six6_bot.text.phrases import count, listing
from six6_bot.text.terms import terms
from six6_bot.threads.exchange import Exchange
from six6_bot.threads.posts.speech import Act
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import rivals_of
from six6_bot.threads.turns.turn import Reason, Turn

_FEWEST_IN_A_SERIES = 3
_NEWCOMERS_SERIES_SPANS = timedelta(days=7)
_MOST_TITLES_IN_A_LINE = 3


class UnreviewedPull(OwedRule):
    name = "unreviewed"
    reasons = (Reason.NO_RESPONSE, Reason.NO_REVIEW)
    feedback_kinds = (FeedbackKind("fix", "fixes that wait for a review"),)

    def covers(self, thread: Thread, turn: Turn) -> bool:
        return thread.is_pull

    def explain(self, given: RuleInput, thread: Thread, turn: Turn) -> Explanation:
        sentences = []
        if thread.is_first_contribution:
            sentences.append("It is a first contribution.")
        if thread.checks == "passing":
            sentences.append("Checks pass.")
        exchange = Exchange(thread)
        if exchange.is_a_maintainers_own:
            sentences.append(f"It is {thread.opened.actor}'s own, and no other maintainer has reviewed it.")
        elif turn.why is Reason.NO_REVIEW:
            sentences.append(f"{turn.cause.actor} saw it on {given.day(turn.since)}, and it waits for a review.")
        elif len(exchange.posts) > len(exchange.authors_posts):
            sentences.append("No maintainer has reviewed it.")
        else:
            sentences.append("Nobody has reviewed it.")
        importance = NOTABLE if exchange.is_a_maintainers_own or thread.people.is_by_bot(thread.opened) else PRESSING
        next_step = "Review it, or say who will."
        last = last_word(thread, turn)
        if last and exchange.is_by_author(last) and not last.does(Act.ASKS, Act.REMINDS):
            importance = MINOR if exchange.is_a_maintainers_own else NOTABLE
            if not last.does(Act.DELIVERS):
                next_step = ""  # Its author may be saying that it is not ready.
                importance = SLIGHT if exchange.is_a_maintainers_own else importance
        return with_last_word(Explanation(" ".join(sentences), next_step, importance), given, thread, turn)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        by_account: dict[tuple[str, str], dict[Thread, Finding]] = defaultdict(dict)
        for pull, turn in self._due(given).items():
            finding = self._finding(given, pull, turn)
            if finding.severe or rivals_of(pull, given.world) or pull.subject in given.muted:
                yield finding
            else:
                by_account[pull.repo, pull.opened.actor][pull] = finding
        for findings in by_account.values():
            yield from _with_series_joined(given, findings)


def _with_series_joined(given: RuleInput, findings: dict[Thread, Finding]) -> Iterator[Finding]:
    """Yields the findings about one account's pull requests, with one for each series."""
    left = list(findings)
    earlier = _earlier_pulls(given, left[0]) if len(left) >= _FEWEST_IN_A_SERIES else []
    is_newcomer = not any(pull.is_merged for pull in earlier)
    while left:
        first = left[0]
        series = [pull for pull in left if pull is first or _are_a_series(first, pull, is_newcomer=is_newcomer)]
        if len(series) < _FEWEST_IN_A_SERIES:
            yield findings[left.pop(0)]
            continue
        left = [pull for pull in left if pull not in series]
        yield _as_one_line(given, series, findings[first], earlier)


def _earlier_pulls(given: RuleInput, pull: Thread) -> list[Thread]:
    """Returns the closed pull requests of this one's author."""
    own = given.world.threads_by(pull.opened.actor)
    return [other for other in own if other.is_pull and other.repo == pull.repo and other.closed]


def _are_a_series(one: Thread, other: Thread, *, is_newcomer: bool) -> bool:
    if one.people.is_by_maintainer(one.opened) or one.people.is_by_bot(one.opened):
        return True
    if is_newcomer and abs(one.opened.at - other.opened.at) <= _NEWCOMERS_SERIES_SPANS:
        return True
    left, right = (set(pull.remembered("title's terms", partial(terms, pull.title))) for pull in (one, other))
    return 2 * len(left & right) >= max(len(left), len(right), 1)


def _as_one_line(given: RuleInput, series: list[Thread], first: Finding, earlier: list[Thread]) -> Finding:
    names = [given.name(pull) for pull in series[:_MOST_TITLES_IN_A_LINE]]
    if rest := series[_MOST_TITLES_IN_A_LINE:]:
        names.append(f"{len(rest)} more ({given.labels(rest)})")
    opening = series[0].opened
    summary = f"{listing(names)} are all by {opening.actor}, and wait for a review."
    if not series[0].people.is_by_maintainer(opening):
        merged = sum(pull.is_merged for pull in earlier)
        had = f"{count(merged, 'pull request')} merged here, and {len(earlier) - merged} closed unmerged"
        summary += f" That account has had {had if earlier else 'no pull request merged or closed here before'}."
    evidence = [given.world.cite_thread(pull) for pull in series]
    facts = OwedFacts(next_step="Review them, or say who will.").as_stored()
    return first.model_copy(update={"summary": summary, "quote": "", "evidence": evidence, "facts": facts})
