"""A bot that finds the state of a release."""

import shutil

import pytest

from tests.released.states import FORMAT_1


@pytest.fixture
def released(mind, clock):
    """A local bot that has the state which the first release stored two days ago."""
    shutil.copytree(FORMAT_1, mind.base)
    (mind.base / ".gitignore").write_text("*\n")
    clock.advance(days=2)
    return mind
