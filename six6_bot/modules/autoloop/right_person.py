"""Suggests who should take a thread, and says why. The sources are tried in the order of how often they are right."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from six6_bot.github.forge import Forge
from six6_bot.modules import Context
from six6_bot.protocol.errors import ForgeError
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.signals import thread_subject
from six6_bot.store.encoding import decode
from six6_bot.text.phrases import listing
from six6_bot.threads.learning.handlers import handler_of
from six6_bot.threads.people import has_machine_name
from six6_bot.threads.thread import Thread
from six6_bot.threads.turns import fixed_by

_CODEOWNERS = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]{1,80}\.[A-Za-z]{1,8}\b")
_COMMENT = re.compile(r"(?<!\\)#.*")
_MOST_NAMED = 2


@dataclass(frozen=True)
class Suggestion:
    login: str
    reason: str
    """Follows the login, as in "wrote #3, which the report blames"."""
    evidence: list[Evidence] = field(default_factory=list)
    is_maintainer: bool = True


def suggest_person(context: Context, thread: Thread) -> Suggestion | None:
    """Returns the person for an issue, or the reviewer for a pull request that fixes one."""
    reports = fixed_by(thread, context.world) if thread.is_pull else [thread]
    if not reports or not reports[0].is_issue:
        return None
    search = _Search(context, reports[0])
    return context.alone(f"suggest a person for {thread.subject}", lambda: _first_able(search, thread))


def _first_able(search: "_Search", thread: Thread) -> Suggestion | None:
    for source in (search.blamed_authors, search.code_owners, search.handlers):
        # A question is worth asking without a suggestion.
        with suppress(ForgeError):
            for suggestion in source():
                can_take_it = suggestion.is_maintainer or (source == search.blamed_authors and thread.is_issue)
                if can_take_it and suggestion.login != thread.opened.actor and not has_machine_name(suggestion.login):
                    return suggestion
    return None


@dataclass
class _Search:
    context: Context
    report: Thread

    @cached_property
    def _forge(self) -> Forge | None:
        connect = self.context.agent.backends.forge
        return connect() if connect else None

    def _suggestion(self, login: str, reason: str, evidence: list[Evidence]) -> Suggestion:
        if self._forge:
            is_maintainer = self._forge.access_of(self.report.repo, login) != "read"
        else:
            is_maintainer = self.context.world.people.is_maintainer(self.report.repo, login)
        return Suggestion(login, reason, evidence, is_maintainer)

    def blamed_authors(self) -> Iterator[Suggestion]:
        blame = self.report.blame
        suspects = blame.suspects if blame else ()
        # A pull request goes before a commit, since a person knows it by its number.
        for suspect in sorted(suspects, key=lambda suspect: not suspect.startswith("#")):
            change = self._merged_pull(int(suspect[1:])) if suspect.startswith("#") else self._commit(suspect)
            if change and change.by:
                reason = f"wrote {change.label}, which is blamed for {self.context.world.label(self.report.opened)}"
                yield self._suggestion(change.by, reason, [change])

    def _merged_pull(self, number: int) -> Evidence | None:
        world = self.context.world
        subject = thread_subject(self.report.repo, number)
        if known := world.thread(subject):
            return world.cite_thread(known) if known.is_merged else None
        pull = self._forge.issue(self.report.repo, number) if self._forge else None
        if pull is None or not (pull.pull_request or {}).get("merged_at"):
            return None
        author = pull.user.login
        label = f"#{number}" if self.report.repo == world.project else subject
        return Evidence(
            id=subject, subject=subject, label=label, url=pull.html_url, at=pull.created_at, note=pull.title, by=author
        )

    def _commit(self, sha: str) -> Evidence | None:
        if self._forge is None:
            return None
        commit = self._forge.diff(self.report.repo, sha)
        subject = f"{self.report.repo}:commit:{sha}"
        return Evidence(
            id=subject, subject=subject, label=sha[:7], url=commit.url, at=self.context.now, by=commit.author
        )

    def code_owners(self) -> Iterator[Suggestion]:
        """Yields the owners of the files that the report names. A name that several files have says nothing."""
        checkout = self.context.agent.backends.checkout
        tracked = checkout.tracked() if checkout else []
        rules_file = next((path for path in _CODEOWNERS if path in tracked), None)
        if checkout is None or rules_file is None or not (checkout.folder / rules_file).is_file():
            return
        from codeowners import CodeOwners  # Only a project with that file needs it.

        rules = []
        for line in decode((checkout.folder / rules_file).read_bytes(), errors="replace").splitlines():
            with suppress(ValueError, re.error):  # GitHub skips a line that it cannot read, too.
                rules.append(CodeOwners(_COMMENT.sub("", line)))
        opening = self.report.opened
        text = " ".join([self.report.title, opening.trace, self.report.own_text])
        for name in dict.fromkeys(_FILE_NAME.findall(text)):
            paths = [path for path in tracked if path.rpartition("/")[2] == name]
            if len(paths) != 1:
                continue
            matches = [match for rule in rules for match in rule.matching_lines(paths[0])]
            owners = matches[-1][0] if matches else []  # The last line that matches counts.
            for kind, owner in owners:
                if kind == "USERNAME":
                    yield self._suggestion(owner.removeprefix("@"), f"owns `{paths[0]}` in CODEOWNERS", [])

    def handlers(self) -> Iterator[Suggestion]:
        world = self.context.world
        handled = world.assessor(self.report.repo).handled_by_one_person(self.report)
        evidence = [world.cite(each.opened) for each in handled[:_MOST_NAMED]]
        if handled:
            reason = f"lately handled the most similar reports, {listing(each.label for each in evidence)}"
            yield self._suggestion(handler_of(handled[0]), reason, evidence)
