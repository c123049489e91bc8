"""The rule `link`: a new issue is much like one from long ago. This goes to the log, and not the brief.

Long ago is over 90 days, and nobody has linked the two.
"""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.rules.importance import MINOR
from six6_bot.rules.parts import NO_LINE
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput, fair_share_of_newest, short_title
from six6_bot.threads.thread import Thread
from six6_bot.threads.troubles import alike
from six6_bot.threads.world import World

_SHOWN_FOR = timedelta(days=3)
_LONG_AGO = timedelta(days=90)
_LEAST_SIMILARITY = 0.45


class DistantLink(Rule):
    name = "link"
    line = NO_LINE

    def find(self, given: RuleInput) -> Iterator[Finding]:
        for thread in fair_share_of_newest(given.issues_of_last(_SHOWN_FOR)):
            old = _distant_look_alike(given.world, thread)
            if old is None:
                continue
            given.look_again_at(thread.opened.at + _SHOWN_FOR)
            yield Finding(
                id=self.finding_id(thread.subject),
                rule=self.name,
                thread="dreamer",
                repo=thread.repo,
                summary=f"{given.label(thread)} echoes {given.label(old)} of {old.opened.at:%B %Y}: {short_title(old)}",
                reason="their titles and text agree, and nobody has linked them",
                importance=MINOR,
                anchors=[f"{thread.subject}:link"],
                evidence=[given.world.cite_thread(thread), given.world.cite_thread(old)],
                since=thread.opened.at,
            )


def _distant_look_alike(world: World, thread: Thread) -> Thread | None:
    """Returns the issue that is most like this one, if it is old, and the likeness is strong and would be news."""
    best = max(world.related(thread), key=lambda match: match.score, default=None)
    if best is None or best.score < _LEAST_SIMILARITY:
        return None
    old = best.thread
    is_distant = thread.opened.at - old.opened.at >= _LONG_AGO
    has_same_author = old.opened.actor == thread.opened.actor
    is_linked = any(old.number in signal.refs for signal in thread.events)
    if is_distant and not has_same_author and not is_linked and alike(world, thread, old):
        return old
    return None
