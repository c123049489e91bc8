"""The setting `rules.own`: rules that a project writes for itself, and the checks that find a mistake in one.

`rules/own/` runs them. This layer cannot import the reasons and verbs, so it lists their names, and
`tests/rules/own/test_own_findings.py` checks that each exists.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from six6_bot.protocol.outbox import NEEDS_DECISION
from six6_bot.protocol.setting_values import AmbiguousLength, Logins, Section, duration
from six6_bot.text.phrases import listing
from six6_bot.text.placeholders import unknown_placeholder
from six6_bot.text.spelling import nearest

KINDS = {"issue": "issue", "pull-request": "pull", "discussion": "discussion"}
"""Each kind of thread as the settings spell it, with its `ThreadKind`."""
STANDINGS = ("outsider", "first-time", "maintainer", "bot")
WRITERS = ("author", "maintainer", "other", "nobody")
"""Who can have had the last word on a thread."""
STILL_HAPPENS = "still-happens"
"""The only reason for which a closed thread can match."""
REASONS_BY_TURN = {
    "maintainers": (
        *("no-response", "no-review", "author-replied", "approved", "asked-by-name", "asked"),
        *(STILL_HAPPENS, "severe-in-hand", "superseded"),
    ),
    "author": (
        *("question-open", "changes-requested", "reviewed", "promised", "draft", "conflicts", "checks-fail"),
        *("label-waits", "maintainers-own"),
    ),
    "nobody": ("blocked", "asks-nothing", "answered", "has-fix", "duplicate", "by-a-bot"),
}
"""The names of the reasons in `threads.turns` that a rule can ask for. People's settings hold them, so they stay."""
PLACEHOLDERS = ("thread", "title", "author", "assignees", "labels", "reason", "since")
VERBS_OF_OPTIONS = ("comment", "label", "unlabel", "assign", "close", "reopen", "open_issue")
"""The verbs in `actions` that an option can use, in the order in which they are done."""
WHOEVER_ANSWERS = "whoever-answers"

_MOST_RULES = 30
_MOST_OPTIONS = 5
_NAME = re.compile(r"[a-z][a-z0-9-]{0,39}")
_WORKING_DAYS = re.compile(r"(?P<count>[1-9][0-9]{0,3}) working days?")


@dataclass(frozen=True)
class Wait:
    """A length of time: in working days, or else by the calendar."""

    working_days: int = 0
    length: timedelta = timedelta()


def _wait(value: object) -> Wait:
    if isinstance(value, Wait):
        return value
    if match := _WORKING_DAYS.fullmatch(str(value).strip().lower()):
        return Wait(working_days=int(match["count"]))
    try:
        return Wait(length=duration(value))
    except AmbiguousLength:
        raise
    except ValueError:
        raise ValueError(f"{value!r} is not a length of time; write it like 3 working days, 12h, 30d or 2w") from None


def _one_of(noun: str, choices: Collection[str]) -> AfterValidator:
    """Returns the check that a word is one of these."""

    def check(value: str) -> str:
        word = re.sub(r"[ _]", "-", value.strip().lower())
        if word not in choices:
            raise ValueError(
                f"`{value}` is no {noun}. Did you mean `{nearest(word, choices)}`? Use {listing(choices, 'or')}"
            )
        return word

    return AfterValidator(check)


def _text_with(*placeholders: str) -> AfterValidator:
    """Returns the check that a text is not blank, and has no other placeholders than these."""

    def check(value: str) -> str:
        if not value.strip():
            raise ValueError("this is empty; write a text, or take the line out")
        if unknown := unknown_placeholder(value, placeholders):
            known = [f"{{{name}}}" for name in placeholders]
            raise ValueError(
                f"`{unknown}` is no placeholder here. Did you mean `{nearest(unknown, known)}`? "
                f"Use {listing(known, 'or')}, or put it between backticks to keep it as it is"
            )
        return value.strip()

    return AfterValidator(check)


def _split_at_commas(value: object) -> object:
    """Lets a list be written on one line. Its entries may hold spaces, as labels do."""
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


