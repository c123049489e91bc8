"""Orders what a search found. BM25 scores each term, and this adds neighbours, threads, dates, speakers and kinds.

A fact comes before passing mentions of it, and a word such as "now" or "latest" favours what is recent.
With the extra `meaning`, closeness in meaning adds to the words, and leads where they find little.

The weights are heuristics. Judge a change by the benchmarks `recall`, `thread-recall` and `meaning`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from six6_bot.recall.passages import PassageKind
from six6_bot.recall.query import FIT_OF_NAMED_MONTH, SearchQuery
from six6_bot.text.wording import key_terms

_NEIGHBOUR_SHARES = {1: 0.5, 2: 0.3, -1: 0.3, -2: 0.15}
"""The share of a note's score that its neighbours get, by offset. An answer tends to follow its subject."""
_GROUP_SHARE = 0.3
"""The share of its group's score that a passage gets on top of its own."""
_NAMED_SPEAKER_WEIGHT = 1.5
_KIND_WEIGHTS: dict[PassageKind, float] = {"fact": 1.5, "decision": 1.2, "outdated": 0.6, "thought": 0.5}
_WEIGHT_OF_THE_PAST = 0.5
"""What is left of the score of a very old passage, where the query is about the present."""
_DAYS_TO_HALF_FADE = 60
_PASSAGES_OF_A_THREAD = 2
"""So many of one thread's passages come before the other threads have had their turn."""
_LEAST_CLOSENESS = 0.25
_WEIGHT_OF_MEANING = 2
"""What a whole point of closeness above the least is worth, in rare words."""
_LEADERS = 2
_LEAST_CLOSENESS_TO_LEAD = 0.15


class Candidate(NamedTuple):
    """What ranking needs to know of a `Passage`. The passages of one file have consecutive rows in the index."""

    row: int
    file: str
    id: str
    kind: PassageKind
    date: str
    speaker: str
    thread: str


class TermMatch(NamedTuple):
    """A passage that holds one of the query's terms, with its BM25 score for that term."""

    candidate: Candidate
    score: float


def rank(
    query: SearchQuery,
    matches_by_term: dict[str, list[TermMatch]],
    others: list[Candidate],
    closeness: dict[Candidate, float],
) -> list[Candidate]:
    """Returns the candidates that bear on the query, best first. Of two that score the same, the newer is first.

    `others` need match no term: one may still be the reply to a note that does, or be from a day that the query names.
    `closeness` says how close in meaning each passage is, of those that were compared.
    """
    by_meaning = _scores_for_meaning(closeness)
    matched = {match.candidate.row: match.candidate for matches in matches_by_term.values() for match in matches}
    candidates = {candidate.row: candidate for candidate in (*others, *by_meaning)} | matched
    by_row, by_group = _add_up_terms(matches_by_term, candidates, matched.keys())
    best_score = max(by_row.values(), default=1)
    query_terms = set(query.terms)
    newest_date = max((candidate.date for candidate in (*matched.values(), *by_meaning)), default="")

    final_scores: dict[int, float] = {}
    for row, candidate in candidates.items():
        date_fit = query.date_fit(candidate.date)
        if row not in by_row and candidate not in by_meaning and date_fit < FIT_OF_NAMED_MONTH:
            continue
        score = by_row.get(row, 0) + by_meaning.get(candidate, 0)
        score += _GROUP_SHARE * by_group.get(_group_of(candidate), 0)
        score += date_fit * best_score
        if query_terms & key_terms(candidate.speaker):
            score *= _NAMED_SPEAKER_WEIGHT
        final_scores[row] = score * _weight(query, candidate, newest_date)

    rows = sorted(final_scores, key=lambda row: (final_scores[row], candidates[row].date, -row), reverse=True)
    ranked = _with_threads_taking_turns([candidates[row] for row in rows])
    ranked = _with_facts_first(query, ranked, matches_by_term)
    return list(dict.fromkeys(_leaders(query, matches_by_term, closeness) + ranked))


def _scores_for_meaning(closeness: dict[Candidate, float]) -> dict[Candidate, float]:
    """Returns what closeness adds to a score. It is on the scale of BM25, where a rare word is worth about log(N)."""
    weight = _WEIGHT_OF_MEANING * math.log(1 + len(closeness))
    return {each: weight * (value - _LEAST_CLOSENESS) for each, value in closeness.items() if value > _LEAST_CLOSENESS}


