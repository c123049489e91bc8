"""The rule `refixed`: one file is fixed again and again.

That is three fixes in 60 days, on two days or more, if those are 15% of all fixes.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from six6_bot.protocol.findings import Finding
from six6_bot.protocol.signals import Signal
from six6_bot.rules.importance import ROUTINE
from six6_bot.rules.parts import Line
from six6_bot.rules.rule import Rule
from six6_bot.rules.rule_input import RuleInput
from six6_bot.rules.sections import RECURRING
from six6_bot.text.excerpt import shorten

_WINDOW = timedelta(days=60)
_SHOWN_FOR = timedelta(days=14)
"""Counted from the latest fix."""
_FEWEST_FIXES = 3
_FEWEST_DAYS = 2
"""Three fixes in one sitting are one fix."""
_LEAST_SHARE = 0.15
"""Of all fixes. In a busy project, every large file has three."""
_MOST_FILES = 2
_MOST_CITED = 5


class FixedAgain(Rule):
    name = "refixed"
    line = Line(RECURRING, "See whether they have one cause, or lack one test.")

    def find(self, given: RuleInput) -> Iterator[Finding]:
        fixes = [commit for commit in given.world.journal.latest("commit") if commit.facts.get("fixed_files")]
        recent = [fix for fix in fixes if fix.at >= given.start_of_last(_WINDOW)]
        fixes_by_file = defaultdict(list)
        for fix in sorted(recent, key=lambda fix: fix.at):
            for path in str(fix.facts["fixed_files"]).splitlines():
                fixes_by_file[path].append(fix)
        enough = max(_FEWEST_FIXES, _LEAST_SHARE * len(recent))
        often = [path for path, its_fixes in fixes_by_file.items() if len(its_fixes) >= enough]
        for path in sorted(often, key=lambda path: -len(fixes_by_file[path]))[:_MOST_FILES]:
            its_fixes = fixes_by_file[path]
            days = {given.day(fix.at) for fix in its_fixes}
            if len(days) >= _FEWEST_DAYS and given.is_within(its_fixes[-1].at, _SHOWN_FOR):
                yield self._finding(given, path, its_fixes)

    def _finding(self, given: RuleInput, path: str, fixes: list[Signal]) -> Finding:
        last = fixes[-1]
        how_often = f"{path} has been fixed {len(fixes)} times since {given.day(fixes[0].at)}"
        return Finding(
            id=self.finding_id(path),
            rule=self.name,
            thread="librarian",
            repo=last.repo,
            summary=f'{how_often}, last in {given.world.label(last)}: "{shorten(last.title, 80)}"',
            reason="commits that call themselves fixes",
            importance=ROUTINE,
            anchors=[f"{last.repo}:file:{path}"],
            evidence=[given.world.cite(fix) for fix in reversed(fixes[-_MOST_CITED:])],
            since=fixes[0].at,
        )
