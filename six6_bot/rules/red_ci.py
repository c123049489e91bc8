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

from six6_bot.ci import news
from six6_bot.ci.explanation import Explainer, Explanation
from six6_bot.ci.flapping import is_known_flapping
from six6_bot.ci.history import Run, Streak, WorkflowHistory, workflow_histories
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Evidence, Finding, Thought
from six6_bot.protocol.outbox import Action
from six6_bot.rules.importance import PRESSING, URGENT
from six6_bot.rules.offers import Offer, track_it
from six6_bot.rules.parts import NO_LONGER_PRESSING, Facts, FeedbackKind, Line, Log, Matter, Question
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import BROKEN
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import count, listing, sentence
from six6_bot.text.templates import render
from six6_bot.threads.world import World

_TOO_OLD_TO_ASK = timedelta(days=14)
"""A workflow that last failed this long before the bot's first run is listed, and not asked about."""
_LATEST_RUNS_CITED = 4
_MOST_COMMITS_OF_A_FLAKE = 2
_LONGEST_CAUSE = 120


class RedCiFacts(Facts):
    workflows: str
    """Their names, as a list in words."""
    branch: str
    runs: list[int]
    """The latest failed run of each workflow."""
    attempts: list[int]
    """The attempt of each of those runs."""
    commits: int
    """On how many commits they have failed."""
    hangs: bool = False
    """Whether the latest run of each timed out."""
    runs_cited: int = 0
    """How many pieces of the evidence are runs, which come first. 0 stands for all."""
    explanation: Explanation = Explanation()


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
        endings = _endings(finding, given.world)
        green_runs = [news.of_run(history, streak.fix) for history, streak in endings if streak.fix]
        if not green_runs:
            return None
        names = listing(sorted(run.title for run in green_runs))
        text = f"{names} on {RedCiFacts.of(finding).branch}{given.in_repo(finding.repo)} is green again"
        return Thought(text, [news.cite(given.world, run) for run in green_runs], "rules", finding.id)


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
        if finding.repo != access.home or not access.can_rerun:
            return Offer(question, [track, mute])
        options = [_rerun_option(finding.repo, facts), track, mute]
        return Offer(question, options, recommended=1 if _may_be_flaky(facts) else 2)

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        if current:
            return ""
        cut_offs = {streak.cut_off for _, streak in _endings(decision.finding, world)}
        if "moved" in cut_offs:
            return f"The default branch is no longer {RedCiFacts.of(decision.finding).branch}"
        if "retired" in cut_offs:
            return "The workflow was deleted or switched off"
        return "The workflow is green again" if cut_offs else NO_LONGER_PRESSING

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
        """Yields one finding for all the workflows that went red on the same commit."""
        groups: dict[tuple[str, str, bool], list[WorkflowHistory]] = defaultdict(list)
        for history in workflow_histories(given.world.store):
            if history.streak.length >= given.settings.rules.ci_failures:
                is_flapping = is_known_flapping(history, given.decisions, given.is_within)
                groups[history.repo, history.streak.first.commit, is_flapping].append(history)
        for (_repo, _commit, is_flapping), red in groups.items():
            finding = self._finding(given, red)
            yield _as_flapping(finding) if is_flapping else finding

    def _finding(self, given: RuleInput, red: list[WorkflowHistory]) -> Finding:
        streaks = [history.streak for history in red]
        failures = [(history, run) for history in red for run in history.streak.failures]
        failures.sort(key=lambda failure: failure[1].key)
        history, first = failures[0]
        _, last = failures[-1]
        cited = [_cite(given, *failure) for failure in [failures[0], *failures[1:][-_LATEST_RUNS_CITED:]]]
        explanation, explaining_evidence = Explainer(given.world, given.decisions, given.day).explain(red)
        facts = RedCiFacts(
            workflows=listing(sorted(each.name for each in red)),
            branch=one_line(history.branch),
            runs=[streak.latest.id for streak in streaks],
            attempts=[streak.latest.attempt for streak in streaks],
            commits=len({run.commit for _, run in failures}),
            hangs=all(streak.latest.result == "timed_out" for streak in streaks),
            runs_cited=len(cited),
            explanation=explanation,
        )
        where = f"on {facts.branch}{given.in_repo(history.repo)}"
        failed_runs = count(sum(streak.length for streak in streaks), "failed run")
        return Finding(
            id=self.finding_id(history.id_of(first)),
            rule=self.name,
            thread="watcher",
            repo=history.repo,
            summary=f"{facts.workflows} {where} {_trouble(facts, streaks)} since {first.commit[:7]}",
            reason=f"{failed_runs} on the default branch, and no success since",
            importance=URGENT,
            anchors=self._anchors(given, red),
            topics=[each.subject for each in red],
            evidence=cited + explaining_evidence,
            since=first.at,
            urgent=True,
            ask=not last.background or given.is_within(last.at, _TOO_OLD_TO_ASK),
            facts=facts.as_stored(),
        )

    def _anchors(self, given: RuleInput, red: list[WorkflowHistory]) -> list[str]:
        """Returns each streak's first run, and the fault's earlier anchors, since a run can finish late."""
        anchors = [history.id_of(history.streak.first) for history in red]
        for earlier in given.earlier:
            if earlier.rule == self.name and any(each.has_among(each.streak, earlier.anchors) for each in red):
                anchors += earlier.anchors
        return list(dict.fromkeys(anchors))