def _leaders(
    query: SearchQuery, matches_by_term: dict[str, list[TermMatch]], closeness: dict[Candidate, float]
) -> list[Candidate]:
    """Returns the few passages that are closest in meaning, if no passage has more than half of the query's terms.

    The query is then in other words than its answer, and the words that it does share are mostly chance.
    """
    matched = [match.candidate for matches in matches_by_term.values() for match in matches]
    terms_found = Counter(each.row for each in matched if each.kind != "thought")  # One may only repeat the question.
    if query.dates or 2 * max(terms_found.values(), default=0) > len(query.terms):
        return []
    close = [candidate for candidate, value in closeness.items() if value >= _LEAST_CLOSENESS_TO_LEAD]
    newest_date = max((candidate.date for candidate in close), default="")
    return sorted(close, key=lambda each: closeness[each] * _weight(query, each, newest_date), reverse=True)[:_LEADERS]


def _weight(query: SearchQuery, candidate: Candidate, newest_date: str) -> float:
    """Returns how much a passage counts by its kind and, where the query is about the present, by its age."""
    recency = _recency_weight(candidate.date, newest_date) if query.is_about_present else 1
    return recency * _KIND_WEIGHTS.get(candidate.kind, 1)


def _recency_weight(written: str, newest: str) -> float:
    """Returns 1 for the newest passage and for an undated one, and less for the older ones."""
    try:
        age = date.fromisoformat(newest) - date.fromisoformat(written)
    except ValueError:
        return 1
    freshness = _DAYS_TO_HALF_FADE / (_DAYS_TO_HALF_FADE + max(age.days, 0))
    return _WEIGHT_OF_THE_PAST + (1 - _WEIGHT_OF_THE_PAST) * freshness


def _with_threads_taking_turns(ranked: list[Candidate]) -> list[Candidate]:
    """Moves a thread's further passages to the end, so that one long discussion does not fill the results."""
    seen: Counter[str] = Counter()
    first: list[Candidate] = []
    further: list[Candidate] = []
    for candidate in ranked:
        seen[candidate.thread] += 1
        if candidate.thread and seen[candidate.thread] > _PASSAGES_OF_A_THREAD:
            further.append(candidate)
        else:
            first.append(candidate)
    return first + further


def _with_facts_first(
    query: SearchQuery, ranked: list[Candidate], matches_by_term: dict[str, list[TermMatch]]
) -> list[Candidate]:
    """Moves to the front each fact that has all the terms that the best passage has, and fits the date as well.

    BM25 prefers a short mention to a long fact, and mentions in one log also lift each other.
    """
    if not ranked:
        return ranked
    terms_by_row: dict[int, set[str]] = defaultdict(set)
    for term, matches in matches_by_term.items():
        for match in matches:
            terms_by_row[match.candidate.row].add(term)
    best = ranked[0]

    def is_as_good(candidate: Candidate) -> bool:
        if candidate.kind != "fact" or not terms_by_row[best.row]:
            return False
        if query.is_about_present and "" < candidate.date < best.date:
            return False
        has_the_terms = terms_by_row[candidate.row] >= terms_by_row[best.row]
        return has_the_terms and query.date_fit(candidate.date) >= query.date_fit(best.date)

    return sorted(ranked, key=is_as_good, reverse=True)


def _group_of(candidate: Candidate) -> str:
    """Returns the key of a passage's group. The notes of one day's log are a group, and so is a thread."""
    if candidate.kind == "note":
        return candidate.file
    return candidate.thread or str(candidate.row)


def _add_up_terms(
    matches_by_term: dict[str, list[TermMatch]], candidates: dict[int, Candidate], matched_rows: Collection[int]
) -> tuple[dict[int, float], dict[str, float]]:
    """Adds up the terms' scores, by row and by group. A group gets, for each term, the score of its best passage."""
    by_row: dict[int, float] = defaultdict(float)
    by_group: dict[str, float] = defaultdict(float)
    for term, matches in matches_by_term.items():
        best_in_group: dict[str, float] = defaultdict(float)
        for row, score in _scores_with_neighbours(term, matches, candidates, matched_rows).items():
            by_row[row] += score
            group = _group_of(candidates[row])
            best_in_group[group] = max(best_in_group[group], score)
        for group, score in best_in_group.items():
            by_group[group] += score
    return by_row, by_group


def _scores_with_neighbours(
    term: str, matches: list[TermMatch], candidates: dict[int, Candidate], matched_rows: Collection[int]
) -> dict[int, float]:
    """Returns one term's scores by row. The notes around a matching note get a share of its score.

    A neighbour must match some term itself, unless both notes name a speaker, as in a pasted conversation.
    """
    scores = {candidate.row: score for candidate, score in matches}
    for candidate, score in matches:
        if candidate.kind != "note" or term in key_terms(candidate.speaker):
            continue
        for offset, share in _NEIGHBOUR_SHARES.items():
            neighbour = candidates.get(candidate.row + offset)
            if neighbour is None or _group_of(neighbour) != _group_of(candidate):
                continue
            is_conversation = bool(neighbour.speaker and candidate.speaker)
            if is_conversation or neighbour.row in matched_rows:
                scores[neighbour.row] = max(scores.get(neighbour.row, 0), share * score)
    return scores
