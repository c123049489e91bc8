"""Tells a fault of the disk or the machine from the words in which the system, git and SQLite report it."""

import re

FOLDER_REMEDY = "Check that the folder can be read and written, or name another with --base-dir."
_REMEDIES = {
    r"no space left on device|not enough space on the disk|out of diskspace|disk is full": (
        "The disk is full: free some space on it."
    ),
    r"dis[ck] quota exceeded": "The disk quota is used up: free some space, or have the quota raised.",
    r"read-only file system": "The disk is mounted read-only: mount it for writing, or use another with --base-dir.",
    r"file too large|file size limit exceeded": "A file is too large for the disk or for `ulimit -f`: raise the limit.",
    r"input/output error|disk i/o error": "The disk reports a fault: check the disk.",
    r"too many open files": "Too many files are open on this machine: close some, or raise `ulimit -n`.",
    r"out of memory|cannot allocate memory": "This machine is out of memory: free some.",
}


def disk_remedy(message: str) -> str:
    """Returns the cause and the remedy if a message is about the disk or the machine, or else ""."""
    for pattern, remedy in _REMEDIES.items():
        if re.search(pattern, message, re.IGNORECASE):
            return remedy
    return ""
