"""The files of a repository on the fake GitHub."""

from tests.fakes import shapes
from tests.fakes.failure import Failure


def read_contents(repo, path):
    """Returns a file, or the files in a folder."""
    if path in repo.files:
        return shapes.file(path, repo.files[path])
    inside = [name for name in repo.files if name.rpartition("/")[0] == path]
    if not inside:
        raise Failure(404, "Not Found")
    entries = [shapes.file(name, "") for name in inside]
    return [{field: value for field, value in entry.items() if field != "encoding"} for entry in entries]
