"""Chooses a fleet's repositories, shares them out among jobs, and puts the results of their runs together."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from six6_bot.protocol.base import Record
from six6_bot.rules.sections import DECIDE
from six6_bot.store.disk import write_atomically
from six6_bot.text.templates import render

_MAX_JOBS = 256
"""The most that a matrix on Actions takes."""
_MAX_SUMMARY_BYTES = 900_000
"""A job's summary holds 1 MiB."""
_LINES_PER_REPO = (6, 1, 0)
"""How much of each brief is shown: the first of these with which the summary fits."""
_RESULTS_FOLDER = "fleet"


def usable_repos(installed: Iterable[Mapping[str, Any]], hub: str) -> dict[str, bool]:
    """Returns the listed repositories that are in use and have Issues, except the hub, and whether each is private."""
    return {
        repository["full_name"]: bool(repository.get("private"))
        for repository in installed
        if not repository.get("archived") and repository.get("has_issues", True) and repository["full_name"] != hub
    }


def without_excluded(repos: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """Returns the repositories that match no pattern, sorted and each once. Letter case makes no difference."""
    by_name = {repo.lower(): repo for repo in repos}
    return sorted(repo for name, repo in by_name.items() if not any(fnmatch(name, each.lower()) for each in patterns))


class MemberBriefLine(Record):
    """One line of a member's brief."""

    heading: str
    text: str
    link: str = ""


class MemberResult(Record):
    """The result of one repository's run."""

    repo: str
    page: str = Field(default="", description="The address of its state branch.")
    failure: str = ""
    tally: str = Field(default="", description="The brief's headline, without its name and date.")
    lines: list[MemberBriefLine] = []

    @property
    def decision_count(self) -> int:
        """How many decisions wait for the maintainers."""
        return len([line for line in self.lines if line.heading == DECIDE.title])


def matrix_jobs(repos: Sequence[str], per_job: int) -> list[dict[str, object]]:
    """Returns the jobs of a matrix, each with its repositories. If there would be too many, each job gets more."""
    job_count = min(_MAX_JOBS, math.ceil(len(repos) / per_job))
    return [{"index": index, "repos": " ".join(repos[index::job_count])} for index in range(job_count)]


def repos_in_matrix(matrix_json: str) -> list[str]:
    """Returns every repository of the jobs that `matrix_jobs` made, given as JSON or as "" for none."""
    jobs = json.loads(matrix_json or "[]")
    return [repo for job in jobs for repo in job["repos"].split()]


def save_result(base_dir: Path, result: MemberResult) -> None:
    """Writes a result to `fleet/OWNER~NAME.json` below the base directory."""
    file_name = result.repo.replace("/", "~") + ".json"
    write_atomically(base_dir / _RESULTS_FOLDER / file_name, result.as_line().encode())


def load_results(base_dir: Path) -> list[MemberResult]:
    """Returns the results at any depth of `fleet/`. A file that cannot be read counts as a failed run."""
    results = []
    for path in sorted((base_dir / _RESULTS_FOLDER).rglob("*.json")):
        try:
            results.append(MemberResult.model_validate_json(path.read_bytes()))
        except ValidationError:
            results.append(MemberResult(repo=path.stem.replace("~", "/"), failure="Its result cannot be read."))
    return results


def combined_brief(results: list[MemberResult], planned_repos: Sequence[str]) -> str:
    """Returns one brief for the fleet, busiest repository first.

    A job that died reported nothing, so a planned repository with no result counts as failed.
    """
    reported = {result.repo for result in results}
    missing = [
        MemberResult(repo=repo, failure="Its job did not report back.")
        for repo in planned_repos
        if repo not in reported
    ]
    ordered = sorted(results + missing, key=lambda result: (-result.decision_count, -len(result.lines), result.repo))
    for lines_per_repo in _LINES_PER_REPO:
        brief = render("fleet", results=ordered, lines_per_repo=lines_per_repo)
        if len(brief.encode()) <= _MAX_SUMMARY_BYTES:
            break
    return brief
