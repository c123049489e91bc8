"""The fixtures that all tests share. tests/README.md says which bot to choose."""

import time
from types import SimpleNamespace

import pytest

from tests import shortcuts
from tests.fakes.deployment import Deployment, InMemoryDeployment, Mind, github_variables
from tests.fakes.first_run import FirstRun
from tests.fakes.github import Clock, FakeGitHub
from tests.fakes.model import ScriptedModel
from tests.fakes.server import Site


def pytest_configure():
    """Applies the shortcuts that must come before the tests are collected."""
    shortcuts.collect_garbage_rarely()
    shortcuts.keep_temporary_files_in_memory()


def pytest_sessionfinish():
    """Spares pytest's last rounds of garbage collection, which would walk through all that the tests have left."""
    shortcuts.collect_garbage_rarely()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Counts the tests on real git as slow."""
    for item in items:
        if item.get_closest_marker("real_git"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def _shortcuts():
    """Spares every test the work that no test is about."""
    with shortcuts.applied():
        yield


@pytest.fixture(autouse=True)
def _forget_secrets(monkeypatch):
    """A real run is a process of its own, so what one test's runs learned to mask must not reach the next test."""
    monkeypatch.setattr("six6_bot.text.redact._registered_secrets", set())


@pytest.fixture
def clock():
    """The time, as the bot and the fake GitHub see it."""
    return Clock()


@pytest.fixture
def github(clock):
    """The fake GitHub."""
    server = FakeGitHub(clock)
    yield server
    server.stop()


@pytest.fixture
def repo(github):
    """The bot's own repository on the fake GitHub."""
    return github.repo("owner/project")


@pytest.fixture
def model():
    """The scripted model. A bot uses it once it is given `model.variables`."""
    server = ScriptedModel()
    with shortcuts.no_socket_to(server):
        yield server
    server.stop()


@pytest.fixture
def skip_seconds(monkeypatch):
    """A function that moves the clock of deadlines on by some seconds, so that no test has to wait for one."""
    skipped = []

    def monotonic():
        return time.monotonic() + sum(skipped)

    monkeypatch.setattr("six6_bot.protocol.ports.time", SimpleNamespace(monotonic=monotonic))
    return skipped.append


@pytest.fixture
def site():
    """A web site that serves the pages a test gives it."""
    server = Site()
    yield server
    server.stop()


@pytest.fixture
def other_site():
    """A second web site, on another port."""
    server = Site()
    yield server
    server.stop()


@pytest.fixture
def new_bot(request, tmp_path, github):
    """A live bot before its first run. Its state branch is in memory, unless the test is marked `real_git`."""
    if request.node.get_closest_marker("real_git"):
        return Deployment(tmp_path, github)
    return InMemoryDeployment(tmp_path, github)


@pytest.fixture
def bot(new_bot, github, _live_first_run):
    """A live bot that has had its first run."""
    if isinstance(new_bot, InMemoryDeployment):
        _live_first_run.copy_to(new_bot, github)
    else:
        new_bot.run()
    return new_bot


@pytest.fixture
def mind(tmp_path, clock):
    """A local bot with no GitHub token, before its first run."""
    return Mind(tmp_path, clock)


@pytest.fixture
def local_bot(tmp_path, github, repo, _local_first_run):
    """A local bot that reads the fake GitHub but never posts, and has had its first run."""
    mind = Mind(tmp_path, github.clock, github_variables(github, repo))
    _local_first_run.copy_to(mind, github)
    return mind


@pytest.fixture
def local_bot_with_model(local_bot, model):
    """The same as `local_bot`, and from its second run on it uses the scripted model."""
    local_bot.variables |= model.variables
    return local_bot


@pytest.fixture(scope="session")
def _live_first_run(tmp_path_factory):
    github = FakeGitHub(Clock())
    bot = InMemoryDeployment(tmp_path_factory.mktemp("live-first-run"), github)
    first_run = FirstRun(bot, github)
    github.stop()
    return first_run


@pytest.fixture(scope="session")
def _local_first_run(tmp_path_factory):
    github = FakeGitHub(Clock())
    variables = github_variables(github, github.repo("owner/project"))
    mind = Mind(tmp_path_factory.mktemp("local-first-run"), github.clock, variables)
    first_run = FirstRun(mind, github)
    github.stop()
    return first_run
