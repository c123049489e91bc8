"""Reads the checkout's branches and tags: work that was left unmerged, and releases that GitHub does not tell of."""

import re
from dataclasses import dataclass
from datetime import timedelta

from six6_bot.protocol.signals import Signal, SignalKind
from six6_bot.reading import Reading
from six6_bot.sources.checkout import GitCheckout, Ref
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line, outside_line

BRANCH = SignalKind(name="branch", noun="idle branch", lasting_state="open")
KINDS = (BRANCH,)

_IDLE_AFTER = timedelta(days=30)
_IGNORED_AFTER = timedelta(days=365)
_MOST_BRANCHES = 20
_LONGEST_SUBJECT = 100
_MAIN_BRANCHES = ("main", "master", "trunk")
_NOT_TO_BE_MERGED = re.compile(
    r"(?i)(?:HEAD|main|master|trunk|dev|develop|next|stable|staging|production|gh-pages|pages|six6-state)$"
    r"|(?:release|stable|maint\w*|support|archive|backup|dependabot|renovate)[-/_]|v?\d+\.[\dx]"
)
_VERSION_TAG = re.compile(r"v?\d+(?:\.\d+)+")


@dataclass(frozen=True)
class RefReader:
    """Reads the branches and tags of one checkout."""

    checkout: GitCheckout
    repo: str
    reading: Reading

    def read(self, *, with_tags: bool) -> None:
        """Adds the changes among the idle branches and, `with_tags`, the newest version's tag as a release."""
        refs = self.checkout.refs()
        idle = {ref.name: self._branch_signal(ref) for ref in self._idle_branches(refs)}
        if idle or f"{self.repo}:branches" in self.reading.cursors.sources:
            self.reading.add_changes(self.reading.cursor(self.repo, "branches"), idle)
        versions = [ref for ref in refs if ref.is_tag and _VERSION_TAG.fullmatch(ref.name)]
        if with_tags and versions:
            self._add_release(max(versions, key=lambda tag: (tag.at, tag.name)))

    def _idle_branches(self, refs: list[Ref]) -> list[Ref]:
        """Returns the branches that hold unmerged work, and have had no commit for a month."""
        # A branch may be both here and on `origin`, and then the newer of the two counts.
        branches = {ref.name: ref for ref in sorted(refs, key=lambda ref: ref.at) if not ref.is_tag}
        now = self.reading.now
        idle = [ref for ref in branches.values() if _IDLE_AFTER <= now - ref.at < _IGNORED_AFTER]
        idle = [ref for ref in idle if not _NOT_TO_BE_MERGED.match(ref.name)]
        if not idle or self.checkout.is_shallow():
            return []
        main_branch = next((branches[name].full_name for name in _MAIN_BRANCHES if name in branches), "HEAD")
        unmerged = {ref.full_name for ref in self.checkout.refs(not_merged_into=main_branch)}
        return [ref for ref in idle if ref.full_name in unmerged][-_MOST_BRANCHES:]

    def _branch_signal(self, branch: Ref) -> Signal:
        return Signal(
            id="",  # `add_changes` gives it one.
            kind=BRANCH.name,
            at=self.reading.now,
            repo=self.repo,
            subject=f"{self.repo}:branch:{one_line(branch.name)}",
            trust="member",
            title=one_line(branch.name),
            excerpt=shorten(outside_line(branch.subject), _LONGEST_SUBJECT),
            state="open",
            facts={"last_commit_at": branch.at.isoformat()},
        )

    def _add_release(self, tag: Ref) -> None:
        cursor = self.reading.cursor(self.repo, "tags")
        if tag.name in cursor.seen:
            return
        subject = f"{self.repo}:release:{tag.name}"
        release = Signal(id=subject, kind="release", at=tag.at, repo=self.repo, subject=subject, trust="member")
        release.title = tag.name
        release.background = tag.at < self.reading.watched_since(self.repo)
        self.reading.signals.append(release)
        cursor.seen = {tag.name: ""}
