"""The files and the commits of a repository on the fake GitHub."""

import io
import tarfile

from tests.fakes import shapes
from tests.fakes.failure import Failure


def read_contents(repo, path):
    """Returns a file, or what a folder holds. As on the site, a link gives the file that it leads to."""
    if repo.links.get(path, path) in repo.files:
        return shapes.file(path, repo.files[repo.links.get(path, path)])
    prefix = f"{path}/" if path else ""
    types = {}
    for name in [*repo.files, *repo.links]:
        if name.startswith(prefix):
            child, is_folder, _ = name.removeprefix(prefix).partition("/")
            types[prefix + child] = "dir" if is_folder else "symlink" if name in repo.links else "file"
    if not types:
        raise Failure(404, "Not Found")
    entries = [shapes.file(name, "") | {"type": kind} for name, kind in types.items()]
    return [{field: value for field, value in entry.items() if field != "encoding"} for entry in entries]


def archive(repo):
    """Returns the files as a tar.gz, all in one top folder."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in repo.files.items():
            member = tarfile.TarInfo(f"top-1a2b3c4/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def listed_commits(repo, query):
    """Returns the default branch's commits, newest first: since a time, or from a tag back."""
    commits = repo.pushed[::-1]
    if "sha" in query:
        if query["sha"] not in repo.tags:
            raise Failure(404, "Not Found")
        commits = commits[[commit["sha"] for commit in commits].index(repo.tags[query["sha"]]) :]
    return [commit for commit in commits if commit["commit"]["committer"]["date"] >= query.get("since", "")]
