"""Tells whether two runs failed in the same way."""

import re
from hashlib import sha256

_FOLDERS = re.compile(r"(?<!\S)\S*[/\\]")
_NUMBER = re.compile(
    r"""(?x)
    (?P<value> (?<=[\s='"]) (?<!line\ ) \d{1,3} (?= [,;)'"] | \.?$ | \ [=!<>]=?\ ) )  # As in "expected 200, got 404".
    | \b (?: 0x[0-9a-f]{1,64} | [0-9a-f]{7,64} ) \b
    | (?<![A-Za-z_\d]) \d+
    """
)


def fingerprint_of(lines: list[str]) -> str:
    """Returns a digest of the lines without their order and folders, and without the numbers that differ between runs.

    Those are places, counts, times, addresses and ids. A small number that stands as a value tells failures apart.
    """
    if not lines:
        return ""
    plain = [" ".join(_FOLDERS.sub("", line).split()) for line in lines]
    steady = {_NUMBER.sub(lambda number: number["value"] or "0", line) for line in plain}
    return sha256("\n".join(sorted(steady)).encode()).hexdigest()[:12]
