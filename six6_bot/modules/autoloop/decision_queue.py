"""Autoloop's working set: the decisions, and the writes and thoughts that dealing with them produces."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from six6_bot.modules import Context
from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.decisions import Decision, Status
from six6_bot.protocol.feedback import Outcome
from six6_bot.protocol.findings import Evidence, Finding, Findings, Thought
from six6_bot.protocol.inbox import Task
from six6_bot.protocol.outbox import NEEDS_DECISION, Action, Write
from six6_bot.protocol.seeds import Seed
from six6_bot.protocol.signals import Signal, item_subject
from six6_bot.store.files import DECISIONS, FINDINGS, SEEDS
from six6_bot.text import phrases


@dataclass
class DecisionQueue:
    context: Context
    findings: Findings
    decisions: list[Decision]
    thoughts: list[Thought] = field(default_factory=list)

    @classmethod
    def open(cls, context: Context) -> Self:
        """A decision that is settled and mutes nothing never changes again, so only the others are copied."""
        store = context.store
        decisions = [d.model_copy(deep=True) if d.pending or d.muted else d for d in DECISIONS.view(store)]
        return cls(context, FINDINGS.view(store), decisions)

    @cached_property
    def seeds(self) -> list[Seed]:
        return SEEDS.view(self.context.store)

    def idea_at(self, subject: str) -> Seed | None:
        """The seed that was planted as this Issue."""
        ending = f"/{subject.replace('#', '/issues/')}".lower()

        def is_there(seed: Seed) -> bool:
            if seed.planting:
                return item_subject(seed.planting.repo, seed.planting.number) == subject
            return (seed.planted_issue_url or "").lower().endswith(ending)

        return next(filter(is_there, self.seeds), None)

    def save(self) -> None:
        DECISIONS.save(self.context.store, self.decisions)

    @staticmethod
    def cite(comment: Signal) -> Evidence:
        return Evidence.of(comment, f"#{comment.number}")

    def queue(self, cause: str, action: Action, cause_at: datetime, **fields: Any) -> Write:
        """`cause` names the evidence or the command, so that the same cause always gives the same marker."""
        write_id = digest(cause, action.verb, action.repo)
        write = Write(id=write_id, action=action, queued_at=self.context.now, cause_at=cause_at, **fields)
        self.context.outbox.add(write)
        return write

    def reply(self, to: Signal, template: str, **values: object) -> None:
        self.context.reply(self.cite(to), template, **values)

    def say(self, decision: Decision, cause: str, body: str, **fields: Any) -> Write:
        action = Action(verb="comment", repo=decision.repo, number=decision.issue_number, body=body)
        return self.queue(f"{decision.id}:{cause}", action, decision.finding.since, **fields)

    def close(self, decision: Decision, after: Write, *, done: bool) -> None:
        """Closes the bot's own question. A person's Issue only loses the label."""
        action = Action(verb="close", repo=decision.repo, number=decision.issue_number)
        action.reason = "completed" if done else "not_planned"
        if not decision.on_own_issue:
            action.verb, action.labels = "unlabel", [NEEDS_DECISION]
        self.queue(f"{decision.id}:end", action, self.context.now, after=[after.id])

    def settle(self, decision: Decision, status: Status, outcome: str, told: str, by: Signal | None = None) -> None:
        decision.status, decision.outcome, decision.settled_at = status, outcome, self.context.now
        # What was chosen is in the outbox by now, and the rest would only be read again by every run.
        decision.options = [option.model_copy(update={"actions": [], "quote": ""}) for option in decision.options]
        self.think(decision, told, by)

    def learn(self, finding: Finding, outcome: Outcome) -> None:
        self.context.feedback().note(self.context.store, finding, outcome)

    def think(self, decision: Decision, text: str, by: Signal | None = None) -> None:
        answer = [Evidence.of(by, "the answer")] if by else []
        origin = None if by else decision.finding.origin
        self.thoughts.append(Thought(text, [*answer, *decision.finding.evidence], origin, decision.id))

    def question_write(self, decision: Decision) -> Write | None:
        return self.context.outbox.question_of(decision.id)

    def set_at(self, task: Task) -> datetime:
        """No Issue for this task can be older. A line in the inbox need not have a time, nor a true one."""
        earliest = self.context.now - self.context.settings.senses.background
        return task.cause.at if task.cause else min(earliest, time_of(task.ts) or earliest)

    def day(self, moment: datetime) -> str:
        return phrases.day(moment.astimezone(self.context.settings.zone))
