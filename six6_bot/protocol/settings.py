"""`.github/six6.yml`."""

import re
from datetime import timedelta
from pathlib import PurePath
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    WithJsonSchema,
    model_validator,
)

from six6_bot.protocol.addresses import listed_origin
from six6_bot.protocol.base import digest
from six6_bot.text.phrases import listing
from six6_bot.text.spelling import nearest

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_SEED_TICK = timedelta(minutes=5)


def duration(value: object) -> timedelta:
    if isinstance(value, timedelta):
        return value
    pattern = r"([0-9]{1,4}) ?(s|sec|second|m|min|minute|h|hr|hour|d|day|w|week)s?"
    found = re.fullmatch(pattern, str(value).strip().lower())
    if not found or not int(found[1]) or str(value).lower().endswith("ms"):
        raise ValueError(f"{value!r} is not a length of time; write it like 30m, 6h, 3d or 2w")
    return timedelta(**{_UNITS[found[2][0]]: int(found[1])})


def repository(value: str) -> str:
    name = re.sub(r"^https://github\.com/|(\.git)?/?$", "", value.strip())
    if not re.fullmatch(r"[\w-]+/(?!\.\.?$)[\w.-]+", name, re.ASCII):
        raise ValueError(f"{value!r} is not a repository; write it as owner/name")
    return name


def _login(value: str) -> str:
    if not re.fullmatch(r"@?[\w-]+", value, re.ASCII):
        raise ValueError(f"{value!r} is not a GitHub login; teams cannot be assigned")
    return value.removeprefix("@")


def _zone(value: str) -> str:
    try:
        ZoneInfo(value)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{value!r} is not a time zone; use a name such as Europe/Berlin") from None
    return value


def _key_variable(value: str) -> str:
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", value) or value.startswith(
        ("GITHUB_", "GH_", "ACTIONS_", "SIX6_APP", "SIX6_SECRETS")
    ):
        raise ValueError("give a variable's name in capitals, such as LLM_API_KEY, and none of GitHub's own")
    return value


def _rule_name(value: str, info: ValidationInfo) -> str:
    """Checks a name against the rules that whoever reads the file says there are."""
    name = value.strip().lower()
    known = (info.context or {}).get("rule_names")
    if known and name not in known:
        raise ValueError(
            f"`{value}` is no rule that can be switched off. Did you mean `{nearest(name, known)}`? "
            f"The rules are {listing(known)}"
        )
    return name


