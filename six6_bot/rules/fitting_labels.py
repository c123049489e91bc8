"""The rule `labels`: a recent issue lacks a label that the project's history says it should have."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.rules.parts import Line, Log, Matter
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput, fair_share_of_newest
from six6_bot.rules.sections import TO_LABEL
from six6_bot.text.phrases import listing
from six6_bot.threads.label_names import sort_of
from six6_bot.threads.thread import Thread

SHOWN_FOR = timedelta(days=21)


class FittingLabels(Rule):
    name = "labels"
    line = Line(TO_LABEL)
    log = Log(is_bookkeeping=True)
    matter = Matter(matches_only_itself=True)

    def find(self, given: RuleInput) -> Iterator[Finding]:
        unlabelled = [thread for thread in given.issues_of_last(SHOWN_FOR) if missing_labels(thread)]
        for thread in fair_share_of_newest(unlabelled):
            given.look_again_at(thread.opened.at + SHOWN_FOR)
            yield Finding(
                id=self.finding_id(thread.subject),
                rule=self.name,
                thread="librarian",
                repo=thread.repo,
                summary=f"{given.name(thread)} could be labelled {listing(missing_labels(thread))}",
                reason="the project has given such reports these labels",
                importance=1,
                anchors=[f"{thread.subject}:labels"],
                evidence=[given.world.cite_thread(thread)],
                since=thread.opened.at,
            )


def missing_labels(thread: Thread) -> list[str]:
    """Returns the labels proposed for an open issue, without any of a sort that it has or has had."""
    if not thread.is_open or thread.assessment is None or not thread.assessment.labels:
        return []
    removed = [signal.state for signal in thread.events if signal.kind == "unlabeled"]
    settled_sorts = set(map(sort_of, [*thread.labels, *removed]))
    return [label for label in thread.assessment.labels if sort_of(label) not in settled_sorts]
