"""The settings in `.github/six6.yml`, with their defaults and their checks."""

import re
from datetime import timedelta
from pathlib import PurePath
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, ValidationInfo, WithJsonSchema, model_validator

from six6_bot.protocol.addresses import listed_origin
from six6_bot.protocol.base import digest
from six6_bot.protocol.own_rules import RuleDefinitions
from six6_bot.protocol.setting_values import Logins, Section, duration, listed, login, one_or_more, short_duration
from six6_bot.text.phrases import listing
from six6_bot.text.spelling import nearest

_RESERVED_VARIABLE_PREFIXES = ("GITHUB_", "GH_", "ACTIONS_", "SIX6_APP", "SIX6_SECRETS")


def _duration_or_tick(value: object) -> timedelta:
    """Reads the word `tick` as the time between two ticks of thinking-agents."""
    return timedelta(minutes=5) if value == "tick" else short_duration(value)


def repository(value: str) -> str:
    """Returns a repository as owner/name, given that or its address on github.com."""
    name = re.sub(r"^https://github\.com/|(\.git)?/?$", "", value.strip())
    if not re.fullmatch(r"[\w-]+/(?!\.\.?$)[\w.-]+", name, re.ASCII):
        raise ValueError(f"{value!r} is not a repository; write it as owner/name")
    return name


def _account(value: str) -> str:
    """Checks a login, which may be an App's, such as `dependabot[bot]`."""
    name = value.removesuffix("[bot]")
    return login(name) + value.removeprefix(name)


def _zone(value: str) -> str:
    try:
        ZoneInfo(value)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{value!r} is not a time zone; use a name such as Europe/Berlin") from None
    return value


def _key_variable(value: str) -> str:
    """Checks the name of a variable that holds a secret. GitHub's and the App's own may not be sent anywhere."""
    is_variable_name = re.fullmatch(r"[A-Z][A-Z0-9_]*", value)
    if not is_variable_name or value.startswith(_RESERVED_VARIABLE_PREFIXES):
        raise ValueError("give a variable's name in capitals, such as LLM_API_KEY, and none of GitHub's own")
    return value


def _rule_name(value: str, info: ValidationInfo) -> str:
    """Checks a rule's name against the own rules and the context's `rule_names`, if the caller gave those."""
    name = value.strip().lower()
    known = (info.context or {}).get("rule_names")
    # If `own` is missing it has a mistake, and its names are not known.
    if not known or "own" not in info.data:
        return name
    known = [*known, *(rule.name for rule in info.data["own"])]
    if name not in known:
        raise ValueError(
            f"`{value}` is no rule that can be switched off. Did you mean `{nearest(name, known)}`? "
            f"The rules are {listing(known)}"
        )
    return name


def _labels(value: object) -> object:
    """Reads a text as labels with commas between them. A label may have spaces."""
    return [label.strip() for label in value.split(",") if label.strip()] if isinstance(value, str) else value or []


def _arguments(value: object) -> object:
    if isinstance(value, str):
        raise ValueError("no shell is used, so write the command as a list, such as [df, -h, /]")
    return value


def _number_pattern(value: str) -> str:
    """Checks that a regular expression has exactly one group, which captures the number."""
    try:
        groups = re.compile(value).groups
    except re.error as error:
        raise ValueError(f"this is not a regular expression ({error})") from None
    if groups != 1:
        raise ValueError("put one pair of parentheses around the number, such as '([0-9]+)%'")
    return value


def _with_unique_names(commands: list["Command"]) -> list["Command"]:
    if len({command.name for command in commands}) < len(commands):
        raise ValueError("two commands have the same name")
    return commands


_AS_TEXT = WithJsonSchema({"type": "string"})
Duration = Annotated[timedelta, BeforeValidator(duration), _AS_TEXT]
ShortDuration = Annotated[timedelta, BeforeValidator(short_duration), _AS_TEXT]
"""For a setting that nobody would give in months, so that `m` means minutes."""
DurationOrTick = Annotated[timedelta, BeforeValidator(_duration_or_tick), _AS_TEXT]
Variable = Annotated[str, AfterValidator(_key_variable)]
Count = Annotated[int, Field(ge=0)]
Positive = Annotated[int, Field(ge=1)]
Percent = Annotated[int, Field(ge=0, le=100)]
Scale = Annotated[int, Field(ge=1, le=10)]
Accounts = Annotated[list[Annotated[str, AfterValidator(_account)]], BeforeValidator(listed)]
Repositories = Annotated[list[Annotated[str, AfterValidator(repository)]], BeforeValidator(listed)]


