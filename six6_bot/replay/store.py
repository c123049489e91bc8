"""A store for a state that can be made again, and that nothing else writes to: that of a replay."""

import os
from pathlib import Path

from six6_bot.store.disk import Store


class ReplayStore(Store):
    """Writes files in place and reads each only once, which would not survive a kill or another writer."""

    def __init__(self, root: Path) -> None:
        super().__init__(root, durable=False)
        self._on_disk: dict[str, bytes] = {}

    def read_committed(self, name: str) -> bytes:
        if name not in self._on_disk:
            self._on_disk[name] = super().read_committed(name)
        return self._on_disk[name]

    def commit(self) -> None:
        for name, data in self._staged.items():
            path = self.root / name
            if name not in self._on_disk:
                path.parent.mkdir(parents=True, exist_ok=True)
            # Emptying a file first, or renaming one over it, makes some file systems write it out at once.
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
                file.write(data)
                file.truncate()
            self._on_disk[name] = data
        self.rollback()