def _pattern(value: str) -> str:
    if not value.strip("* ") and value != "*":
        raise ValueError("this is empty; write a word, or take it out")
    if value.startswith(("^", "(?")) or ".*" in value or "|" in value or "\\" in value:
        raise ValueError(f"`{value}` looks like a regular expression; list plain words, such as [docs, crash*]")
    return value.strip()


def _phrase(value: str) -> str:
    if "*" in value.strip("*") or not value.strip("* "):
        raise ValueError(f"in `{value}`, put `*` only at the start or the end of a word, as in crash*")
    return value


def _label_to_set(value: str) -> str:
    if not value.strip():
        raise ValueError("this is empty; name a label, or take it out")
    if value.strip().lower() == NEEDS_DECISION:
        raise ValueError(f"`{NEEDS_DECISION}` marks the bot's own questions; choose another label")
    return value.strip()


_REASONS = [reason for reasons in REASONS_BY_TURN.values() for reason in reasons]
_IN_ONE_LINE = BeforeValidator(_split_at_commas)
Length = Annotated[Wait, BeforeValidator(_wait), WithJsonSchema({"type": "string"})]
Line = Annotated[str, Field(max_length=300), _text_with(*PLACEHOLDERS)]
LabelPatterns = Annotated[list[Annotated[str, AfterValidator(_pattern)]], _IN_ONE_LINE]
Phrases = Annotated[list[Annotated[str, AfterValidator(_pattern), AfterValidator(_phrase)]], _IN_ONE_LINE]
Label = Annotated[str, Field(max_length=50), AfterValidator(_label_to_set)]


class ThreadFilter(Section):
    """Which threads a rule is about. A thread must meet every condition that is set."""

    kind: Annotated[list[Annotated[str, _one_of("kind of thread", KINDS)]], _IN_ONE_LINE] = []
    labels: LabelPatterns = Field(default=[], description="It has all of these. `*` stands for any text.")
    any_label: LabelPatterns = Field(default=[], description="It has at least one of these.")
    without_labels: LabelPatterns = Field(default=[], description="It has none of these.")
    title: Phrases = Field(default=[], description="Its title has one of these words or phrases.")
    without_title: Phrases = Field(default=[], description="Its title has none of these.")
    author: Annotated[list[Annotated[str, _one_of("standing of an author", STANDINGS)]], _IN_ONE_LINE] = []
    last_word: Annotated[list[Annotated[str, _one_of("writer of the last word", WRITERS)]], _IN_ONE_LINE] = []
    assigned: bool | None = None
    draft: bool | None = None
    turn: Annotated[list[Annotated[str, _one_of("turn", REASONS_BY_TURN)]], _IN_ONE_LINE] = []
    reason: Annotated[list[Annotated[str, _one_of("reason for a turn", _REASONS)]], _IN_ONE_LINE] = []
    turn_for: Length | None = Field(default=None, description="The present turn has lasted this long.")
    quiet_for: Length | None = Field(default=None, description="No person has done anything there for this long.")
    open_for: Length | None = Field(default=None, description="It was opened at least this long ago.")

    @field_validator("reason")
    @classmethod
    def _fits_the_turn(cls, reasons: list[str], info: ValidationInfo) -> list[str]:
        turns = info.data.get("turn")
        for whose, its_reasons in REASONS_BY_TURN.items():
            misfits = [reason for reason in reasons if reason in its_reasons]
            if misfits and turns and whose not in turns:
                raise ValueError(f"`{misfits[0]}` goes with `turn: {whose}`; write that, or leave `turn` out")
        return reasons

    @model_validator(mode="after")
    def _can_tell_threads_apart(self) -> Self:
        if all(value in (None, []) for _name, value in self):
            raise ValueError("it would match every thread; give a condition, such as `kind: issue`")
        wanted = {label.lower() for label in self.labels}
        if both := [label for label in self.without_labels if label.lower() in wanted]:
            raise ValueError(f"no thread can match, since `{both[0]}` is in `labels` and `without_labels`; keep one")
        return self

    @property
    def tests_labels(self) -> bool:
        return bool(self.labels or self.any_label or self.without_labels)


