"""Chooses the repositories that a hub runs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Any


@dataclass(frozen=True)
class DiscoveredRepos:
    """The repositories that a hub can run, of those on which its App is installed."""

    names: list[str]
    private_left_out: int


def discover_repos(installed: Iterable[Mapping[str, Any]], hub: str, *, hub_is_public: bool) -> DiscoveredRepos:
    """Picks from GitHub's listing the repositories that are in use and have Issues, except the hub.

    A public hub has public logs, so it leaves out the private ones.
    """
    names = []
    private_left_out = 0
    for repository in installed:
        is_usable = not repository.get("archived") and repository.get("has_issues", True)
        if not is_usable or repository["full_name"] == hub:
            continue
        if hub_is_public and repository.get("private"):
            private_left_out += 1
        else:
            names.append(repository["full_name"])
    return DiscoveredRepos(names, private_left_out)


def without_excluded(repos: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """Returns the repositories that match no pattern, sorted and each once. Letter case makes no difference."""
    chosen = {}
    for repo in repos:
        if not any(fnmatch(repo.lower(), pattern.lower()) for pattern in patterns):
            chosen[repo.lower()] = repo
    return sorted(chosen.values())
