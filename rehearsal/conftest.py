"""The fixtures that the rehearsals share."""

import shutil

import pytest

from rehearsal.origins import Origins, Project
from rehearsal.runner import HEAD, PIN, Runner, is_isolated
from tests.fakes.deployment import six6
from tests.fakes.github import Clock, FakeGitHub
from tests.fakes.model import ScriptedModel


@pytest.fixture(scope="session", autouse=True)
def isolation():
    """Stops the session unless it is cut off from the network."""
    if not is_isolated():
        pytest.exit("These tests need a network that holds only loopback. Start them with rehearsal/run.", 2)


@pytest.fixture
def github():
    """The fake GitHub."""
    server = FakeGitHub(Clock())
    yield server
    server.stop()


@pytest.fixture
def model():
    """The scripted model."""
    server = ScriptedModel()
    yield server
    server.stop()


@pytest.fixture
def origins(tmp_path, github):
    """The git server."""
    server = Origins(tmp_path, github)
    yield server
    server.stop()


@pytest.fixture
def actions(tmp_path, tmp_path_factory, origins):
    """What stands in for GitHub Actions."""
    return Runner(tmp_path / "runner", origins, tmp_path_factory.getbasetemp() / "uv")


@pytest.fixture
def fork(origins):
    """A copy of six6-bot that runs its own workflows."""
    project = Project(origins, "owner/fork")
    shutil.copytree(HEAD, project.checkout, dirs_exist_ok=True)
    project.commit("Copy six6-bot")
    return project


@pytest.fixture
def installed(origins):
    """Another project, after `six6 install`."""
    project = Project(origins, "owner/project")
    result = six6(project.checkout, {}, "install", "--from", PIN)
    assert result.code == 0, result.err
    project.commit("Add six6-bot")
    return project
