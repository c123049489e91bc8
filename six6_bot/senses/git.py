"""Commits, reverts and dated TODOs in the checkout."""

import re
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import quote

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.ports import Checkout, Commit
from six6_bot.protocol.signals import Signal
from six6_bot.senses.kind import SignalKind
from six6_bot.senses.reading import Reading
from six6_bot.text.excerpt import excerpt, shorten
from six6_bot.text.inert import one_line


def _label_by_sha(signal: Signal) -> str:
    return str(signal.facts["sha"])[:7]


def _label_by_line(signal: Signal) -> str:
    return f"{signal.facts['path']}:{signal.facts['line']}"


COMMIT = SignalKind(
    name="commit",
    noun="commit",
    label=_label_by_sha,
    seen_by=("watcher", "dreamer"),
    is_routine=True,
    read_by_daydream=True,
    read_by_meditation=True,
)
REVERT = SignalKind(name="revert", noun="revert", label=_label_by_sha, seen_by=("watcher",), read_by_meditation=True)
TODO = SignalKind(name="todo", noun="dated TODO", label=_label_by_line, seen_by=("oracle",), lasting_state="open")
KINDS = (COMMIT, REVERT, TODO)

_DATED = r"(TODO|FIXME|XXX|HACK)[^A-Za-z].{0,80}[0-9]{4}-[0-9]{2}-[0-9]{2}"
_MOST_TODOS = 200


@dataclass(frozen=True)
class GitSense:
    checkout: Checkout
    repo: str
    web_url: str
    """The repository's page, or nothing if it has none."""

    def read(self, reading: Reading) -> None:
        with reading.source(self.repo, "git"):
            head = self.checkout.head()
            if head is None:
                reading.notices.append(
                    Notice("git", "info", "Commits and TODOs, because the checkout has no commit yet")
                )
                return
            cursor = reading.cursor(self.repo, "commits")
            last = cursor.seen.get("head")
            if head == last:
                return
            after = last if last and self.checkout.has(last) else None
            if last and not after and self.checkout.is_shallow():
                message = "The checkout is shallow, so some commits since the last run were not seen"
                reading.notices.append(Notice("git", "info", message, "Check out with `fetch-depth: 0`."))
            commits = self.checkout.commits(after, reading.horizon(self.repo))
            reading.signals += [self._commit(commit, cursor.backfilling) for commit in commits]
            reading.compare(reading.cursor(self.repo, "todos"), self._todos(reading, head))
            cursor.seen["head"], cursor.backfilling = head, False

    def _commit(self, commit: Commit, background: bool) -> Signal:
        reverted = re.search(r"This reverts commit ([0-9a-f]{7,})", commit.body)
        is_revert = reverted or re.match(r'(?i)revert(?:[:(!]| ")', commit.subject)
        subject = f"{self.repo}:commit:{commit.sha[:12]}"
        return Signal(
            id=subject,
            kind="revert" if is_revert else "commit",
            at=commit.at,
            repo=self.repo,
            subject=subject,
            actor=one_line(commit.author),
            trust="member",
            url=self.web_url and f"{self.web_url}/commit/{commit.sha}",
            title=shorten(one_line(commit.subject), 200),
            excerpt=excerpt(commit.body, 300),
            facts={"sha": commit.sha},
            background=background,
        )

    def _todos(self, reading: Reading, head: str) -> dict[str, Signal]:
        found: dict[str, Signal] = {}
        for path, line, text in self.checkout.grep(_DATED):
            note = re.search(_DATED + ".*", text)
            due = note and _date_in(note[0], reading)
            if not note or not due or due < reading.horizon(self.repo):
                continue
            title = shorten(one_line(note[0]).removesuffix("*/").removesuffix("-->").strip(), 200)
            key = digest(path, title, length=12)
            found[key] = Signal(
                id="",
                kind="todo",
                at=reading.now,
                repo=self.repo,
                subject=f"{self.repo}:todo:{key}",
                trust="member",
                url=self.web_url and f"{self.web_url}/blob/{head}/{quote(path)}#L{line}",
                title=title,
                state="open",
                due=due,
                facts={"path": one_line(path), "line": line},
            )
        return dict(sorted(found.items(), key=lambda pair: pair[1].due or reading.now)[:_MOST_TODOS])


def _date_in(text: str, reading: Reading) -> datetime | None:
    try:
        return datetime.fromisoformat(re.findall(r"\d{4}-\d\d-\d\d", text)[0]).replace(tzinfo=reading.settings.zone)
    except ValueError:
        return None
