"""Failures that a person can act on: each says what happened and what to do next."""

from typing import Literal, NamedTuple

from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.phrases import sentence

Level = Literal["note", "info", "warn", "error"]
"""Neither `note` nor `info` is a fault. A `note` is a remark for `six6 doctor` and the health file, and not the brief.

An `info` is listed in the brief under "Not seen", so its message may just name what was left out: "Commits, because..."
"""
Fault = Literal["auth", "quota", "busy", "down", "unreachable", "rejected", "flagged", "too_large", "unreadable"]
"""The ways in which a request to a model fails."""
_LONGEST_CAUSE = 200


class Notice(NamedTuple):
    """A message from a run about its own working. One at the level `error` makes the run exit 1."""

    source: str
    level: Level
    message: str
    remedy: str = ""

    def __str__(self) -> str:
        return f"{sentence(self.message)} {self.remedy}".strip()


class Six6Error(Exception):
    """An expected failure. `message` says what happened, and `remedy` what to do next."""

    exit_code = 1

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(f"{sentence(message)} {remedy}".strip())
        self.message = message
        self.remedy = remedy

    def notice(self, source: str, level: Level = "error") -> Notice:
        """Returns this failure as a notice, for a run that reports it and goes on."""
        return Notice(source, level, self.message, self.remedy)


class Bug(Six6Error):
    """An exception that no code expected, in words. Trying again would only repeat it."""

    def __init__(self, error: Exception) -> None:
        cause = shorten(one_line(f"{type(error).__name__}: {error}"), _LONGEST_CAUSE)
        super().__init__(f"Something unexpected went wrong ({cause})", "Please report this as a bug.")


def as_failure(error: Exception) -> Six6Error:
    """Returns any exception as a failure that can be told to a person."""
    return error if isinstance(error, Six6Error) else Bug(error)


class UsageError(Six6Error):
    """The command was used wrongly, or the settings are wrong."""

    exit_code = 2


class NotRecorded(Six6Error):
    """The state did not reach its branch. This ends the attempt, whichever module was at work."""


class LostRace(NotRecorded):
    """The branch is not what this attempt built on, mostly because someone else pushed first. A run begins again."""


class ForgeError(Six6Error):
    """GitHub or the local tracker failed. Unless a subclass says more, a write may or may not have happened."""


class Refused(ForgeError):
    """The request certainly had no effect."""


class Forbidden(Refused):
    """The token may not do this, or Issues are off. It can work once a person mends that."""


class BadToken(Forbidden):
    """GitHub does not accept the token at all, which says nothing about what was asked for."""


class RateLimited(Refused):
    """GitHub takes no more requests for now."""


class Gone(Refused):
    """The thing does not exist, was deleted or was transferred."""


class Invalid(Refused):
    """The request itself is wrong, and repeating it cannot help."""


class Locked(Invalid):
    """The thread takes no more comments."""


class ModelError(Six6Error):
    """A request to a model failed. `wait` is how many seconds the provider asked the bot to wait."""

    def __init__(
        self, fault: Fault, message: str, remedy: str = "", *, wait: float | None = None, maybe_billed: bool = False
    ) -> None:
        super().__init__(message, remedy)
        self.fault = fault
        self.wait = wait
        self.maybe_billed = maybe_billed
        """Whether the provider may have done the work, although no reply came of it."""
        self.may_pass = fault in ("busy", "down")
        """Whether it is likely to end by itself, so that it fails a run only if it lasts."""


class NoCall(Six6Error):
    """The model was not asked: the budget, the breaker or the deadline forbade it."""


class OutOfTime(NoCall):
    """The model was not asked, because the deadline is too near."""


def how_to_install(extra: str) -> str:
    """Returns the remedy for a missing extra, for both ways of installing."""
    as_a_tool = f'uv tool install "six6-bot[{extra}] @ git+URL"'
    return f"In a clone of six6-bot, run: pip install '.[{extra}]'. Or, with that clone's URL: {as_a_tool}"


def needs_extra(what: str) -> Six6Error:
    """Returns the error for a feature whose optional packages are not installed."""
    return Six6Error(f"{what} needs the extra `senses`", how_to_install("senses"))
