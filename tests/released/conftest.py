"""A bot that finds the state of a release."""

import shutil

import pytest

from tests.fakes.state_branch import Commit
from tests.released import github_side, sample
from tests.released.states import FORMAT_1, FORMAT_2, files_in


@pytest.fixture
def released(mind, clock):
    """A local bot that has the state which the first release stored two days ago."""
    shutil.copytree(FORMAT_1, mind.base)
    (mind.base / ".gitignore").write_text("*\n")
    clock.advance(days=2)
    return mind


@pytest.fixture
def upgraded(tmp_path, github):
    """A live bot that has the release's state, an hour after the release's last run."""
    bot = sample.project_before_the_story(tmp_path, github)
    github_side.restore(bot.repo, FORMAT_2.with_name("github-2.json"))
    bot.remote.head = Commit("The release's last run", files_in(FORMAT_2), parent=None)
    bot.clock.advance(hours=1)
    return bot