class Attention(Section):
    """How many Issues the bot may open unasked."""

    issues_per_week: Count = Field(default=3, description="With 0 it asks nothing, even about urgent faults.")
    urgent_extra: Count = Field(default=2, description="Further Issues a week, for urgent faults only.")
    learn: bool = Field(default=True, description="Whether to learn from answers, thumbs and silence.")


class Questions(Section):
    """When a question is asked, and how long it stays open."""

    expire_after: Duration = timedelta(days=7)
    report_grace: Duration = Field(
        default=timedelta(hours=48), description="How long a severe report may wait before it is a question."
    )


class Rules(Section):
    """The rules' thresholds, the project's own rules, and which rules are switched off."""

    ci_failures: Positive = Field(default=2, description="Failures in a row that make CI red.")
    unanswered_after: Duration = Field(
        default=timedelta(days=3), description="Until an ordinary report is in the brief. Weekends do not count."
    )
    owed_after: Count = Field(
        default=3, description="Working days until a pull request, a reply or a question is in the brief."
    )
    recurring_people: Annotated[int, Field(ge=2)] = Field(
        default=3, description="Reporters that make a trouble recurring."
    )
    milestone_notice: Duration = timedelta(days=14)
    todo_notice: Duration = timedelta(days=7)
    calendar_notice: Duration = timedelta(hours=72)
    severe_labels: Annotated[list[str], BeforeValidator(_labels)] = Field(
        default=[], description="If none is listed, labels count by their names, such as crash."
    )
    own: RuleDefinitions = []
    disabled: Annotated[list[Annotated[str, AfterValidator(_rule_name)]], BeforeValidator(listed)] = []

    def with_own_rules_of(self, hub: "Rules") -> "Rules":
        """Returns these settings with the own rules that are in force in a hub, apart from those that they replace."""
        left_out = {*hub.disabled, *(rule.name for rule in self.own)}
        inherited = [rule for rule in hub.own if rule.name not in left_out]
        return self.model_copy(update={"own": inherited + self.own})


class Caps(Section):
    """How many thoughts of each kind `subconscious.json` keeps, and so how many the prompts carry."""

    active_threads: Count = 5
    patterns: Count = 5
    hunches: Count = 5
    insights: Count = 3
    escalations: Positive = 10


class Tick(Section):
    """How often the threads ask a model, and how their thoughts gain and lose strength."""

    batch_every: ShortDuration = Field(
        default=timedelta(hours=6), description="The least time between model calls on news that is not urgent."
    )
    decay: DurationOrTick = Field(
        default=timedelta(days=1), description="A finding loses 1 strength in this time. `tick` means 5m."
    )
    min_importance: Scale = Field(default=3, description="Out of 10. A lesser finding stays out of the subconscious.")
    start_strength: Positive = 3
    reinforcement: Count = Field(default=2, description="The strength that new evidence adds.")
    max_strength: Positive = 10
    max_novelty: Count = Field(default=10, description="With 0, it never daydreams on a quiet night.")
    caps: Caps = Field(default=Caps(), description="How many findings the prompts carry.")


class Memory(Section):
    """The size of `MEMORY.md`. Older facts move to the archive."""

    max_characters: Annotated[int, Field(ge=2000)] = Field(default=16_000, description="Of MEMORY.md.")


class Ideas(Section):
    """How a seed's maturity, from 0 to 100, rises and falls, and when it is planted or composted."""

    start: Percent = Field(default=50, description="The maturity of a new seed.")
    water: Percent = Field(default=10, description="The maturity that one watering adds.")
    plant_above: Percent = 80
    compost_at: Percent = 20
    grace: Duration = Field(default=timedelta(days=30), description="The time without water before decay begins.")
    decay: Duration = Field(default=timedelta(days=1), description="A neglected seed loses 1 in this time.")


class ListedWorkflow(Section):
    """A workflow to which a question's subject can be handed."""

    name: str = Field(min_length=1, max_length=60, description="What the option calls it.")
    file: str = Field(pattern=r"^[\w.-]+\.ya?ml$", description="The name of its file in `.github/workflows`.")


class Actions(Section):
    """What a question's options may do beyond the tracker."""

    faq_file: str = Field(default="", description="The file to which a maintainer's answer can be added.")
    workflows: Annotated[list[ListedWorkflow], Field(max_length=3)] = []


