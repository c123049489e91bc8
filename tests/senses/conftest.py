"""The fixtures of the senses' tests."""

import pytest


@pytest.fixture(params=["graphql", "rest"])
def api(request, github):
    """Runs a test with GraphQL, and without. Among a test's arguments it must come after a bot that has had a run."""
    github.has_graphql = request.param == "graphql"
    return request.param
