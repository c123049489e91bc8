"""Stores the threads one to a line, in files that each hold a range of one repository's numbers."""

from collections.abc import Iterable

from six6_bot.store.disk import Store
from six6_bot.store.encoding import encode
from six6_bot.store.files import THREADS_FOLDER
from six6_bot.store.records import Lines
from six6_bot.threads.thread import Thread

_NUMBERS_IN_A_FILE = 20
"""Twenty of the longest threads that are kept still stay under the limit for a file of the state."""
_NUMBERS_IN_A_FOLDER = 10_000


def thread_files(store: Store) -> list[Lines[Thread]]:
    """Fetches and returns every file of threads."""
    names = store.names(f"{THREADS_FOLDER}**/*.jsonl")
    store.prefetch(names)
    return [Lines(name, Thread) for name in names]


def _file_name(repo: str, number: int) -> str:
    folder = f"{THREADS_FOLDER}{repo}/{number // _NUMBERS_IN_A_FOLDER}"
    return f"{folder}/{number - number % _NUMBERS_IN_A_FILE:06}.jsonl"


class ThreadStorage:
    """Reads each file when it is first needed, so a run with no news fetches hardly any."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._by_file: dict[str, dict[int, Thread]] = {}
        self._damaged_lines: dict[str, list[bytes]] = {}

    def get(self, repo: str, number: int) -> Thread | None:
        return self._file(_file_name(repo, number)).get(number)

    def prefetch(self, repo: str, numbers: Iterable[int]) -> None:
        """Fetches the files of these threads in one go."""
        self._store.prefetch({_file_name(repo, number) for number in numbers})

    def everything(self) -> list[Thread]:
        names = {file.name for file in thread_files(self._store)} | self._by_file.keys()
        return [thread for name in sorted(names) for thread in self._file(name).values()]

    def hold(self, threads: Iterable[Thread]) -> None:
        """Takes these threads in place of the stored ones, until `save` writes them."""
        for thread in threads:
            self._file(_file_name(thread.repo, thread.number))[thread.number] = thread

    def save(self, threads: list[Thread]) -> None:
        """Stages the files of these threads."""
        self.hold(threads)
        for name in sorted({_file_name(thread.repo, thread.number) for thread in threads}):
            lines = [encode(thread.as_line()) for _, thread in sorted(self._by_file[name].items())]
            self._store.write(name, b"".join(line + b"\n" for line in lines + self._damaged_lines.get(name, [])))

    def take_damaged(self) -> list[Lines[Thread]]:
        """Returns the files in which damaged lines were met. The caller sets those lines aside."""
        files = [Lines(name, Thread) for name in self._damaged_lines]
        self._damaged_lines = {}
        return files

    def _file(self, name: str) -> dict[int, Thread]:
        if name not in self._by_file:
            threads, damage = Lines(name, Thread).parse(self._store.read_and_forget(name))
            self._by_file[name] = {thread.number: thread for thread in threads}
            if damage:
                self._damaged_lines[name] = [damaged.data for damaged in damage]
        return self._by_file[name]
