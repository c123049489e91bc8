"""Shortens the diffs in a step's output, which formatters print at any length after saying what failed."""

import re

_MOST_FILES = 3
_MOST_CHANGED_LINES = 4
_HUNK = re.compile(r"@@ -\d+(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_FILE_HEADER = re.compile(r"index [0-9a-f]+\.\.|(?:---|\+\+\+) (?:[ab]/|/dev/null)|(?:new|deleted) file mode|\\ No new")


def with_short_diffs(lines: list[str]) -> list[str]:
    """Keeps the names of the first files that differ, and the first lines that changed."""
    kept = []
    files = 0
    changed = 0
    left_in_hunk = 0  # A line that did not change counts twice, once for each side.
    for line in lines:
        if line.startswith("diff --git "):
            files += 1
            left_in_hunk = 0
            if files <= _MOST_FILES:
                kept.append(line)
        elif hunk := _HUNK.match(line):
            left_in_hunk = int(hunk[1] or 1) + int(hunk[2] or 1)
        elif left_in_hunk > 0 and line.startswith(("+", "-")):
            left_in_hunk -= 1
            changed += 1
            if changed <= _MOST_CHANGED_LINES:
                kept.append(line)
        elif left_in_hunk > 0 and not line[:1].strip():
            left_in_hunk -= 2
        elif not (files and _FILE_HEADER.match(line)):
            kept.append(line)
    return kept
