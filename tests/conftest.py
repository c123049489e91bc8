import time
from types import SimpleNamespace

import pytest

from tests.fakes.deployment import Deployment, Mind
from tests.fakes.github import TOKEN, Clock, FakeGitHub
from tests.fakes.model import ScriptedModel
from tests.fakes.server import Site


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def github(clock):
    server = FakeGitHub(clock)
    yield server
    server.stop()


@pytest.fixture
def repo(github):
    return github.repo("owner/project")


@pytest.fixture
def model():
    server = ScriptedModel()
    yield server
    server.stop()


@pytest.fixture
def hurry(monkeypatch):
    """Moves the clock of deadlines on by some seconds, so that no test has to wait for one."""
    ahead = []
    monkeypatch.setattr(
        "six6_bot.protocol.ports.time", SimpleNamespace(monotonic=lambda: time.monotonic() + sum(ahead))
    )
    return ahead.append


@pytest.fixture
def site():
    server = Site()
    yield server
    server.stop()


@pytest.fixture
def other_site():
    server = Site()
    yield server
    server.stop()


@pytest.fixture
def bot(tmp_path, github):
    """A live deployment that has had its first run."""
    deployment = Deployment(tmp_path, github)
    deployment.run()
    return deployment


@pytest.fixture
def new_bot(tmp_path, github):
    return Deployment(tmp_path, github)


@pytest.fixture
def mind(tmp_path, clock):
    """A local mind with no token, before its first run."""
    return Mind(tmp_path, clock)


@pytest.fixture
def reader(tmp_path, github, repo):
    """A local mind that reads the fake GitHub, and has had its first run."""
    variables = {"GITHUB_REPOSITORY": repo.name, "GITHUB_TOKEN": TOKEN, "GITHUB_API_URL": github.url}
    local = Mind(tmp_path, github.clock, variables)
    local.run()
    return local


@pytest.fixture
def thinker(reader, model):
    """The same, with a model from now on."""
    reader.variables |= model.variables
    return reader
