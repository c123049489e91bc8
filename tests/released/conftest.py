"""A bot that finds the state of a release."""

import shutil

import pytest

from tests.released.states import STATES


@pytest.fixture(params=STATES, ids=lambda folder: folder.name)
def released(request, mind, clock):
    """A local bot that has the state which a release stored two days ago, once for each released format."""
    shutil.copytree(request.param, mind.base)
    (mind.base / ".gitignore").write_text("*\n")
    clock.advance(days=2)
    return mind
