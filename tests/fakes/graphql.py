"""GitHub's GraphQL API on the fake: it executes the bot's real queries, on the schema beside this file."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from graphql import DocumentNode, build_schema, default_field_resolver, execute_sync, parse, validate

from tests.fakes.failure import Failure
from tests.fakes.graphql_nodes import FieldError, refusal, repository_node


@dataclass
class GraphQL:
    """The endpoint, with the faults that a test can give it."""

    hub: object
    queries: list = field(default_factory=list)
    points_left: int = 1_000_000
    is_older_server: bool = False
    refused_fields: set = field(default_factory=set)
    """The names of the fields that the token may not read, wherever they stand."""
    times_out: object = None
    """A function of a query's text. Where it is true, the reply is a 502."""
    is_too_large: object = None
    """The same, for a reply in which every list of nodes has exceeded GitHub's resource limits."""
    lacks_read_org: bool = False
    """The token is a classic one, which may not even ask for a team's name."""
    schema: object = None
    """Another schema to execute on, such as GitHub's own."""

    def threads_read(self):
        """Returns the number of each thread that a query has asked for whole, in order."""
        pattern = r"\(number: (\d+)\) \{ \.\.\.\w+Mark \.\.\.\w+Thread \}"
        return [int(number) for query in self.queries for number in re.findall(pattern, query)]

    def answer(self, body, login):
        """Returns the body of the reply to a query."""
        query = body["query"]
        self.queries.append(query)
        if self.times_out and self.times_out(query):
            raise Failure(502, "We couldn't respond to your request in time.")
        if self.points_left <= 0:
            return {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}
        if self.lacks_read_org and "slug" in query:
            message = "The 'slug' field requires one of the following scopes: ['read:org', 'read:discussion']"
            return {"errors": [{"type": "INSUFFICIENT_SCOPES", "message": message}]}
        schema = self.schema or _schema(self.is_older_server)
        if problems := _problems(schema, _shape_of(query)):
            return {"errors": [{"message": problem.message} for problem in problems]}
        self.points_left -= 1
        root = {
            "viewer": {"login": login},
            "rateLimit": {"remaining": self.points_left},
            "repository": self._repository,
        }
        result = execute_sync(
            schema, _parsed(query), root, variable_values=body.get("variables"), field_resolver=self._resolve
        )
        return {"data": result.data} | (
            {"errors": list(map(_as_github_has_it, result.errors))} if result.errors else {}
        )

    def _repository(self, _info, owner, name):
        if f"{owner}/{name}" not in self.hub.repos:
            raise FieldError("NOT_FOUND", f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        return repository_node(self.hub.repos[f"{owner}/{name}"])

    def _resolve(self, source, info, **arguments):
        if info.field_name == "nodes" and self.is_too_large and self.is_too_large(self.queries[-1]):
            raise FieldError("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")
        is_fine_grained = info.root_value["viewer"]["login"] in self.hub.fine_grained_logins
        if info.field_name in self.refused_fields or (is_fine_grained and info.parent_type.name == "CheckRun"):
            raise refusal()
        return default_field_resolver(source, info, **arguments)


@cache
def _schema(is_older_server):
    lines = Path(__file__).with_name("schema.graphql").read_text().splitlines()
    return build_schema("\n".join(line for line in lines if not (is_older_server and line.endswith("# new"))))


def _shape_of(query):
    """Returns the query with each kind of part once. That has the same faults, and many queries have it in common."""
    kinds = set()

    def once(match):
        kind = f"{match[1]}(number: 1) {match[2]}"
        if kind in kinds:
            return ""
        kinds.add(kind)
        return f"kind{len(kinds)}: {kind} "

    return re.sub(r"part\d+: (\w+)\(number: \d+\) (\{[^{}]*\}) ", once, query)


def _parsed(query):
    """Parses each fragment on its own, because the fragments are most of a query and seldom differ."""
    pieces = re.split(r"\s(?=fragment \w+ on )", query)
    return DocumentNode(definitions=[definition for piece in pieces for definition in _definitions(piece)])


@lru_cache(maxsize=2000)
def _definitions(text):
    return parse(text, no_location=True).definitions


@cache
def _problems(schema, query):
    return validate(schema, _parsed(query))


def _as_github_has_it(error):
    if not isinstance(error.original_error, FieldError):
        raise AssertionError(f"The fake failed at {error.path}: {error.message}") from error.original_error
    return {"type": error.original_error.type, "path": error.path, "message": error.message}
