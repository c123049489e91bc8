"""The Dreamer's rule: a new issue that echoes one from long ago."""

from collections.abc import Iterator
from datetime import timedelta

from six6_bot.modules.tick.scene import RuleFunction, Scene, fair_share, finding_id, title_of
from six6_bot.project.troubles import alike
from six6_bot.protocol.findings import Finding

_NEWS = timedelta(days=3)
_DISTANT = timedelta(days=90)
_STRIKING = 0.45


def distant_links(scene: Scene) -> Iterator[Finding]:
    for item in fair_share(scene.recent_issues(_NEWS)[::-1])[::-1]:
        for match in sorted(scene.world.related(item), key=lambda match: -match.score)[:1]:
            old = match.item
            known = old.opened.actor == item.opened.actor or any(old.opened.number in s.refs for s in item.signals)
            distant = item.opened.at - old.opened.at >= _DISTANT
            if distant and not known and match.score >= _STRIKING and alike(scene.world, item, old):
                scene.wake(item.opened.at + _NEWS)
                yield Finding(
                    id=finding_id("link", item.subject),
                    rule="link",
                    thread="dreamer",
                    repo=item.opened.repo,
                    summary=f"{scene.name(item)} echoes {scene.name(old)} of {old.opened.at:%B %Y}: {title_of(old)}",
                    reason="their titles and text agree, and nobody has linked them",
                    importance=3,
                    anchors=[f"{item.subject}:link"],
                    evidence=[scene.world.cite_item(item), scene.world.cite_item(old)],
                    since=item.opened.at,
                )


RULES: list[RuleFunction] = [distant_links]
