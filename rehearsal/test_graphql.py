"""The bot's GraphQL queries, executed on GitHub's own schema with the fake's data."""

import re
from functools import cache

import pytest
from graphql import (
    FieldNode,
    FragmentSpreadNode,
    NoDeprecatedCustomRule,
    Undefined,
    build_schema,
    is_non_null_type,
    is_object_type,
    parse,
    validate,
)

from rehearsal.runner import kit
from six6_bot.threads import queries
from tests.fakes.deployment import Deployment
from tests.fakes.github import Clock, FakeGitHub

MOST_NODES = 500_000
LARGEST_PAGE = 100
MORE_THAN_A_BATCH = 60


@cache
def schema(package):
    file = kit() / "npm/node_modules" / package / "schema.graphql"
    # GitHub's schema breaks a few rules of the specification, so only the queries are held to them.
    built = build_schema(file.read_text(encoding="utf-8"), assume_valid=True)
    fields = [field for kind in built.type_map.values() if is_object_type(kind) for field in kind.fields.values()]
    for argument in (argument for field in fields for argument in field.args.values()):
        if not is_non_null_type(argument.type):
            argument.default_value = Undefined  # The fake takes only the arguments that a query gives.
    return built


def present_schema():
    return schema("@octokit/graphql-schema")


def fill(repo):
    """Gives a repository threads to which everything has happened, and more of each kind than a batch holds."""
    old = repo.open("An old report")
    repo.comment(old, "Which version?")
    repo.label(old, "bug")
    repo.unlabel(old, "bug")
    repo.assign(old, ["writer"])
    repo.merge(repo.open_pull("An old change"))
    repo.hub.clock.advance(days=200)
    twin = repo.open("The same report")
    repo.close(twin, "not_planned")
    repo.reopen(twin)
    repo.lock(twin)

    pull = repo.open_pull("A change", draft=True)
    repo.pulls[pull].linked_issues.append(old)
    repo.set_draft(pull, draft=False)
    repo.request_review(pull, "writer")
    repo.request_review(pull, "writer", withdraw=True)
    repo.dismiss(pull, repo.review(pull, "CHANGES_REQUESTED", "Not yet.", on_lines=["This leaks."]))
    repo.request_review(pull, "owner/team")
    repo.push(pull, force=True)
    repo.comment(pull, "Done.", by="user")
    repo.check(pull, "success")
    repo.check(pull, "in_progress", name="lint")
    repo.set_status(pull, "success")

    question = repo.discuss("How do I descale it?")
    answer = repo.comment_on_discussion(question, "Which model?")
    repo.comment_on_discussion(question, "The blue one.", by="user", reply_to=answer)
    for index in range(MORE_THAN_A_BATCH):
        repo.open(f"Wish {index}")
    for index in range(MORE_THAN_A_BATCH // 3):
        repo.open_pull(f"Change {index}")
    for index in range(MORE_THAN_A_BATCH // 3):
        repo.discuss(f"Question {index}")
    return old, twin, question


def play(folder, on_schema, *, with_new_fields=True):
    """Makes two runs on a schema, or else on the fake's own. Returns the queries and the threads as they are stored."""
    github = FakeGitHub(Clock())
    github.graphql.schema = on_schema
    github.scopes["members"] = "read"
    try:
        bot = Deployment(folder, github)
        old, twin, question = fill(bot.repo)
        bot.run()
        bot.repo.choose_answer(question)
        if with_new_fields:
            bot.repo.triage(old)
            bot.repo.close(twin, "duplicate", duplicate_of=old)
        bot.run()
    finally:
        github.stop()
    state = bot.clone("--depth=1", "--branch=six6-state")
    stored = [line for path in sorted(state.glob("data/threads/**/*.jsonl")) for line in path.read_text().splitlines()]
    assert len(stored) >= len(bot.repo.issues) + len(bot.repo.discussions)
    return github.graphql.queries, stored


@pytest.fixture(scope="module")
def on_githubs_schema(tmp_path_factory):
    return play(tmp_path_factory.mktemp("present"), present_schema())


def most_nodes(query):
    """Counts as GitHub does before it executes a query: each page's size, times those of the pages around it."""
    operation, *fragments = parse(query).definitions
    by_name = {fragment.name.value: fragment for fragment in fragments}

    def count(parent):
        total = 0
        for part in parent.selection_set.selections if parent.selection_set else ():
            if isinstance(part, FragmentSpreadNode):
                total += count(by_name[part.name.value])
            elif isinstance(part, FieldNode) and (size := page_size(part)):
                total += size * (1 + count(part))
            else:
                total += count(part)
        return total

    return count(operation)


def page_size(field):
    """Returns how many nodes a field asks for. GitHub refuses a list of nodes with no size, or too large a one."""
    sizes = [int(argument.value.value) for argument in field.arguments if argument.name.value in ("first", "last")]
    parts = field.selection_set.selections if field.selection_set else ()
    if any(isinstance(part, FieldNode) and part.name.value == "nodes" for part in parts):
        assert len(sizes) == 1
        assert 1 <= sizes[0] <= LARGEST_PAGE
    return sum(sizes)


def test_the_story_asks_for_everything(on_githubs_schema):
    sent, _ = on_githubs_schema
    assert set(re.findall(r"fragment (\w+)", " ".join(sent))) == queries.fragments().keys()


def test_each_query_is_valid_and_uses_nothing_deprecated(on_githubs_schema):
    sent, _ = on_githubs_schema
    for query in map(parse, sent):
        assert validate(present_schema(), query) == []
        assert validate(present_schema(), query, [NoDeprecatedCustomRule]) == []


def test_the_largest_batches_are_within_githubs_limits(on_githubs_schema):
    sent, _ = on_githubs_schema
    largest = max(map(most_nodes, sent))
    print(f"The largest query may give {largest:,} nodes")
    assert 10_000 < largest <= MOST_NODES


def test_the_fakes_schema_gives_the_same_threads(on_githubs_schema, tmp_path):
    assert play(tmp_path, None)[1] == on_githubs_schema[1]


def test_an_older_server_gives_every_thread(tmp_path):
    sent, _ = play(tmp_path, schema("older-graphql-schema"), with_new_fields=False)
    assert any("...IssueThread" in query and "duplicateOf" not in query for query in sent)


@pytest.mark.parametrize("part", queries.OPTIONAL_PARTS)
def test_the_fragments_are_valid_without_an_optional_part(part):
    fields = [f"{kind}: {queries.whole(kind, 1)}" for kind in ("issue", "pull", "discussion")]
    fragments = " ".join(queries.fragments(without={part}).values())
    query = f'{{ repository(owner: "a", name: "b") {{ {" ".join(fields)} }} }} {fragments}'
    assert validate(present_schema(), parse(query)) == []


def test_a_wrong_query_is_rejected(on_githubs_schema):
    sent, _ = on_githubs_schema
    assert validate(present_schema(), parse(sent[-1].replace("nameWithOwner", "fullName")))
