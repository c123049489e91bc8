"""The one owner of `data/outbox.jsonl`, which holds the writes to GitHub that the bot intends or has made."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from six6_bot.protocol.outbox import Write
from six6_bot.store.disk import Store
from six6_bot.store.files import OUTBOX

_KEPT_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Outbox:
    """Stages each change in the store at once, so that two users of the outbox never hold different versions."""

    store: Store

    def writes(self) -> list[Write]:
        """Returns every write, oldest first, for reading only. To change one, `update` with a copy."""
        return OUTBOX.view(self.store)

    def copies(self) -> list[Write]:
        """Returns a copy of every write, which the caller may change and pass to `update`."""
        return OUTBOX.load(self.store)

    def get(self, write_id: str) -> Write | None:
        """Returns the write with this id, for reading only."""
        return next((write for write in self.writes() if write.id == write_id), None)

    def question_of(self, decision_id: str) -> Write | None:
        """Returns the write that posts a decision's question, for reading only."""
        return next((write for write in self.writes() if write.decision == decision_id), None)

    def add(self, write: Write) -> None:
        """Adds the write, unless one with its id is there already. So the same cause is acted on once."""
        if self.get(write.id) is None:
            OUTBOX.append(self.store, write)

    def update(self, *changed: Write) -> None:
        """Puts each write in the place of the one with the same id."""
        by_id = {write.id: write for write in changed}
        OUTBOX.save(self.store, [by_id.get(write.id, write) for write in self.writes()])

    def remove(self, write_id: str) -> None:
        """Takes a write out as if it had never been queued, so that its id can be used again."""
        OUTBOX.save(self.store, [write for write in self.writes() if write.id != write_id])

    def archive_old(self, now: datetime) -> None:
        """Moves the writes that were settled over a month ago to the archive."""
        old = []
        kept = []
        for write in self.writes():
            # The age counts from the claim. A receipt can be much older, if it was found again after a rollback.
            age = now - (write.claimed_at or write.queued_at)
            if write.settled and age > _KEPT_FOR:
                old.append(write)
            else:
                kept.append(write)
        OUTBOX.archive(f"{now:%Y-%m}").append(self.store, *old)
        OUTBOX.save(self.store, kept)
