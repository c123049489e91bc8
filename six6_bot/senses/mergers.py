"""Learns once who has merged pull requests. In a watched repository, little else tells who the maintainers are."""

from six6_bot.protocol.ports import Forge
from six6_bot.protocol.signals import item_subject
from six6_bot.protocol.threads import Merge
from six6_bot.senses.item_signals import ItemSignals
from six6_bot.senses.reading import Reading
from six6_bot.senses.trust import is_machine

_MOST_EVENT_PAGES = 3


def read_mergers(forge: Forge, repo: str, reading: Reading) -> None:
    """Adds one merge by each person who has merged lately, however long ago that is. Later ones come as events."""
    cursor = reading.cursor(repo, "mergers")
    if not cursor.backfilling:
        return
    merges = _recent_merges(forge, repo, reading)
    known = {
        signal.actor for signal in reading.signals if signal.repo == repo and signal.state == "merged" and signal.actor
    }
    for merge in merges:
        login = merge.by.login
        if login in known or merge.by.is_bot or is_machine(reading, login):
            continue
        known.add(login)
        stored = reading.world.item(item_subject(repo, merge.number))
        url = stored.opening.url if stored and stored.opening else ""
        reading.signals.append(ItemSignals(repo, merge.number, url).earlier_merge(merge.at, login))
    cursor.backfilling = False
    reading.cursor_advanced = True


def _recent_merges(forge: Forge, repo: str, reading: Reading) -> list[Merge]:
    if forge.bulk.is_available:
        reading.count_request()
        if (merges := forge.bulk.recent_merges(repo)) is not None:
            return merges
    merges = []
    link = ""
    for _ in range(_MOST_EVENT_PAGES):
        with reading.without_a_break():
            reading.count_request()
        page = forge.events(repo, link)
        for event in page.items:
            if event.event == "merged" and event.issue:
                merges.append(Merge(event.issue.number, event.created_at, event.actor))
        link = page.next
        if not link:
            break
    return merges