class OwnOption(Section):
    """One answer to a rule's question. Each key but `name` is a verb, and all that are set are done."""

    name: Annotated[str, Field(max_length=80), _text_with(*PLACEHOLDERS)] | None = None
    comment: Annotated[str, Field(max_length=3000), _text_with("author")] | None = None
    label: Annotated[list[Label], _IN_ONE_LINE] = []
    unlabel: Label | None = None
    assign: Logins = Field(default=[], description=f"Logins, or `{WHOEVER_ANSWERS}`.")
    close: Annotated[str, _one_of("way to close a thread", ("completed", "not-planned"))] | None = None
    reopen: bool = False
    open_issue: Line | None = Field(default=None, description="The title of an Issue that links to the thread.")

    @model_validator(mode="after")
    def _does_one_clear_thing(self) -> Self:
        if not self.verbs:
            raise ValueError(
                f'an option needs {listing(VERBS_OF_OPTIONS, "or")}. Every question gets "Do nothing" by itself'
            )
        if self.close and self.reopen:
            raise ValueError("an option cannot both close and reopen; make two options")
        if WHOEVER_ANSWERS in self.assign and len(self.assign) > 1:
            raise ValueError(f"assign either `{WHOEVER_ANSWERS}` or people by login; make two options")
        return self

    @property
    def verbs(self) -> list[str]:
        return [verb for verb in VERBS_OF_OPTIONS if getattr(self, verb)]

    @property
    def changes_the_thread(self) -> bool:
        return self.verbs != ["open_issue"]


class OwnQuestion(Section):
    """What a rule asks about each thread that it matches. The first option is the recommended one."""

    question: Line
    options: list[OwnOption]

    @field_validator("options")
    @classmethod
    def _are_few(cls, options: list[OwnOption]) -> list[OwnOption]:
        if not 1 <= len(options) <= _MOST_OPTIONS:
            raise ValueError(f"give 1 to {_MOST_OPTIONS} options")
        return options


class RuleDefinition(Section):
    """A rule of one's own."""

    name: str
    when: ThreadFilter
    say: Line = Field(description="The line in the brief, after the thread's number and title.")
    next_step: Line | None = None
    priority: Annotated[str, _one_of("priority", ("low", "normal", "high"))] = "normal"
    ask: OwnQuestion | None = None

    @field_validator("name")
    @classmethod
    def _is_free(cls, value: str, info: ValidationInfo) -> str:
        """Checks the name against `names_in_use` in the validation context, and adds it there."""
        name = value.strip().lower()
        if not _NAME.fullmatch(name):
            raise ValueError(f"`{value}` cannot be a name; use up to 40 letters, digits and hyphens, as in old-drafts")
        names_in_use = (info.context or {}).get("names_in_use", {})
        if name in names_in_use:
            raise ValueError(f"{names_in_use[name]} is called `{name}`; choose another name, such as `our-{name}`")
        names_in_use[name] = "an earlier rule"
        return name

    @field_validator("ask")
    @classmethod
    def _can_be_done(cls, ask: OwnQuestion | None, info: ValidationInfo) -> OwnQuestion | None:
        when = info.data.get("when")
        if ask is None or when is None:
            return ask
        if when.kind == ["discussion"] and any(option.changes_the_thread for option in ask.options):
            raise ValueError("the bot cannot write in Discussions, so an option here can only use `open_issue`")
        if STILL_HAPPENS not in when.reason and any(option.reopen for option in ask.options):
            raise ValueError(f"only open threads match, so none can be reopened; add `reason: {STILL_HAPPENS}`")
        return ask


def _are_not_too_many(rules: list[RuleDefinition]) -> list[RuleDefinition]:
    if len(rules) > _MOST_RULES:
        raise ValueError(f"there are more than {_MOST_RULES} rules; join some, or take some out")
    return rules


RuleDefinitions = Annotated[list[RuleDefinition], AfterValidator(_are_not_too_many)]
