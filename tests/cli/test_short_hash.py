"""`six6 install` never writes a short hash, which Actions refuses."""

import json
from types import SimpleNamespace

import pytest

from tests.fakes.deployment import git

COMMIT = "5c2208c" + "a" * 33
WORKFLOW = ".github/workflows/six6.yml"


@pytest.fixture
def pip_record(monkeypatch):
    """pip's record of where this copy came from, which a test may change."""
    record = {"url": "https://github.com/o/r", "vcs_info": {"commit_id": COMMIT}}
    distribution = SimpleNamespace(read_text=lambda _: json.dumps(record))
    monkeypatch.setattr("importlib.metadata.distribution", lambda _: distribution)
    return record


@pytest.mark.usefixtures("pip_record")
@pytest.mark.parametrize(
    ("ref", "written"),
    [
        ("5c2208c", COMMIT),
        ("5C22", COMMIT),
        *((ref, ref) for ref in ["b" * 40, "v1", "main", "2026", "20260301", "beef"]),
    ],
)
def test_it_writes_a_full_hash_or_a_tag(mind, ref, written):
    mind.six6("install", "--from", f"o/r@{ref}")
    assert f"o/r@{written}" in (mind.checkout / WORKFLOW).read_text().split()


def test_the_clone_that_it_was_installed_from_knows_older_commits(mind, pip_record):
    older = git(mind.checkout, "rev-parse", "HEAD")
    mind.commit("A later commit")
    pip_record.update(url=mind.checkout.as_uri(), vcs_info={})
    mind.six6("install", "--from", f"o/r@{older[:7]}")
    assert f"o/r@{older}" in (mind.checkout / WORKFLOW).read_text().split()


@pytest.mark.usefixtures("pip_record")
@pytest.mark.parametrize("ref", ["e2f9a41", "1234567", "b" * 39])
def test_an_unknown_short_hash_is_refused_with_the_remedy(mind, ref):
    result = mind.six6("install", "--from", f"o/r@{ref}")
    assert result.code == 2
    assert f"git rev-parse {ref}" in result.err
    assert not (mind.checkout / WORKFLOW).exists()
