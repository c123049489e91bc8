"""Branches, commits, trees and blobs on the fake GitHub. They are those of a real git repository."""

import os
import re
import subprocess
import tempfile
from base64 import b64encode
from urllib.parse import unquote

from tests.fakes.failure import Failure

_ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
_ENVIRONMENT |= {f"GIT_{role}_{part}": "bot" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


def git_in(repo, *arguments, typed=b"", status=404, **variables):
    """Runs git in the folder behind a repository, and returns its output as bytes. A failure becomes `status`."""
    if repo.git_folder is None:
        raise Failure(404, "Not Found")
    command = ["git", *arguments]
    done = subprocess.run(
        command, cwd=repo.git_folder, env=_ENVIRONMENT | variables, input=typed, capture_output=True, check=False
    )
    if done.returncode:
        raise Failure(status, done.stderr.decode())
    return done.stdout


def hash_of(repo, name):
    return git_in(repo, "rev-parse", "--verify", name).decode().strip()


def read_git(repo, subpath):
    """Answers a GET under `branches/` or `git/`."""
    if subpath.startswith("branches/"):
        name = unquote(subpath.removeprefix("branches/"))
        sha = hash_of(repo, f"refs/heads/{name}")
        parents = [{"sha": parent} for parent in git_in(repo, "rev-parse", f"{sha}^@").decode().split()]
        return {
            "name": name,
            "commit": {"sha": sha, "parents": parents, "commit": {"tree": _commit(repo, sha)["tree"]}},
        }
    match = re.fullmatch(r"git/(commits|trees|blobs)/(\w+)", subpath)
    if not match:
        raise Failure(404, "Not Found")
    readers = {"commits": _commit, "trees": _tree, "blobs": _blob}
    return readers[match[1]](repo, match[2])


def write_git(repo, subpath, body):
    """Answers a POST under `git/`."""
    if subpath == "git/trees":
        return _tree(repo, _write_tree(repo, body))
    if subpath == "git/commits":
        [parent] = body["parents"]
        sha = git_in(repo, "commit-tree", body["tree"], "-p", parent, "-m", body["message"], status=422)
        return _commit(repo, sha.decode().strip())
    tips = git_in(repo, "for-each-ref", "--format=%(objectname)", "refs/heads/").decode().split()
    if _workflows(repo, body["sha"]) not in [_workflows(repo, tip) for tip in tips]:
        raise Failure(403, "Resource not accessible by integration")  # It takes the permission `workflows`.
    git_in(repo, "update-ref", body["ref"], body["sha"], "", status=422)  # Fails if the branch exists.
    return {"ref": body["ref"], "object": {"type": "commit", "sha": body["sha"]}}


def _workflows(repo, sha):
    return git_in(repo, "ls-tree", "-r", sha, ".github/workflows")


def _write_tree(repo, body):
    with tempfile.TemporaryDirectory() as folder:
        index = {"GIT_INDEX_FILE": f"{folder}/index"}
        git_in(repo, "read-tree", body["base_tree"], status=422, **index)
        for file in body["tree"]:
            blob = git_in(repo, "hash-object", "-w", "--stdin", typed=file["content"].encode()).decode().strip()
            git_in(repo, "update-index", "--add", "--cacheinfo", file["mode"], blob, file["path"], status=422, **index)
        return git_in(repo, "write-tree", **index).decode().strip()


def _commit(repo, sha):
    return {"sha": sha, "tree": {"sha": hash_of(repo, f"{sha}^{{tree}}")}}


def _tree(repo, sha):
    entries = []
    for line in git_in(repo, "ls-tree", "--long", "-z", sha).decode().split("\0")[:-1]:
        fields, _, name = line.partition("\t")
        mode, kind, entry_sha, size = fields.split()
        entry = {"path": name, "mode": mode, "type": kind, "sha": entry_sha}
        if kind == "blob":
            entry["size"] = int(size)
        entries.append(entry)
    return {"sha": hash_of(repo, f"{sha}^{{tree}}"), "tree": entries, "truncated": False}


def _blob(repo, sha):
    content = git_in(repo, "cat-file", "blob", sha)
    return {"sha": sha, "encoding": "base64", "content": b64encode(content).decode(), "size": len(content)}
