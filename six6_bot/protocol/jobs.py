"""The table of jobs. The run, the daily log, the inbox, the health file, the command line and the estimate read it.

The lowest layers need the names, so the table stands here, and names its functions as entry points do.
Only the run imports them, and a job's function only once its `is_due` says that there is work.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal, NamedTuple

THINKING_THREADS = ("watcher", "librarian", "oracle", "dreamer")

Pace = Literal["batch", "night", "question"]
"""How often a persona calls a model: for each batch of news, each day with news, or each question that is asked."""

_HAS_TASKS = "six6_bot.modules:has_tasks"


class Stage(Enum):
    """A point in a run at which jobs are called, in the order of the table."""

    LISTEN = auto()
    """Straight after the reading, before any command is obeyed."""
    THINK = auto()
    """It is repeated while the jobs hand work to each other."""
    CHECK = auto()
    """Before the writes are claimed, and again after their delivery."""
    ANNOUNCE = auto()
    """Once the pages are written."""
    FOLLOW_UP = auto()
    """After delivery, so that what was just posted need not wait for the next run."""


class Command(NamedTuple):
    """The command that makes a run in which one job is requested. That job then does not wait for its usual time."""

    name: str
    help: str


@dataclass(frozen=True)
class Job:
    """One part of a run."""

    name: str
    """It begins the job's commits and its lines in the log. Old logs hold it, so it must never change."""
    does: str
    due: str
    """When it has work, in words."""
    is_due: str = ""
    """The function that says whether it has work now. Without one, it is called in every step of its stages."""
    runs: Mapping[Stage, str] = field(default_factory=dict)
    """Its function for each stage. The run itself calls what needs its adapters, such as reading and delivery."""
    tasks: tuple[str, ...] = ()
    """The types of task that it takes from the inbox."""
    personas: Mapping[str, Pace] = field(default_factory=dict)
    """Those that call a model unasked, for the estimate of a replay's cost."""
    command: Command | None = None
    writes_log: bool = True
    wakes_earlier_jobs: bool = False
    """Whether the jobs above it must run again after it has had a thought. A new task in the inbox wakes them too."""
    holds_back: tuple[Literal["questions", "ideas"], ...] = ()
    """The Issues that wait while it fails, since nobody has then checked that they are still wanted."""


