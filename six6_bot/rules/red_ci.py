"""The rule `ci`: a workflow of the default branch keeps failing, or hangs.

It asks after `rules.ci_failures` failures in a row.

Workflows that broke on one commit are one fault. A workflow goes by its own name and not by its `run-name`, and is
called green only after a run that passed. Its failures leave the brief, and its question is withdrawn, when the default
branch changes or the workflow is deleted or switched off. If GitHub answers only 404 for it, that happens a week after
its last run.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from six6_bot.actions import verb_named
from six6_bot.ci.workflows import Streak, WorkflowHistory, commit_of, workflow_histories
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.signals import Signal
from six6_bot.rules.ci_explanation import explain
from six6_bot.rules.ci_facts import RedCiFacts
from six6_bot.rules.flapping import is_known_flapping
from six6_bot.rules.importance import PRESSING, URGENT
from six6_bot.rules.offers import Offer, track_it
from six6_bot.rules.parts import (
    NO_LONGER_PRESSING,
    FeedbackKind,
    Line,
    Log,
    Matter,
    Question,
)
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import BROKEN
from six6_bot.text.excerpt import shorten
from six6_bot.text.phrases import count, listing, sentence
from six6_bot.text.templates import render
from six6_bot.threads.world import World

_TOO_OLD_TO_ASK = timedelta(days=14)
"""A workflow that last failed this long before the bot's first run is listed, and not asked about."""
_LATEST_RUNS_CITED = 4
_MOST_COMMITS_OF_A_FLAKE = 2
_LONGEST_CAUSE = 120


class _RedCiLine(Line):
    def next_step(self, finding: Finding) -> str:
        """Gives the first failure that was read, and where to look for its cause."""
        explanation = RedCiFacts.of(finding).explanation
        failure = next(iter(explanation.failures), None)
        cause = shorten(failure.headline, _LONGEST_CAUSE) if failure else ""
        return " ".join(render("red_ci_line", failure=failure, cause=cause, changes=explanation.changes).split())

    def short_name(self, finding: Finding) -> str:
        return RedCiFacts.of(finding).workflows


class _GreenAgain(Log):
    def ending(self, finding: Finding, given: RuleInput) -> Thought | None:
        green_runs = [ending for ending in _endings(finding, given.world) if ending.state == "success"]
        if not green_runs:
            return None
        names = listing(sorted(run.title for run in green_runs))
        text = f"{names} on {RedCiFacts.of(finding).branch}{given.in_repo(finding.repo)} is green again"
        return Thought(text, [given.world.cite(run) for run in green_runs], "rules", finding.id)


class _WhatShouldHappen(Question):
    template = "questions/red_ci"
    facts_type = RedCiFacts
    offers_investigation = True
    acts_only_while_found = True

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        facts = RedCiFacts.of(finding)
        where = f"on {facts.branch}" if finding.repo == access.project else f"on {facts.branch} in {finding.repo}"
        trouble = "hangs" if facts.hangs else "keeps failing"
        question = f"{facts.workflows} {trouble} {where}. What should happen?"
        track = track_it(finding, access, f"Fix {facts.workflows} {where}")
        mute = Option(
            effect="mute",
            name=f"Mute {facts.workflows}",
            detail="I will not report its failures again",
            done="I muted it",
        )
        if finding.repo != access.home or not verb_named("rerun").is_allowed(access):
            return Offer(question, [track, mute])
        options = [_rerun_option(finding.repo, facts), track, mute]
        return Offer(question, options, recommended=1 if _may_be_flaky(facts) else 2)

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        if current:
            return ""
        states = {ending.state for ending in _endings(decision.finding, world)}
        if "moved" in states:
            return f"The default branch is no longer {RedCiFacts.of(decision.finding).branch}"
        if "retired" in states:
            return "The workflow was deleted or switched off"
        return "The workflow is green again" if states else NO_LONGER_PRESSING

    def detail(self, finding: Finding) -> str:
        return f"{sentence(finding.summary)} {RedCi.line.next_step(finding)}".strip()


