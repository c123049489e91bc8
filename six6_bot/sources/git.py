"""Reads the commits, reverts and dated TODOs of the checkout."""

import re
from dataclasses import dataclass
from datetime import datetime, tzinfo
from urllib.parse import quote

from six6_bot.protocol.base import digest
from six6_bot.protocol.errors import Notice
from six6_bot.protocol.ports import Commit
from six6_bot.protocol.signals import Signal, SignalKind
from six6_bot.reading import Reading
from six6_bot.sources.checkout import GitCheckout
from six6_bot.sources.git_refs import BRANCH, RefReader
from six6_bot.text.excerpt import excerpt, shorten
from six6_bot.text.inert import one_line, outside_line

_DATED_TODO = r"(TODO|FIXME|XXX|HACK)[^A-Za-z].{0,80}[0-9]{4}-[0-9]{2}-[0-9]{2}"
_FIX = re.compile(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd])?|repair(?:s|ed)?)\b(?!.{0,20}\b(?:typo|spelling|lint|format))")
_NOT_CODE = re.compile(
    r"(?i)(?:^|/)(?:tests?|specs?|docs?|test_[^/]*|changelog[^/]*|version)(?:/|$)|[._](?:test|spec)\."
    r"|[.-]lock(?:\.json|\.yaml)?$|\.(?:md|rst)$"
)
_MOST_FILES_OF_A_FIX = 4
_MOST_TODOS = 200
_LONGEST_TITLE = 200
_LONGEST_EXCERPT = 300
_SHA_IN_LABEL = 7
_SHA_IN_SUBJECT = 12


def _label_by_sha(signal: Signal) -> str:
    return str(signal.facts["sha"])[:_SHA_IN_LABEL]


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


@dataclass(frozen=True)
class GitSense:
    """Reads one checkout. The cursor of its commits holds the head that was read last."""

    checkout: GitCheckout
    repo: str
    web_url: str
    """The repository's page, or nothing if it has none."""
    reads_tags: bool = False
    """Whether tags stand in for releases, since GitHub is not read."""

    def read(self, reading: Reading) -> None:
        """Adds what has changed among the branches and, if the head has moved, the new commits and dated TODOs."""
        with reading.source(self.repo, "git"):
            head = self.checkout.head()
            if head is None:
                message = "Commits and TODOs, because the checkout has no commit yet"
                reading.notices.append(Notice("git", "info", message))
                return
            cursor = reading.cursor(self.repo, "commits")
            RefReader(self.checkout, self.repo, reading).read(with_tags=self.reads_tags)
            last_head = cursor.seen.get("head")
            if head == last_head:
                return
            commits = self._commits_after(reading, last_head)
            files = self.checkout.changed_files([commit.sha for commit in commits if _FIX.search(commit.subject)])
            for commit in commits:
                signal = commit_signal(self.repo, self.web_url, commit, background=cursor.backfilling)
                if fixed_files := _code_among(files.get(commit.sha, [])):
                    signal.facts["fixed_files"] = "\n".join(fixed_files)
                reading.signals.append(signal)
            reading.add_changes(reading.cursor(self.repo, "todos"), self._todos(reading, head))
            cursor.seen["head"] = head
            cursor.backfilling = False

    def _commits_after(self, reading: Reading, last_head: str | None) -> list[Commit]:
        """Returns the commits since the last head, or all recent ones if the checkout does not have that head."""
        history_start = reading.history_start(self.repo)
        if last_head and self.checkout.has(last_head):
            return self.checkout.commits(last_head, history_start)
        if last_head and self.checkout.is_shallow():
            message = "The checkout is shallow, so some commits since the last run were not seen"
            reading.notices.append(Notice("git", "info", message, "Check out with `fetch-depth: 0`."))
        return self.checkout.commits(None, history_start)

    def _todos(self, reading: Reading, head: str) -> dict[str, Signal]:
        """Returns the dated TODOs that are due soonest, by a key that stays the same when one moves in its file."""
        todos: dict[str, Signal] = {}
        for path, line, text in self.checkout.grep(_DATED_TODO):
            match = re.search(_DATED_TODO + ".*", text)
            if match is None:
                continue
            due = _first_date(match[0], reading.settings.zone)
            if due is None or due < reading.history_start(self.repo):
                continue
            title = _todo_title(match[0])
            key = digest(path, title, length=12)
            todos[key] = Signal(
                id="",  # `add_changes` gives it one.
                kind=TODO.name,
                at=reading.now,
                repo=self.repo,
                subject=f"{self.repo}:todo:{key}",
                trust="member",
                url=f"{self.web_url}/blob/{head}/{quote(path)}#L{line}" if self.web_url else "",
                title=title,
                state="open",
                due=due,
                facts={"path": one_line(path), "line": line},
            )
        soonest_first = sorted(todos, key=lambda key: todos[key].due or reading.now)
        return {key: todos[key] for key in soonest_first[:_MOST_TODOS]}


@dataclass(frozen=True)
class ForgottenCheckout:
    """Takes out what was once read of a checkout that is no project, as when a clone of six6-bot begins to watch."""

    repo: str

    def read(self, reading: Reading) -> None:
        if f"{self.repo}:commits" not in reading.cursors.sources:
            return
        kinds = [kind.name for kind in (*KINDS, BRANCH)]
        reading.journal.remove(lambda signal: signal.repo == self.repo and signal.kind in kinds)
        for source in ("commits", "todos", "branches"):
            reading.cursors.sources.pop(f"{self.repo}:{source}", None)
        reading.access_news.append("Forgot six6-bot's own commits, which are no part of the project")


def commit_signal(repo: str, web_url: str, commit: Commit, *, background: bool) -> Signal:
    """Returns the signal of a commit or a revert. `web_url` is the repository's page, if it has one."""
    subject = f"{repo}:commit:{commit.sha[:_SHA_IN_SUBJECT]}"
    return Signal(
        id=subject,
        kind=REVERT.name if _is_revert(commit) else COMMIT.name,
        at=commit.at,
        repo=repo,
        subject=subject,
        actor=one_line(commit.author),
        trust="member",
        url=f"{web_url}/commit/{commit.sha}" if web_url else "",
        title=shorten(outside_line(commit.subject), _LONGEST_TITLE),
        excerpt=excerpt(commit.body, _LONGEST_EXCERPT),
        facts={"sha": commit.sha},
        background=background,
    )


def _code_among(paths: list[str]) -> list[str]:
    """Returns the files that a fix has mended. A sweep over many files says nothing about any one."""
    code = [one_line(path) for path in paths if not _NOT_CODE.search(path)]
    return code if len(code) <= _MOST_FILES_OF_A_FIX else []


def _is_revert(commit: Commit) -> bool:
    if re.search(r"This reverts commit [0-9a-f]{7,}", commit.body):
        return True
    return re.match(r'(?i)revert(?:[:(!]| ")', commit.subject) is not None


def _todo_title(comment: str) -> str:
    """Returns the TODO's text without the mark that closes a C or HTML comment."""
    text = outside_line(comment).removesuffix("*/").removesuffix("-->")
    return shorten(text.strip(), _LONGEST_TITLE)


def _first_date(text: str, zone: tzinfo) -> datetime | None:
    """Returns the midnight of the first date in the text, or nothing if there is no such day."""
    dates = re.findall(r"\d{4}-\d\d-\d\d", text)
    try:
        return datetime.fromisoformat(dates[0]).replace(tzinfo=zone)
    except ValueError:
        return None
