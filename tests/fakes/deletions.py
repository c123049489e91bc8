"""Deleting a label or a commit's comment on the fake GitHub."""

from urllib.parse import unquote

from tests.fakes.failure import Failure


def delete(repo, subpath):
    """Deletes `labels/NAME` or `comments/ID`. A label exists here only while an issue has it."""
    kind, _, name = subpath.partition("/")
    if kind == "labels":
        label = {"name": unquote(name)}
        found = [(issue["labels"], label) for issue in repo.threads.values() if label in issue["labels"]]
    else:
        found = [(repo.commit_comments, comment) for comment in repo.commit_comments if comment["id"] == int(name)]
    if not found:
        raise Failure(404, "Not Found")
    for records, record in found:
        records.remove(record)