def _endings(finding: Finding, world: World) -> list[tuple[WorkflowHistory, Streak]]:
    """Returns each of the finding's workflows whose failures are over, with the streak that they were."""
    endings = []
    for history in workflow_histories(world.store):
        ended = [streak for streak in history.past if history.has_among(streak, finding.anchors)]
        if ended and history.subject in finding.topics:
            endings.append((history, ended[-1]))
    return endings


def _may_be_flaky(facts: RedCiFacts) -> bool:
    """Says whether a re-run may help. It will not where one was tried, or the same failure outlived a commit."""
    if facts.hangs or max(facts.attempts) > 1 or facts.commits > _MOST_COMMITS_OF_A_FLAKE:
        return False
    return all(failure.may_pass_by_itself for failure in facts.explanation.failures)


def _as_flapping(finding: Finding) -> Finding:
    """Returns the finding as a line for the brief, which raises no question."""
    summary = f"{finding.summary}, and has flapped like this before"
    return finding.model_copy(update={"summary": summary, "importance": PRESSING, "urgent": False, "ask": False})


def _trouble(facts: RedCiFacts, streaks: list[Streak]) -> str:
    """Returns words such as "has failed 3 times"."""
    is_one = len(streaks) == 1
    if facts.hangs:
        time_outs = max(each.length - sum(run.result == "failed" for run in each.failures) for each in streaks)
        hangs = "hangs, and has" if is_one else "hang, and have"
        return f"{hangs} timed out {count(time_outs, 'time')}"
    have = "has" if is_one else "have"
    return f"{have} failed {count(max(streak.length for streak in streaks), 'time')}"


def _cite(given: RuleInput, history: WorkflowHistory, run: Run) -> Evidence:
    outcome = "timed out" if run.result == "timed_out" else "failed"
    note = f"{history.name} {outcome} on {given.day(run.at)}"
    if run.attempt != 1:
        note += f" (attempt {run.attempt})"
    note += f" at {run.commit[:7]}"
    if run.title and run.title != history.name:
        note += f": {run.title}"
    return news.cite(given.world, news.of_run(history, run), note)


def _rerun_option(repo: str, facts: RedCiFacts) -> Option:
    runs_and_attempts = zip(facts.runs, facts.attempts, strict=True)
    return Option(
        effect="write",
        name="Re-run the failed jobs",
        detail=f"of run {', '.join(map(str, facts.runs))}, once, in case the failure is flaky",
        done="I started the failed jobs again",
        actions=[Action(verb="rerun", repo=repo, number=run, attempt=attempt) for run, attempt in runs_and_attempts],
    )
