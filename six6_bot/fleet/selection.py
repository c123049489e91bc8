"""Chooses the repositories that a hub runs."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatch
from typing import Any


def usable_repos(installed: Iterable[Mapping[str, Any]], hub: str) -> dict[str, bool]:
    """Returns the listed repositories that are in use and have Issues, except the hub, and whether each is private."""
    return {
        repository["full_name"]: bool(repository.get("private"))
        for repository in installed
        if not repository.get("archived") and repository.get("has_issues", True) and repository["full_name"] != hub
    }


def without_excluded(repos: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """Returns the repositories that match no pattern, sorted and each once. Letter case makes no difference."""
    chosen = {}
    for repo in repos:
        if not any(fnmatch(repo.lower(), pattern.lower()) for pattern in patterns):
            chosen[repo.lower()] = repo
    return sorted(chosen.values())