OWN_REQUEST_FIELDS = frozenset(
    {"model", "messages", "response_format", "max_tokens", "max_completion_tokens", "n", "stream", "stream_options"}
    | {"tools", "tool_choice", "functions", "function_call"}
)
"""The fields of a request that the bot alone decides, since its checks and its budget depend on them."""


def _without_own_fields(extra_body: dict[str, JsonValue]) -> dict[str, JsonValue]:
    for name in extra_body:
        if name.lower() in OWN_REQUEST_FIELDS:
            raise ValueError(f"the bot decides `{name}` itself, so take it out")
    return extra_body


class ModelChoice(Section):
    """A model, and how to call it."""

    provider: str | None = None
    base_url: Annotated[str, Field(pattern=r"^https?://\S+$")] | None = None
    model: str | None = None
    api_key_env: Variable | None = None
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_output_tokens: Positive | None = None
    parallel: bool | None = None
    extra_body: Annotated[dict[str, JsonValue], AfterValidator(_without_own_fields)] | None = Field(
        default=None, description="Further fields for each request. A null leaves out a field of the preset."
    )


def _bare_model_name(value: object) -> object:
    """Reads `cheap: some-model` as `cheap: {model: some-model}`."""
    return {"model": value} if isinstance(value, str) else value


Choice = Annotated[ModelChoice, BeforeValidator(_bare_model_name)]
_EMBEDDING_MODEL = "Xenova/all-MiniLM-L6-v2"


def _embedding_model(value: object) -> object:
    """Reads `on` as the usual model, and `off` as none."""
    usual = {"on": _EMBEDDING_MODEL, "true": _EMBEDDING_MODEL, "off": "", "false": ""}
    return usual.get(str(value).lower(), value)


class Price(Section):
    """What a model costs, in dollars for a million tokens."""

    input: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    output: Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Models(Section):
    """Which model does what. `cheap` and `strong` apply unless a persona has a choice of its own."""

    cheap: Choice = Field(default=ModelChoice(), description="Reads what is new.")
    strong: Choice = Field(default=ModelChoice(), description="Talks, judges questions and reads who owes what.")
    watcher: Choice = ModelChoice()
    librarian: Choice = ModelChoice()
    oracle: Choice = ModelChoice()
    dreamer: Choice = ModelChoice()
    meditation: Choice = ModelChoice()
    daydream: Choice = ModelChoice()
    meaning: Annotated[str, BeforeValidator(_embedding_model), WithJsonSchema({"type": ["string", "boolean"]})] = Field(
        default=_EMBEDDING_MODEL,
        description="For the extra `meaning`: a name on Hugging Face, a folder, `on` or `off`.",
    )
    timeout: ShortDuration = Field(default=timedelta(minutes=2), description="For one call.")
    prices: dict[str, Price] = Field(
        default={}, description="Dollars for a million tokens, as in `{my-model: {input: 0.1, output: 0.5}}`."
    )


class Budget(Section):
    """The most that may be spent on models."""

    daily_calls: Count = 60
    daily_tokens: Count = 100_000
    monthly_tokens: Count = 2_000_000


class Status(Section):
    """Whether the brief is kept in an Issue, and whether it is also posted there each week."""

    issue: bool = Field(default=True, description="With `attention.issues_per_week` at 0, it is off unless you set it.")
    weekly: bool = Field(default=True, description="A weekly comment there, in a week that has news.")


class Fleet(Section):
    """The repositories that a hub runs the bot for."""

    repos: Repositories = Field(
        default=[], description="By default, all of the App's that have Issues and are not archived."
    )
    exclude: Annotated[list[str], BeforeValidator(listed)] = Field(default=[], description="Such as `org/sandbox-*`.")
    per_job: Positive = 25


class Work(Section):
    """Limits on a model's work with tools."""

    max_tokens: Positive = Field(default=24_000, description="For one conversation with tools.")
    subagent_timeout: ShortDuration = timedelta(minutes=3)


class Tools(Section):
    """What the web tools may reach."""

    hosts: Annotated[list[Annotated[str, AfterValidator(listed_origin)]], BeforeValidator(listed)] = Field(
        default=[], description="For `web-fetch`: exact names, on https unless you write `http://host:port`."
    )
    search_url: Annotated[str, Field(pattern=r"^https?://\S+$")] = "https://api.tavily.com"
    search_key_env: Variable = "TAVILY_API_KEY"


