"""Tells whether two runs failed in the same way."""

import re
from hashlib import sha256

_FOLDERS = re.compile(r"(?<!\S)\S*[/\\]")
_VARYING_NUMBER = re.compile(r"\b(?:0x[0-9a-f]{1,64}|[0-9a-f]{7,64})\b|(?<![A-Za-z_\d])\d+")


def fingerprint_of(lines: list[str]) -> str:
    """Returns a digest of the lines without their order, folders and numbers, since those differ between runs."""
    if not lines:
        return ""
    steady = {" ".join(_VARYING_NUMBER.sub("0", _FOLDERS.sub("", line)).split()) for line in lines}
    return sha256("\n".join(sorted(steady)).encode()).hexdigest()[:12]
