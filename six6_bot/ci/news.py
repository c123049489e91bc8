"""CI's lines in the journal, which the watcher is shown, evidence points to and `recall` finds. No rule reads them."""

from datetime import datetime
from typing import Any

from six6_bot.ci.history import CommitRange, FailedJob, Flake, Run, WorkflowHistory
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import Signal, SignalKind, label_by_number
from six6_bot.threads.world import World

RUN = SignalKind(name="run", noun="CI result", label=label_by_number, seen_by=("watcher",))
FAILED_JOB = SignalKind(name="failed_job", noun="failed job", label=lambda job: f'job "{job.title}"')
COMMIT_RANGE = SignalKind(name="commit_range", noun="commit range")
FLAKE = SignalKind(name="flake", noun="flaky job", label=lambda flake: f"run {flake.number}")
KINDS = (RUN, FAILED_JOB, COMMIT_RANGE, FLAKE)


def cite(world: World, signal: Signal, note: str = "") -> Evidence:
    """Returns evidence that points to one of these signals, at its place in the journal if a run still reads that."""
    return world.cite(world.journal.get(signal.id) or signal, note)


def of_run(history: WorkflowHistory, run: Run) -> Signal:
    return Signal(
        id=history.id_of(run),
        kind=RUN.name,
        at=run.at,
        repo=history.repo,
        subject=history.subject,
        number=run.id,
        trust="bot",
        url=run.url,
        title=history.name,
        excerpt=run.title,
        state="success" if run.result == "passed" else "failure",
        background=run.background,
    )


def of_cut_off(history: WorkflowHistory, reason: str, now: datetime) -> Signal:
    latest = of_run(history, history.streak.latest)
    return latest.model_copy(update={"id": f"{latest.id}:{reason}", "state": reason, "at": now, "background": False})


def of_job(history: WorkflowHistory, run: Run, job: FailedJob) -> Signal:
    excerpt = "\n".join(job.lines)
    return _about_run(history, run, FAILED_JOB, f":job:{job.id}", url=job.url, title=job.name, excerpt=excerpt)


def of_commits(history: WorkflowHistory, commits: CommitRange) -> Signal:
    latest = history.streak.latest
    return _about_run(
        history,
        latest,
        COMMIT_RANGE,
        ":commits",
        at=commits.green.at,
        url=commits.url,
        title=f"{commits.green.commit[:7]}...{latest.commit[:7]}",
        excerpt="\n".join(f"{commit.sha[:7]} {commit.subject} ({commit.author})" for commit in commits.oldest),
    )


def of_flake(history: WorkflowHistory, flake: Flake) -> Signal:
    return Signal(
        id=f"{history.repo}:flake:{flake.job_id}",
        kind=FLAKE.name,
        at=flake.at,
        repo=history.repo,
        subject=history.subject,
        number=flake.run_id,
        trust="bot",
        url=flake.url,
        title=flake.job,
    )


def _about_run(history: WorkflowHistory, run: Run, kind: SignalKind, id_suffix: str, **fields: Any) -> Signal:
    signal = of_run(history, run)
    return signal.model_copy(update={"id": signal.id + id_suffix, "kind": kind.name, "state": "", **fields})