class RedCi(Rule):
    name = "ci"
    line = _RedCiLine(BROKEN)
    log = _GreenAgain()
    question = _WhatShouldHappen()
    matter = Matter(cannot_recur=True)
    feedback_kinds = (FeedbackKind("ci", "red CI", always_asked=True),)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        """Yields one finding for all the workflows that went red on the same commit.

        A workflow that was red stays so until a signal ends that, even if the signals of its failures are lost.
        """
        histories = workflow_histories(given.world)
        threshold = given.settings.rules.ci_failures
        red = {subject: history for subject, history in histories.items() if len(history.streak) >= threshold}
        earlier_anchors: dict[str, list[str]] = {}
        for earlier in given.earlier:
            if earlier.rule != self.name or RedCiFacts.of(earlier).threshold < threshold:
                continue
            still_red = [topic for topic in earlier.topics if not _ending(histories, topic, earlier)]
            earlier_anchors |= dict.fromkeys(still_red, earlier.anchors)
            if still_red and red.keys().isdisjoint(still_red):
                yield earlier.model_copy(update={"topics": still_red})
        groups: dict[tuple[str, str, bool], list[Streak]] = defaultdict(list)
        for history in red.values():
            first = history.streak[0]
            groups[first.repo, commit_of(first), is_known_flapping(given, history)].append(history.streak)
        for (_repo, _commit, is_flapping), streaks in groups.items():
            finding = self._finding(given, streaks)
            kept_anchors = [anchor for topic in finding.topics for anchor in earlier_anchors.get(topic, [])]
            finding.anchors = list(dict.fromkeys(finding.anchors + kept_anchors))
            yield _as_flapping(finding) if is_flapping else finding

    def _finding(self, given: RuleInput, streaks: list[Streak]) -> Finding:
        runs = sorted((run for streak in streaks for run in streak), key=lambda run: (run.at, run.seq))
        first = runs[0]
        last = runs[-1]
        cited_runs = [first, *runs[1:][-_LATEST_RUNS_CITED:]]
        explanation, explaining_evidence = explain(given, streaks)
        facts = RedCiFacts(
            workflows=listing(sorted(streak[-1].title for streak in streaks)),
            branch=str(first.facts["branch"]),
            runs=[streak[-1].number for streak in streaks],
            attempts=[int(streak[-1].facts["attempt"]) for streak in streaks],
            commits=len({commit_of(run) for run in runs}),
            hangs=all(streak[-1].facts.get("timed_out") for streak in streaks),
            threshold=given.settings.rules.ci_failures,
            runs_cited=len(cited_runs),
            explanation=explanation,
        )
        where = f"on {facts.branch}{given.in_repo(first.repo)}"
        return Finding(
            id=self.finding_id(first.id),
            rule=self.name,
            thread="watcher",
            repo=first.repo,
            summary=f"{facts.workflows} {where} {_trouble(facts, streaks)} since {_short_sha(streaks[0][0])}",
            reason=f"{count(len(runs), 'failed run')} on the default branch, and no success since",
            importance=URGENT,
            anchors=[streak[0].id for streak in streaks],
            topics=[streak[0].subject for streak in streaks],
            evidence=[given.world.cite(run, _describe_failure(given, run)) for run in cited_runs] + explaining_evidence,
            since=first.at,
            urgent=True,
            ask=not last.background or given.is_within(last.at, _TOO_OLD_TO_ASK),
            facts=facts.as_stored(),
        )


def _ending(histories: dict[str, WorkflowHistory], subject: str, finding: Finding) -> Signal | None:
    return histories[subject].ending_of(finding) if subject in histories else None


def _endings(finding: Finding, world: World) -> list[Signal]:
    """Returns the signal that has ended the failures, for each of the finding's workflows that has one."""
    histories = workflow_histories(world)
    endings = [_ending(histories, topic, finding) for topic in finding.topics]
    return [ending for ending in endings if ending]


def _may_be_flaky(facts: RedCiFacts) -> bool:
    """Says whether a re-run may help. It will not where one was tried, or the same failure outlived a commit."""
    if facts.hangs or max(facts.attempts) > 1 or facts.commits > _MOST_COMMITS_OF_A_FLAKE:
        return False
    failures = facts.explanation.failures
    return all(failure.has_passed_by_itself or not failure.outlived_a_commit for failure in failures)


def _as_flapping(finding: Finding) -> Finding:
    """Returns the finding as a line for the brief, which raises no question."""
    summary = f"{finding.summary}, and has flapped like this before"
    return finding.model_copy(update={"summary": summary, "importance": PRESSING, "urgent": False, "ask": False})


def _trouble(facts: RedCiFacts, streaks: list[Streak]) -> str:
    """Returns words such as "has failed 3 times"."""
    is_one = len(streaks) == 1
    if facts.hangs:
        time_outs = max(len([run for run in streak if run.facts.get("timed_out")]) for streak in streaks)
        hangs = "hangs, and has" if is_one else "hang, and have"
        return f"{hangs} timed out {count(time_outs, 'time')}"
    have = "has" if is_one else "have"
    return f"{have} failed {count(max(len(streak) for streak in streaks), 'time')}"


def _short_sha(run: Signal) -> str:
    return commit_of(run)[:7]


def _describe_failure(given: RuleInput, run: Signal) -> str:
    outcome = "timed out" if run.facts.get("timed_out") else "failed"
    text = f"{run.title} {outcome} on {given.day(run.at)}"
    if run.facts["attempt"] != 1:
        text += f" (attempt {run.facts['attempt']})"
    text += f" at {_short_sha(run)}"
    if run.excerpt and run.excerpt != run.title:
        text += f": {run.excerpt}"
    return text


def _rerun_option(repo: str, facts: RedCiFacts) -> Option:
    runs_and_attempts = zip(facts.runs, facts.attempts, strict=True)
    return Option(
        effect="write",
        name="Re-run the failed jobs",
        detail=f"of run {', '.join(map(str, facts.runs))}, once, in case the failure is flaky",
        done="I started the failed jobs again",
        actions=[Action(verb="rerun", repo=repo, number=run, attempt=attempt) for run, attempt in runs_and_attempts],
    )
