"""Defines what a project's history says about one of its issues."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LearnedSeverity:
    """That a report is like those which the project has labelled severe."""

    label: str
    like: tuple[int, ...] = ()
    """The most similar issues with that label."""


@dataclass(frozen=True)
class Assessment:
    originals: tuple[int, ...] = ()
    """The issues that it most likely repeats, best first."""
    looks_like: int = 0
    """One of those, if the likeness is beyond doubt."""
    labels: tuple[str, ...] = ()
    """The labels that would surely fit, best first."""
    severe: LearnedSeverity | None = None
    false_alarms: tuple[str, ...] = ()
    """Kinds of severity that it is not, whatever it says."""
