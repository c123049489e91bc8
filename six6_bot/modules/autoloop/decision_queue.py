"""The one owner of `data/decisions.jsonl`, and autoloop's working state for one step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from six6_bot.modules import Context
from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.decisions import Decision, Status
from six6_bot.protocol.findings import Evidence, Finding, Findings, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.outbox import NEEDS_DECISION, Action
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import thread_subject
from six6_bot.rules import rule_of
from six6_bot.rules.policy.feedback import Outcome
from six6_bot.sources.registry import label_of
from six6_bot.store.files import DECISIONS, FINDINGS, SEEDS
from six6_bot.text import phrases
from six6_bot.threads.event import Event, News


@dataclass
class DecisionQueue:
    """The decisions, and the thoughts that come of dealing with them. Changes reach the file only with `save`."""

    context: Context
    decisions: list[Decision]
    thoughts: list[Thought] = field(default_factory=list)

    @classmethod
    def load(cls, context: Context) -> Self:
        return cls(context, DECISIONS.load(context.store))

    def save(self) -> None:
        DECISIONS.save(self.context.store, self.decisions)

    # Looking things up

    @cached_property
    def findings(self) -> Findings:
        return FINDINGS.view(self.context.store)

    @cached_property
    def seeds(self) -> list[Seed]:
        return SEEDS.view(self.context.store)

    def asked_on(self, subject: str) -> list[Decision]:
        """Returns the decisions whose question stands on this issue, oldest first."""
        return [decision for decision in self.decisions if decision.subject == subject]

    def seed_planted_as(self, subject: str) -> Seed | None:
        """Returns the seed whose Issue this is."""
        url_ending = f"/{subject.replace('#', '/issues/')}".lower()
        for seed in self.seeds:
            if seed.planting and thread_subject(seed.planting.repo, seed.planting.number) == subject:
                return seed
            # A seed that another program planted has only the address.
            if not seed.planting and (seed.planted_issue_url or "").lower().endswith(url_ending):
                return seed
        return None

    def earliest_time_of(self, task: Task) -> datetime:
        """Returns a time before which no Issue for this task can exist. A line in the inbox may lack a true time."""
        if task.cause:
            return task.cause.at
        start_of_background = self.context.now - self.context.settings.senses.background
        return min(start_of_background, time_of(task.ts) or start_of_background)

    def day(self, moment: datetime) -> str:
        """Writes the moment's date in the configured time zone, as in "3 March"."""
        return phrases.day(self.context.local(moment))

    # Queueing writes

    def add_write(self, cause: str, action: Action, cause_at: datetime, **fields: Any) -> str:
        """Queues a write and returns its id. `cause` names the evidence or command, so one cause gives one write."""
        return self.context.enqueue(write_id_for(cause, action.verb, action.repo), action, cause_at, **fields)

    def reply(self, command: News, template: str, **values: object) -> None:
        """Replies to a command, from `templates/replies`."""
        self.context.reply(cite_command(command), template, **values)

    def comment_on_question(self, decision: Decision, cause: str, body: str, **fields: Any) -> str:
        """Queues a comment where the question was asked, and returns the id of the write."""
        body += self.context.masking_notice(cause)
        action = Action(verb="comment", repo=decision.repo, number=decision.issue_number, body=body)
        return self.add_write(f"{decision.id}:{cause}", action, decision.finding.since, **fields)

    def close_question(
        self, decision: Decision, after_write: str, *, completed: bool, needs: Sequence[str] = ()
    ) -> None:
        """Closes the bot's own Issue once another write is made. A person's issue only loses the label.

        If one of the writes in `needs` fails, the question stays open instead.
        """
        action = Action(verb="close", repo=decision.repo, number=decision.issue_number)
        action.reason = "completed" if completed else "not_planned"
        if not decision.on_own_issue:
            action.verb = "unlabel"
            action.labels = [NEEDS_DECISION]
        self.add_write(f"{decision.id}:end", action, self.context.now, after=[after_write], needs=list(needs))

    # Keeping the record

    def settle(
        self, decision: Decision, status: Status, outcome: str, log_text: str, answer: News | None = None
    ) -> None:
        """Ends a decision, and logs that."""
        decision.status = status
        decision.outcome = outcome
        decision.settled_at = self.context.now
        if status != "approved":  # Delivery may yet skip what was approved, and the question is then answered again.
            # The options' texts are dropped, since every run would read them. One may still insist on a skipped one.
            spent: dict[str, object] = {"actions": [], "quote": "", "block": "", "link": "", "skipped_at": None}
            decision.options = [
                option if status == "withdrawn" and option.skipped_at else option.model_copy(update=spent)
                for option in decision.options
            ]
        self.log(decision, log_text, answer)

    def learn(self, finding: Finding, outcome: Outcome) -> None:
        self.context.feedback().learn(self.context.store, finding, outcome)

    def log(self, decision: Decision, text: str, answer: News | None = None) -> None:
        """Adds a thought about a decision. `answer` is the maintainer's comment or close that caused it."""
        finding = decision.finding
        if answer:
            self.thoughts.append(Thought(text, [Evidence.of(answer, "the answer"), *finding.evidence], id=decision.id))
        else:
            self.thoughts.append(Thought(text, list(finding.evidence), finding.origin, decision.id))


def write_id_for(cause: str, verb: str, repo: str) -> str:
    return digest(cause, verb, repo)


def cite_command(command: News) -> Evidence:
    label = f"#{command.number}" if isinstance(command, Event) or command.number else label_of(command)
    return Evidence.of(command, label)


def archive_decisions(context: Context, settled_before: datetime) -> int:
    """Moves the old decisions that can no longer matter to the month's archive, and returns how many that was."""
    open_ids = {finding.id for finding in FINDINGS.view(context.store).open}
    spent: list[Decision] = []
    kept: list[Decision] = []
    for decision in DECISIONS.view(context.store):
        is_spent = _is_spent(decision, settled_before) and decision.id not in open_ids
        (spent if is_spent else kept).append(decision)
    if spent:
        DECISIONS.archive(f"{context.now:%Y-%m}").append(context.store, *spent)
        DECISIONS.save(context.store, kept)
    return len(spent)


def _is_spent(decision: Decision, settled_before: datetime) -> bool:
    """Says whether a decision can no longer matter. A no and a mute always matter, and so does what may recur."""
    if decision.muted or decision.settled_at is None or decision.settled_at >= settled_before:
        return False
    if decision.status in ("approved", "expired"):
        return rule_of(decision.finding).matter.cannot_recur
    return decision.status in ("withdrawn", "dismissed", "remembered")