class Source(Section):
    """A calendar or a feed."""

    name: str = ""
    source: str = ""
    source_env: Variable | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_source(cls, data: object) -> object:
        """Reads a plain text as the `source`."""
        return {"source": data} if isinstance(data, str) else data

    @model_validator(mode="after")
    def _has_exactly_one_source(self) -> Self:
        if bool(self.source) == bool(self.source_env):
            raise ValueError("give a file or an address as `source`, or the variable that holds one as `source_env`")
        return self

    @property
    def key(self) -> str:
        """A digest that identifies the source. The title cannot, since two sources can have one host."""
        return digest(self.source_env or self.source, length=8)

    @property
    def title(self) -> str:
        """The name to show. An address can hold a secret, so only its host is used."""
        if self.name:
            return self.name
        if self.source_env:
            return self.source_env
        address = re.match(r"\w+://(?:[^/@]*@)?(?P<host>[^/:?]+)", self.source)
        return address["host"] if address else PurePath(self.source).name


class Command(Section):
    """A command that is run as a sense, and the bounds for a number in its output."""

    name: str = Field(min_length=1)
    run: Annotated[list[str], BeforeValidator(_arguments), Field(min_length=1)]
    env: Annotated[list[Variable], BeforeValidator(listed)] = []
    timeout: ShortDuration = timedelta(seconds=10)
    number: Annotated[str, AfterValidator(_number_pattern)] | None = Field(
        default=None, description="A regular expression whose one group captures the number."
    )
    above: float | None = None
    below: float | None = None


class Senses(Section):
    """What the bot reads besides GitHub, and how much it reads."""

    git: bool = Field(default=True, description="Read the project's commits, and the checkout's TODOs.")
    job_logs: bool = Field(default=True, description="Quote a few lines from the log of a failed job.")
    calendars: Annotated[list[Source], BeforeValidator(one_or_more)] = []
    feeds: Annotated[list[Source], BeforeValidator(one_or_more)] = []
    commands: Annotated[list[Command], AfterValidator(_with_unique_names)] = []
    background: Duration = Field(default=timedelta(days=90), description="How far back a first run reads.")
    requests_per_source: Annotated[int, Field(ge=3)] = Field(default=60, description="In one run, for each listing.")


MEMBER_SETTINGS = frozenset(
    {"watch", "deciders", "timezone", "attention", "questions", "status", "rules", "tick", "memory", "ideas", "fleet"}
    | {"about", "maintainers", "bots", "actions"}
)
"""What a repository in a fleet may set for itself. Whatever is not listed here, or in the next list, is the hub's."""
MEMBER_SENSES = frozenset({"git", "job_logs", "background", "requests_per_source"})


class Settings(Section):
    """Everything that `.github/six6.yml` can set."""

    about: str = Field(
        default="",
        max_length=1000,
        description="The project's aims, for models. By default, its description and README.",
    )
    watch: Repositories = Field(
        default=[], description="Repositories to read. The first is the project, so in an install begin with yours."
    )
    deciders: Logins = Field(
        default=[], description="Who is assigned the questions. By default the owner, or whoever started the bot."
    )
    maintainers: Logins = Field(default=[], description="People whose reply counts as a maintainer's.")
    bots: Accounts = Field(default=[], description="Ordinary accounts that programs use.")
    timezone: Annotated[str, AfterValidator(_zone)] = "UTC"
    deadline: ShortDuration = Field(
        default=timedelta(minutes=8), description="Of one run. Keep it below the job's timeout."
    )
    attention: Attention = Attention()
    questions: Questions = Questions()
    status: Status = Status()
    rules: Rules = Rules()
    tick: Tick = Tick()
    memory: Memory = Memory()
    ideas: Ideas = Ideas()
    actions: Actions = Actions()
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
        set_by_member = {name: getattr(self, name) for name in self.model_fields_set & MEMBER_SETTINGS}
        if "rules" in set_by_member:
            set_by_member["rules"] = self.rules.with_own_rules_of(hub.rules)
        inherited_senses = {name: getattr(hub.senses, name) for name in MEMBER_SENSES}
        own_senses = {name: getattr(self.senses, name) for name in self.senses.model_fields_set & MEMBER_SENSES}
        senses = Senses.model_validate(inherited_senses | own_senses)
        return hub.model_copy(update={"watch": [], **set_by_member, "senses": senses})

    @property
    def zone(self) -> ZoneInfo:
        """The time zone of the daily log, of dates and of the budget's day."""
        return ZoneInfo(self.timezone)
