"""Drives the real run over a history, on a simulated clock."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from six6_bot.policy.feedback import feedback_kind
from six6_bot.project.severity import severity_of
from six6_bot.project.world import World
from six6_bot.protocol.errors import Notice, UsageError
from six6_bot.replay.scripted_maintainer import ScriptedMaintainer
from six6_bot.runtime.run import Run
from six6_bot.store.disk import CACHE, Store, write_atomically
from six6_bot.store.files import DECISIONS, FINDINGS, OUTBOX, SEEDS
from six6_bot.views.brief import compose_brief

MARK = ".replay"
"""Marks a folder that holds nothing but a replay, and that the next replay may therefore empty."""
_BRIEF_HOUR = 6
_SEVERE_BY_MODEL = 8


def fresh_folder(base_dir: Path, *, chosen: bool) -> Path:
    """An empty folder that the user named is used as it is. A mind is never replayed over: the replay goes below it."""
    usable = chosen and ((base_dir / MARK).exists() or not _contents(base_dir))
    folder = base_dir if usable else base_dir / "replay"
    if (folder / MARK).exists():
        for path in _contents(folder):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    elif _contents(folder):
        raise UsageError(f"{folder} holds files that no replay wrote", "Name an empty folder with --base-dir.")
    write_atomically(folder / MARK, b"The next replay empties this folder.\n")
    write_atomically(folder / ".gitignore", b"*\n")
    return folder


def _contents(folder: Path) -> list[Path]:
    """Without the cache, which may hold a history that took hours to fetch."""
    return [path for path in folder.glob("*") if path.name not in (CACHE, ".gitignore")]


def moments(start: datetime, end: datetime, step: timedelta) -> list[datetime]:
    """The last one is just before `end`, so that the last day is read whole and the next is not begun."""
    last = end - timedelta(seconds=1)
    return [start + step * index for index in range(-((start - last) // step))] + [last]


@dataclass
class Replay:
    store: Store
    world: World
    make_run: Callable[[datetime], Run]
    maintainer: ScriptedMaintainer
    related: dict[int, list[int]] = field(default_factory=dict)
    flagged: set[int] = field(default_factory=set)
    notices: dict[Notice, None] = field(default_factory=dict)
    model: dict[str, int] = field(default_factory=lambda: {"calls": 0, "input_tokens": 0, "output_tokens": 0})
    _opened: dict[str, dict[str, Any]] = field(default_factory=dict)
    _position: int = 0

    def play(self, times: list[datetime]) -> Iterator[datetime]:
        """Yields after each run."""
        briefed = None
        for now in times:
            run = self.make_run(now)
            self.notices |= dict.fromkeys(notice for notice in run.execute() if notice.level in ("warn", "error"))
            if run.subjects:
                self._take_note(run)
            local = now.astimezone(run.settings.zone)
            if local.date() != briefed and local.hour >= _BRIEF_HOUR:
                briefed = local.date()
                self.store.write(f"briefs/{briefed}.md", compose_brief(self.store, run.settings, now).as_markdown())
                self.store.commit()
            yield now

    def _take_note(self, run: Run) -> None:
        world = self.world
        for signal in world.log.after(self._position):
            item = world.item(signal.subject)
            if item is None or not item.is_issue or item.opened.background:
                continue
            if signal.kind == "issue":
                self.related[signal.number] = [match.item.opened.number for match in world.related(item)[:5]]
            self.flagged |= {signal.number} if severity_of(item) else set()
        self._position = world.log.head
        for line in run.agent.budget.lines:
            self.model["calls"] += 1
            self.model["input_tokens"] += line.input_tokens
            self.model["output_tokens"] += line.output_tokens
        if run.agent.budget.lines:
            for finding in FINDINGS.view(self.store).open:
                if (finding.origin, finding.thread) == ("model", "watcher") and finding.importance >= _SEVERE_BY_MODEL:
                    self.flagged |= {item.number for item in finding.evidence if item.number} & self.related.keys()
        if any(subject.startswith("outbox:") for subject in run.subjects):
            self._note_opened(run)

    def _note_opened(self, run: Run) -> None:
        findings = {decision.id: decision.finding for decision in DECISIONS.view(self.store)}
        seeds = {seed.id: seed.as_finding(run.now) for seed in SEEDS.view(self.store)}
        for write in OUTBOX.view(self.store):
            if write.attention and write.receipt and write.id not in self._opened:
                finding = seeds[write.seed] if write.seed else findings[write.decision]
                self.maintainer.notice(feedback_kind(finding), write.receipt.number, run.now, is_idea=bool(write.seed))
                self._opened[write.id] = {
                    "at": write.receipt.at.isoformat(),
                    "kind": "idea" if write.seed else "decision",
                    "title": write.action.title,
                    "evidence": [item.number for item in finding.evidence if item.number],
                }

    def report(self, length: timedelta) -> dict[str, Any]:
        return {
            "days": -(-length // timedelta(days=1)),
            "opened": sorted(self._opened.values(), key=lambda issue: issue["at"]),
            "flagged": sorted(self.flagged),
            "related": {str(number): earlier for number, earlier in self.related.items()},
            "model": self.model,
        }
