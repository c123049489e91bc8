"""Our GraphQL queries, and the fake's replies to them, against GitHub's schema."""

import re

import pytest
from graphql import build_schema, graphql_sync

from rehearsal.recording import RecordingGitHub, play_threads
from rehearsal.runner import kit

QUERIES = {"IssueTimelines", "PullTimelines", "PullStates", "RecentMerges", "Discussions", "DiscussionThreads"}


@pytest.fixture(scope="module")
def schema():
    file = kit() / "npm/node_modules/@octokit/graphql-schema/schema.graphql"
    # GitHub's schema breaks a few rules of the specification, so only the queries are held to them.
    return build_schema(file.read_text(encoding="utf-8"), assume_valid=True)


@pytest.fixture(scope="module")
def exchanges(tmp_path_factory):
    """Each named query that the story caused, with its reply."""
    github = RecordingGitHub()
    try:
        play_threads(github, tmp_path_factory.mktemp("threads"))
    finally:
        github.stop()
    queries = [exchange for exchange in github.exchanges if exchange.target == "/graphql"]
    return [exchange for exchange in queries if exchange.sent["query"].startswith("query ")]


def execute(schema, query, variables, data):
    """Runs a query on the schema, with the fake's reply standing in for GitHub's database."""
    return graphql_sync(
        schema,
        query,
        root_value=data,
        variable_values=variables,
        field_resolver=lambda parent, info, **_arguments: parent.get(info.path.key),
    )


def test_the_story_causes_every_query(exchanges):
    assert {re.match(r"query (\w+)", exchange.sent["query"])[1] for exchange in exchanges} == QUERIES


def test_each_query_is_valid_and_gives_exactly_the_fakes_reply(schema, exchanges):
    for exchange in exchanges:
        result = execute(schema, exchange.sent["query"], exchange.sent["variables"], exchange.reply["data"])
        assert result.errors is None
        assert result.data == exchange.reply["data"]


def test_a_wrong_query_is_rejected(schema, exchanges):
    exchange = exchanges[0]
    query = exchange.sent["query"].replace("nameWithOwner", "fullName")
    assert execute(schema, query, exchange.sent["variables"], exchange.reply["data"]).errors
