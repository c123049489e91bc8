"""The part of the migration to format 3 that folds CI's signals into each workflow's history, once.

Runs keep the ids of their signals, so a question, its no and a mute still know their fault.
"""

from collections import defaultdict
from contextlib import suppress

from six6_bot.ci import news
from six6_bot.ci.history import CI, Ci, Commit, CommitRange, FailedJob, Flake, FlakeCount, RepoCi, Run, WorkflowHistory
from six6_bot.protocol.signals import Signal
from six6_bot.store.disk import Store
from six6_bot.store.files import DECISIONS


def fold_ci(store: Store, signals: list[Signal]) -> None:
    """Stages the histories that these signals add up to."""
    kinds = {kind.name for kind in news.KINDS}
    repos: dict[str, RepoCi] = defaultdict(RepoCi)
    for signal in signals:
        if signal.kind in kinds:
            workflow = signal.subject.partition(":workflow:")[2]
            history = repos[signal.repo].workflows.setdefault(workflow, WorkflowHistory(repo=signal.repo, id=workflow))
            with suppress(KeyError, ValueError):  # A signal that a hand has damaged counts for nothing.
                _take(history, signal)
    for repo in repos.values():
        repo.trim({anchor for decision in DECISIONS.view(store) for anchor in decision.finding.anchors})
    if repos:
        CI.save(store, Ci(repos=repos))


def _take(history: WorkflowHistory, signal: Signal) -> None:
    if signal.kind == news.FAILED_JOB.name:
        _take_job(history, signal)
    elif signal.kind == news.COMMIT_RANGE.name:
        _take_commits(history, signal)
    elif signal.kind == news.FLAKE.name:
        _take_flake(history, signal)
    elif signal.state in ("retired", "moved"):
        history.cut_off("moved" if signal.state == "moved" else "retired")
    elif signal.state in ("success", "failure"):
        _take_run(history, signal)


def _take_run(history: WorkflowHistory, signal: Signal) -> None:
    run = Run(
        id=signal.number,
        attempt=int(signal.facts["attempt"]),
        at=signal.at,
        result="passed" if signal.state == "success" else "timed_out" if signal.facts.get("timed_out") else "failed",
        commit=str(signal.facts["sha"]),
        title=signal.excerpt,
        url=signal.url,
        background=signal.background,
    )
    history.branch = str(signal.facts["branch"])
    history.name = signal.title
    if history.is_new(run.key):
        history.take(run)


def _take_job(history: WorkflowHistory, signal: Signal) -> None:
    fields = {"id": signal.id.rpartition(":")[2], "name": signal.title, "url": signal.url}
    from_log = {name: signal.facts[name] for name in ("step", "headline", "left_out", "fingerprint")}
    job = FailedJob.model_validate(fields | from_log)
    job.was_stopped = signal.state != "failure"
    job.lines = signal.excerpt.splitlines()
    for run in history.runs:
        if (run.id, run.attempt) == (signal.number, signal.facts["attempt"]):
            run.failed_jobs = int(signal.facts["failed_jobs"])
            run.jobs.append(job)


def _take_commits(history: WorkflowHistory, signal: Signal) -> None:
    if not history.streak.failures or history.streak.latest.id != signal.number:
        return
    url = str(signal.facts["green_url"])
    green_commit = signal.title.partition("...")[0]
    green = Run(id=int(url.rpartition("/")[2]), at=signal.at, result="passed", commit=green_commit, url=url)
    rows = [line.split("\t") for line in signal.excerpt.splitlines()]
    oldest = [Commit(sha=sha, author=author, subject=subject) for sha, author, subject in rows]
    history.streak.commits = CommitRange(green=green, total=int(signal.facts["total"]), oldest=oldest, url=signal.url)
    history.streak.is_explained = True


def _take_flake(history: WorkflowHistory, signal: Signal) -> None:
    facts = signal.facts
    job_id = int(signal.id.rpartition(":")[2])
    flake = Flake(job_id=job_id, job=signal.title, run_id=signal.number, at=signal.at, url=signal.url)
    flaky = FlakeCount.model_validate(
        {"runs": facts["runs"], "first_at": facts["counted_from"], "last_at": facts["counted_to"]}
    )
    earlier = history.flaky.flakes if history.flaky else []
    flaky.flakes = [each for each in [*earlier, flake] if each.at >= flaky.first_at]
    history.name = str(facts["workflow"])
    history.flaky = flaky
