"""What the rule `ci` keeps with a finding, which is all that its question is written from."""

from six6_bot.rules.parts import Facts


class Link(Facts):
    text: str
    url: str


class SeenBefore(Facts):
    runs: int
    """In how many earlier runs the same failure was read."""
    last: Link
    """The day and the job of the last of them."""
    passed_unchanged: bool = False
    """Whether that very commit passed afterwards."""
    green_again: Link | None = None
    """Otherwise, the commit with which the workflow passed again, and that run."""


class Decided(Facts):
    decision: str
    """Its id."""
    day: str
    issue: Link
    outcome: str


class JobFailure(Facts):
    """One failure, with the jobs that ended in it."""

    jobs: list[Link]
    step: str
    was_stopped: bool
    lines: list[str]
    headline: str
    left_out: int
    fingerprint: str
    outlived_a_commit: bool
    """Whether the streak began with the same failure, on another commit."""
    first_failure: Link | None
    """The headline and the job of the streak's first failure, if that was a different one."""
    flake_rate: str
    """In words, if the job is flaky."""
    seen: SeenBefore | None
    decided: Decided | None

    @property
    def has_passed_by_itself(self) -> bool:
        """Whether this very failure once went away with nothing changed."""
        return self.seen is not None and self.seen.passed_unchanged


class Commit(Facts):
    link: Link
    author: str
    subject: str
    failed_first: bool


class Changes(Facts):
    """The commits since the last green run."""

    green: Link
    """That run, and its day."""
    commits: list[Commit]
    """The oldest of them."""
    total: int
    url: str


class Explanation(Facts):
    failures: list[JobFailure] = []
    other_jobs: int = 0
    """How many more jobs have failed."""
    changes: Changes | None = None


class RedCiFacts(Facts):
    workflows: str
    """Their names, as a list in words."""
    branch: str
    runs: list[int]
    """The latest failed run of each workflow."""
    attempts: list[int]
    """The attempt of each of those runs."""
    commits: int
    """On how many commits they have failed."""
    hangs: bool = False
    """Whether the latest run of each timed out."""
    threshold: int = 2
    """The setting `ci_failures` when it was found."""
    runs_cited: int = 0
    """How many pieces of the evidence are runs, which come first. 0 stands for all."""
    explanation: Explanation = Explanation()