RECOVERY = Job(
    name="recovery",
    does="Upgrades the state, mends damaged files and archives old records.",
    due="on a new format or a damaged file, and once a month",
)
SENSES = Job(
    name="senses",
    does="Reads what is new: GitHub, git, your notes and other sources.",
    due="every run",
    runs={Stage.THINK: "six6_bot.modules.assessing:run"},
    tasks=("observation",),
    writes_log=False,
)
TICK = Job(
    name="tick",
    does="Looks at what is new, with rules and models, and finds the lines of the brief.",
    due="rules on every new signal; models at most once in `tick.batch_every`, unless urgent",
    is_due="six6_bot.modules.tick:is_due",
    runs={Stage.THINK: "six6_bot.modules.tick.work:run"},
    personas=dict.fromkeys(THINKING_THREADS, "batch"),
    command=Command("tick", "A run in which the models look at what is new without waiting."),
    holds_back=("questions",),
)
BRIEF_EDITOR = Job(
    name="brief-editor",
    does="Has a model read who owes what on the threads of the brief, and on those left with their authors.",
    due="once for each change of such a thread, and at most once in `tick.batch_every`",
    runs={Stage.THINK: "six6_bot.modules.brief_editor:run"},
    personas={"brief-editor": "batch"},
    wakes_earlier_jobs=True,
)
AUTOLOOP = Job(
    name="autoloop",
    does="Asks the questions, applies your answers and carries out commands.",
    due="on every task, answer and expiry",
    runs={Stage.THINK: "six6_bot.modules.autoloop:run", Stage.FOLLOW_UP: "six6_bot.modules.autoloop:take_seed_events"},
    tasks=("escalation", "topic-lab-event", "proposal"),
    personas={"judge": "question"},
    command=Command("autoloop", "A run, for working through answers and the inbox."),
    wakes_earlier_jobs=True,
    holds_back=("questions", "ideas"),
)
MEMORY = Job(
    name="memory",
    does="Keeps your facts and notes.",
    due="after every change",
    is_due=_HAS_TASKS,
    runs={Stage.THINK: "six6_bot.modules.memory:run"},
    tasks=("remember", "forget", "note"),
    wakes_earlier_jobs=True,
)
ASSISTANT = Job(
    name="talk",  # In a pasted transcript, a line that begins with "assistant:" would pass for the bot's.
    does="Turns your words into commands, and answers all else.",
    due="whenever a writer speaks to it",
    is_due=_HAS_TASKS,
    runs={Stage.LISTEN: "six6_bot.modules.assistant:listen", Stage.THINK: "six6_bot.modules.assistant:run"},
    tasks=("talk", "answer", "ask", "x-todo"),
    wakes_earlier_jobs=True,
)
ROUTINES = Job(
    name="routines",
    does="Keeps your reminders and standing orders, and carries them out.",
    due="when one is due, or what it waits for has happened",
    runs={Stage.THINK: "six6_bot.modules.routines:run"},
    tasks=("remind", "every", "when", "research", "routines", "stop", "date-ended"),
    wakes_earlier_jobs=True,
)
MEDITATION = Job(
    name="meditation",
    does="Keeps the facts of each finished day.",
    due="once for each finished day",
    is_due="six6_bot.modules.meditation:is_due",
    runs={Stage.THINK: "six6_bot.modules.meditation.work:run"},
    personas={"meditation": "night"},
    command=Command("meditate", "A run that takes every finished day that is still due."),
    wakes_earlier_jobs=True,
)
DAYDREAM = Job(
    name="daydream",
    does="Turns repeated troubles into seeds.",
    due="rules on every closed report; a model at most once a day, and ever less often with nothing new",
    runs={Stage.THINK: "six6_bot.modules.daydream:run"},
    tasks=("idea",),
    personas={"daydream": "night"},
    command=Command("daydream", "A run in which the model dreams without waiting."),
)
TOPIC_LAB = Job(
    name="topic-lab",
    does="Grows seeds, and makes Issues of the ripe ones.",
    due="on new evidence, a task, and decay",
    is_due="six6_bot.modules.topic_lab:is_due",
    runs={
        Stage.THINK: "six6_bot.modules.topic_lab.work:run",
        Stage.FOLLOW_UP: "six6_bot.modules.topic_lab.work:mark_planted_after_delivery",
    },
    tasks=("topic-lab-water", "topic-lab-decline"),
    personas={"seed-matcher": "night"},
    command=Command("topic-lab", "A run, for tending and planting seeds."),
    holds_back=("ideas",),
)
MONITOR = Job(
    name="monitor",
    does="Checks that the bot itself works.",
    due="every run",
    runs={Stage.CHECK: "six6_bot.modules.monitor:run", Stage.ANNOUNCE: "six6_bot.modules.monitor.weekly:run"},
    command=Command("monitor", "A run, for checking health."),
)
BRIEF = Job(
    name="brief",
    does="Chooses the front of the brief, and writes it where people read it.",
    due="after every change",
    writes_log=False,
)
OUTBOX = Job(
    name="outbox",
    does="Holds each Issue, comment or other change until it has been posted.",
    due="on every write that the attention budget allows",
    holds_back=("questions", "ideas"),
)

JOBS = [
    RECOVERY,
    SENSES,
    TICK,
    BRIEF_EDITOR,
    AUTOLOOP,
    MEMORY,
    ASSISTANT,
    ROUTINES,
    MEDITATION,
    DAYDREAM,
    TOPIC_LAB,
    MONITOR,
    BRIEF,
    OUTBOX,
]
"""In the order in which a run takes them."""
