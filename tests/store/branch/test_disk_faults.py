"""A fault of the disk is named as one, whether git meets it or the bot's own writes do."""

import errno
import os
import sqlite3
import subprocess

import pytest

from six6_bot.store.branch.git import Git, machine_remedy
from six6_bot.store.disk import write_atomically


def failed(complaint, code=128):
    return subprocess.CompletedProcess([], code, b"", complaint.encode())


@pytest.mark.parametrize(
    ("complaint", "cause"),
    [
        ("fatal: write error: No space left on device\nfatal: fetch-pack: invalid index-pack output", "disk is full"),
        ("fatal: sha1 file '.git/index.lock' write error. Out of diskspace", "disk is full"),
        ("error: unable to create temporary file: Disk quota exceeded", "disk quota"),
        ("error: cannot open .git/FETCH_HEAD: Read-only file system", "read-only"),
        ("fatal: fsync error on '.git/objects/pack/tmp_pack': Input/output error", "check the disk"),
        ("error: index-pack died of signal 25", "too large for the disk"),
        ("fatal: unable to write new index file", "most likely full"),
        ("error: cannot open .git/FETCH_HEAD: Permission denied", "the folder"),
        ("remote: fatal: write error: No space left on device", "disk or the memory of the server"),
    ],
)
def test_gits_complaint_gives_the_cause(complaint, cause):
    assert cause in machine_remedy(failed(complaint))


@pytest.mark.parametrize(
    "complaint",
    [
        "fatal: unable to access 'https://github.com/o/r.git/': Could not resolve host: github.com",
        "git@github.com: Permission denied (publickey).",
        "remote: Permission to o/r.git denied to github-actions[bot].",
        "fatal: unable to write flush packet: Broken pipe",
    ],
)
def test_the_network_and_the_token_are_not_taken_for_the_disk(complaint):
    assert machine_remedy(failed(complaint)) == ""


@pytest.mark.real_git
@pytest.mark.parametrize("command", ["fetch", "commit", "push"])
def test_a_full_disk_under_git_is_named(bot, monkeypatch, command):
    attempt = Git.attempt

    def attempt_on_a_full_disk(git, *arguments, **options):
        if command in arguments:
            return failed("fatal: write error: No space left on device")
        return attempt(git, *arguments, **options)

    bot.repo.open("A report")
    monkeypatch.setattr(Git, "attempt", attempt_on_a_full_disk)
    complaint = bot.run(code=1).err
    assert "The disk is full" in complaint
    assert "token" not in complaint


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EDQUOT, errno.EROFS])
def test_a_failed_write_of_the_bots_own_names_the_disk(mind, monkeypatch, number):
    def fail(*_arguments, **_options):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr("six6_bot.store.disk.write_atomically", fail)
    complaint = mind.run(code=1).err
    assert "The disk" in complaint
    assert "can be read and written" not in complaint


def test_a_full_disk_under_the_search_index_is_named(local_bot, monkeypatch):
    def fail(*_arguments, **_options):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(sqlite3, "connect", fail)
    assert "The disk is full" in local_bot.six6("recall", "anything").err


def test_a_failed_write_leaves_no_draft(tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        write_atomically(tmp_path / "file", b"text")
    assert list(tmp_path.iterdir()) == []