def _one_or_more(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _arguments(value: object) -> object:
    if isinstance(value, str):
        raise ValueError("no shell is used, so write the command as a list, such as [df, -h, /]")
    return value


def _pattern(value: str) -> str:
    try:
        groups = re.compile(value).groups
    except re.error as error:
        raise ValueError(f"this is not a regular expression ({error})") from None
    if groups != 1:
        raise ValueError("put one pair of parentheses around the number, such as '([0-9]+)%'")
    return value


def _named_apart(commands: list["Command"]) -> list["Command"]:
    if len({command.name for command in commands}) < len(commands):
        raise ValueError("two commands have the same name")
    return commands


def listed(value: object) -> object:
    return value.replace(",", " ").split() if isinstance(value, str) else value


_AS_TEXT = WithJsonSchema({"type": "string"})
Duration = Annotated[timedelta, BeforeValidator(duration), _AS_TEXT]
Pace = Annotated[timedelta, BeforeValidator(lambda value: _SEED_TICK if value == "tick" else duration(value)), _AS_TEXT]
Variable = Annotated[str, AfterValidator(_key_variable)]
Count = Annotated[int, Field(ge=0)]
Positive = Annotated[int, Field(ge=1)]
Percent = Annotated[int, Field(ge=0, le=100)]
Scale = Annotated[int, Field(ge=1, le=10)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Attention(Section):
    issues_per_week: Count = 3
    urgent_extra: Count = 2
    learn: bool = True


class Questions(Section):
    expire_after: Duration = timedelta(days=7)
    report_grace: Duration = timedelta(hours=48)


class Rules(Section):
    ci_failures: Positive = 2
    unanswered_after: Duration = timedelta(days=3)
    recurring_people: Annotated[int, Field(ge=2)] = 3
    milestone_notice: Duration = timedelta(days=14)
    todo_notice: Duration = timedelta(days=7)
    calendar_notice: Duration = timedelta(hours=72)
    disabled: Annotated[list[Annotated[str, AfterValidator(_rule_name)]], BeforeValidator(listed)] = []


class Caps(Section):
    active_threads: Count = 5
    patterns: Count = 5
    hunches: Count = 5
    insights: Count = 3
    escalations: Positive = 10


class Tick(Section):
    batch_every: Duration = timedelta(hours=6)
    decay: Pace = timedelta(days=1)
    min_importance: Scale = 3
    start_strength: Positive = 3
    reinforcement: Count = 2
    max_strength: Positive = 10
    max_novelty: Count = 10
    caps: Caps = Caps()


class Memory(Section):
    max_characters: Annotated[int, Field(ge=2000)] = 16_000


class Ideas(Section):
    start: Percent = 50
    water: Percent = 10
    plant_above: Percent = 80
    compost_at: Percent = 20
    grace: Duration = timedelta(days=30)
    decay: Duration = timedelta(days=1)


class ModelChoice(Section):
    provider: str | None = None
    base_url: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    model: str | None = None
    api_key_env: Variable | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_output_tokens: Positive | None = None
    parallel: bool | None = None


Choice = Annotated[ModelChoice, BeforeValidator(lambda value: {"model": value} if isinstance(value, str) else value)]


class Models(Section):
    cheap: Choice = ModelChoice()
    strong: Choice = ModelChoice()
    watcher: Choice = ModelChoice()
    librarian: Choice = ModelChoice()
    oracle: Choice = ModelChoice()
    dreamer: Choice = ModelChoice()
    meditation: Choice = ModelChoice()
    daydream: Choice = ModelChoice()
    timeout: Duration = timedelta(minutes=2)


class Budget(Section):
    daily_calls: Count = 60
    daily_tokens: Count = 100_000
    monthly_tokens: Count = 2_000_000


class Status(Section):
    issue: bool = True
    weekly: bool = False


class Fleet(Section):
    repos: Annotated[list[Annotated[str, AfterValidator(repository)]], BeforeValidator(listed)] = []
    exclude: Annotated[list[str], BeforeValidator(listed)] = []
    per_job: Positive = 25


class Work(Section):
    max_tokens: Positive = 24_000
    subagent_timeout: Duration = timedelta(minutes=3)


class Tools(Section):
    hosts: Annotated[list[Annotated[str, AfterValidator(listed_origin)]], BeforeValidator(listed)] = []
    search_url: Annotated[str, Field(pattern=r"^https?://\S+$")] = "https://api.tavily.com"
    search_key_env: Variable = "TAVILY_API_KEY"


class Source(Section):
    """A calendar or a feed."""

    name: str = ""
    source: str = ""
    source_env: Variable | None = None

    @model_validator(mode="before")
    @classmethod
    def _may_be_bare(cls, data: object) -> object:
        return {"source": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if bool(self.source) == bool(self.source_env):
            raise ValueError("give a file or an address as `source`, or the variable that holds one as `source_env`")
        return self

    @property
    def key(self) -> str:
        """Two sources can have one host, and so one title."""
        return digest(self.source_env or self.source, length=8)

    @property
    def title(self) -> str:
        """An address can hold a secret, so only its host is shown."""
        host = re.match(r"\w+://(?:[^/@]*@)?([^/:?]+)", self.source)
        return self.name or self.source_env or (host[1] if host else PurePath(self.source).name)


class Command(Section):
    name: str = Field(min_length=1)
    run: Annotated[list[str], BeforeValidator(_arguments), Field(min_length=1)]
    env: Annotated[list[Variable], BeforeValidator(listed)] = []
    timeout: Duration = timedelta(seconds=10)
    number: Annotated[str, AfterValidator(_pattern)] | None = None
    above: float | None = None
    below: float | None = None


class Senses(Section):
    git: bool = True
    calendars: Annotated[list[Source], BeforeValidator(_one_or_more)] = []
    feeds: Annotated[list[Source], BeforeValidator(_one_or_more)] = []
    commands: Annotated[list[Command], AfterValidator(_named_apart)] = []
    background: Duration = timedelta(days=90)
    requests_per_source: Annotated[int, Field(ge=3)] = 60


MEMBER_SETTINGS = frozenset(
    {"watch", "deciders", "timezone", "attention", "questions", "status", "rules", "tick", "memory", "ideas", "fleet"}
)
"""What a repository in a fleet may set for itself. Whatever is not listed here, or in the next list, is the hub's."""
MEMBER_SENSES = frozenset({"git", "background", "requests_per_source"})


class Settings(Section):
    watch: Annotated[list[Annotated[str, AfterValidator(repository)]], BeforeValidator(listed)] = []
    deciders: Annotated[list[Annotated[str, AfterValidator(_login)]], BeforeValidator(listed)] = []
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    deadline: Duration = timedelta(minutes=8)
    attention: Attention = Attention()
    questions: Questions = Questions()
    status: Status = Status()
    rules: Rules = Rules()
    tick: Tick = Tick()
    memory: Memory = Memory()
    ideas: Ideas = Ideas()
    models: Models = Models()
    budget: Budget = Budget()
    work: Work = Work()
    tools: Tools = Tools()
    senses: Senses = Senses()
    fleet: Fleet = Fleet()

    def under(self, hub: "Settings") -> "Settings":
        """Returns a fleet member's settings, combined with its hub's.

        The keys and the runner are the hub's, so a member has no say in what is run or where keys go. Nor does it get
        the hub's watched repositories, calendars, feeds and commands.
        """
        own = {name: getattr(self, name) for name in self.model_fields_set & MEMBER_SETTINGS}
        senses = Senses.model_validate({name: getattr(self.senses, name) for name in MEMBER_SENSES})
        return hub.model_copy(update={"watch": [], **own, "senses": senses})

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)
