"""The rule `ci`: a workflow of the default branch keeps failing."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import takewhile

from six6_bot.actions import verb_named
from six6_bot.project.world import World
from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Decision, Option
from six6_bot.protocol.findings import Finding, Thought
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.signals import Signal
from six6_bot.rules.importance import URGENT
from six6_bot.rules.offers import Offer, track_it
from six6_bot.rules.rule import Facts, FeedbackKind, Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import BROKEN
from six6_bot.text.phrases import count, listing, sentence

_TOO_OLD_TO_ASK = timedelta(days=14)
"""A workflow that last failed this long before the bot's first run is listed, and not asked about."""
_LATEST_RUNS_CITED = 4
_MOST_COMMITS_OF_A_FLAKE = 2

Streak = list[Signal]
"""One workflow's failed runs since its last success, oldest first."""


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


class RedCi(Rule[RedCiFacts]):
    name = "ci"
    facts_type = RedCiFacts
    section = BROKEN
    feedback_kinds = (FeedbackKind("ci", "red CI", always_asked=True),)
    offers_investigation = True
    acts_only_while_found = True
    cannot_recur = True

    def find(self, given: RuleInput) -> Iterator[Finding]:
        """Yields one finding for all the workflows that went red on the same commit."""
        streaks_by_commit: dict[tuple[str, object], list[Streak]] = defaultdict(list)
        for history in given.world.histories("run"):
            streak = _current_streak(history)
            if len(streak) >= given.settings.rules.ci_failures:
                streaks_by_commit[streak[0].repo, streak[0].facts["sha"]].append(streak)
        for streaks in streaks_by_commit.values():
            yield self._finding(given, streaks)

    def _finding(self, given: RuleInput, streaks: list[Streak]) -> Finding:
        runs = sorted((run for streak in streaks for run in streak), key=lambda run: (run.at, run.seq))
        first = runs[0]
        last = runs[-1]
        facts = RedCiFacts(
            workflows=listing(sorted(streak[0].title for streak in streaks)),
            branch=str(first.facts["branch"]),
            runs=[streak[-1].number for streak in streaks],
            attempts=[int(streak[-1].facts["attempt"]) for streak in streaks],
            commits=len({run.facts["sha"] for run in runs}),
        )
        have = "has" if len(streaks) == 1 else "have"
        times = count(max(len(streak) for streak in streaks), "time")
        where = f"on {facts.branch}{given.in_repo(first.repo)}"
        cited_runs = [first, *runs[1:][-_LATEST_RUNS_CITED:]]
        return Finding(
            id=self.finding_id(first.id),
            rule=self.name,
            thread="watcher",
            repo=first.repo,
            summary=f"{facts.workflows} {where} {have} failed {times} since {_short_sha(streaks[0][0])}",
            reason=f"{count(len(runs), 'failed run')} on the default branch, and no success since",
            importance=URGENT,
            anchors=[streak[0].id for streak in streaks],
            topics=[streak[0].subject for streak in streaks],
            evidence=[given.world.cite(run, _describe_failure(given, run)) for run in cited_runs],
            since=first.at,
            urgent=True,
            ask=not last.background or given.is_within(last.at, _TOO_OLD_TO_ASK),
            facts=facts.as_stored(),
        )

    def ending(self, finding: Finding, given: RuleInput) -> Thought | None:
        green_runs = _latest_runs(finding, given.world, "success")
        if not green_runs:
            return None
        facts = self.facts(finding)
        text = f"{facts.workflows} on {facts.branch}{given.in_repo(finding.repo)} is green again"
        return Thought(text, [given.world.cite(run) for run in green_runs], "rules", finding.id)

    def question_detail(self, finding: Finding) -> str:
        return sentence(finding.summary)

    def short_name(self, finding: Finding) -> str:
        return self.facts(finding).workflows

    def offer(self, finding: Finding, access: RepoAccess) -> Offer:
        facts = self.facts(finding)
        where = f"on {facts.branch}" if finding.repo == access.project else f"on {facts.branch} in {finding.repo}"
        question = f"{facts.workflows} keeps failing {where}. What should happen?"
        track = track_it(finding, access, f"Fix {facts.workflows} {where}")
        mute = Option(
            effect="mute",
            name=f"Mute {facts.workflows}",
            detail="I will not report its failures again",
            done="I muted it",
        )
        if finding.repo != access.home or not verb_named("rerun").is_allowed(access):
            return Offer(question, [track, mute])
        # A failure that has outlived a re-run, or several commits, is not a flake.
        may_be_flaky = max(facts.attempts) == 1 and facts.commits <= _MOST_COMMITS_OF_A_FLAKE
        return Offer(question, [_rerun_option(finding.repo, facts), track, mute], recommended=1 if may_be_flaky else 2)

    def why_withdrawn(self, decision: Decision, current: Finding | None, world: World) -> str:
        if current:
            return ""
        if _latest_runs(decision.finding, world, "retired"):
            return "The workflow was deleted or switched off"
        return "The workflow is green again"


def _current_streak(history: list[Signal]) -> Streak:
    latest_first = sorted(history, key=lambda run: (run.at, run.number, run.facts["attempt"]), reverse=True)
    failures = list(takewhile(lambda run: run.state == "failure", latest_first))
    return failures[::-1]


def _latest_runs(finding: Finding, world: World, state: str) -> list[Signal]:
    """Returns the latest run of each of the finding's workflows, where that run is in this state."""
    return [run for run in world.latest("run") if run.subject in finding.topics and run.state == state]


def _short_sha(run: Signal) -> str:
    return str(run.facts["sha"])[:7]


def _describe_failure(given: RuleInput, run: Signal) -> str:
    text = f"{run.title} failed on {given.day(run.at)}"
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
