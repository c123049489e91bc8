"""Reads the nodes of a GraphQL reply into the payloads that REST gives.

A node that lacks something raises one of `INCOMPLETE`, so that no caller takes a part for the whole.
"""

import re
from collections.abc import Iterator
from typing import Any
from zlib import crc32

from six6_bot.adapters.github_threads import read_check
from six6_bot.protocol.base import time_of
from six6_bot.protocol.forge import Post, User
from six6_bot.protocol.threads import (
    Check,
    CheckSource,
    Discussion,
    DiscussionThread,
    Merge,
    PullState,
    TimelineEntry,
)

Node = dict[str, Any]
INCOMPLETE = (AttributeError, LookupError, TypeError, ValueError)

_MERGEABLE = {"MERGEABLE": True, "CONFLICTING": False}
_WEB_COMMITTER = "web-flow"
"""The account that commits what people change on the site."""


def timeline(thread: Node) -> list[TimelineEntry]:
    """Returns all that happened on an issue or pull request."""
    records = [_with_id(comment) | {"event": "commented"} for comment in _all_of(thread["comments"])]
    records += [_step(step) for step in _all_of(thread["timelineItems"])]
    if "reviews" in thread:
        records += _reviews(thread)
        records += [_commit(node["commit"]) for node in thread["commits"]["nodes"]]
    return [TimelineEntry.model_validate(record) for record in records]


def _reviews(pull: Node) -> Iterator[Node]:
    for review in _all_of(pull["reviews"]):
        if review["state"] == "PENDING":
            continue
        verdict = {"event": "reviewed", "state": review["state"], "submitted_at": review["submittedAt"]}
        yield _with_id(review) | verdict
        for comment in _all_of(review["comments"]):
            yield _with_id(comment) | {"event": "review_comment"}


def _commit(commit: Node) -> Node:
    """Takes its committer for the one who pushed it, or its author if it was made on the site."""
    people = [(commit.get(role) or {}).get("user") for role in ("committer", "author")]
    known = [person for person in people if person and person["login"] != _WEB_COMMITTER]
    return {"event": "committed", "created_at": commit["committedDate"], "actor": known[0] if known else None}


def _step(step: Node) -> Node:
    """Returns an event under REST's name for it: a `ReadyForReviewEvent` is `ready_for_review`."""
    words = re.findall(r"[A-Z][a-z]+", step["__typename"].removesuffix("Event"))
    record = {"event": "_".join(words).lower(), "created_at": step.get("createdAt"), "label": step.get("label")}
    record["actor"] = _user(step.get("actor"))
    reviewer = step.get("requestedReviewer") or {}
    if "slug" in reviewer:
        record["requested_team"] = reviewer
    elif "login" in reviewer:
        record["requested_reviewer"] = _user(reviewer)
    return record


def pull_state(pull: Node, repo: str, *, has_checks: bool) -> PullState:
    """Returns how a pull request stands. Without `has_checks`, the reply's word on them is not to be trusted."""
    state = PullState(
        head=pull["headRefOid"],
        base=pull["baseRefName"],
        body=pull["body"],
        draft=pull["isDraft"],
        mergeable=_MERGEABLE.get(pull["mergeable"]),
    )
    if references := pull.get("closingIssuesReferences"):
        issues = [issue for issue in references["nodes"] if issue]
        state.linked_issues = [issue["number"] for issue in issues if issue["repository"]["nameWithOwner"] == repo]
    if has_checks:
        state.checks = _checks(pull["commits"]["nodes"])
    return state


def _checks(last_commits: list[Node]) -> dict[CheckSource, list[Check]]:
    checks: dict[CheckSource, list[Check]] = {"checks": [], "statuses": []}
    rollup = last_commits[-1]["commit"]["statusCheckRollup"] if last_commits else None
    for node in rollup["contexts"]["nodes"] if rollup else []:
        if node["__typename"] == "CheckRun":
            checks["checks"].append(read_check(node["name"], node["conclusion"] or node["status"], node["startedAt"]))
        else:
            checks["statuses"].append(read_check(node["context"], node["state"]))
    return checks


def merges(pulls: Node) -> list[Merge]:
    merged = [pull for pull in pulls["nodes"] if pull["mergedBy"]]
    return [Merge(pull["number"], at, _user(pull["mergedBy"])) for pull in merged if (at := time_of(pull["mergedAt"]))]


def discussion(node: Node) -> Discussion:
    last_change = node["updatedAt"]
    return Discussion(
        number=node["number"],
        updated_at=last_change,
        is_question=node["category"]["isAnswerable"],
        answered_at=node["answerChosenAt"] or (last_change if node["isAnswered"] else None),
        closed_at=(node["closedAt"] or last_change) if node["closed"] else None,
        comment_count=node["comments"]["totalCount"],
    )


def discussion_thread(node: Node) -> DiscussionThread:
    listings = [node["comments"], *(comment["replies"] for comment in node["comments"]["nodes"])]
    comments = [comment for listing in listings for comment in listing["nodes"]]
    return DiscussionThread(
        discussion(node),
        title=node["title"],
        opening=Post.model_validate(_post(node)),
        comments=[Post.model_validate(_post(comment) | {"id": crc32(comment["id"].encode())}) for comment in comments],
        has_every_comment=len(comments) >= sum(listing["totalCount"] for listing in listings),
    )


def _all_of(connection: Node) -> list[Node]:
    if connection["pageInfo"]["hasNextPage"]:
        raise ValueError("There is more than the query asked for")
    return list(connection["nodes"])


def _with_id(post: Node) -> Node:
    """Returns a post with the id that REST gives it, so that it is one signal whichever way it was read."""
    return _post(post) | {"id": int(post["fullDatabaseId"])}


def _post(post: Node) -> Node:
    return {
        "user": _user(post["author"]),
        "author_association": post["authorAssociation"],
        "body": post["body"],
        "html_url": post["url"],
        "created_at": post["createdAt"],
        "updated_at": post["createdAt"],
    }


def _user(actor: Node | None) -> User:
    """Returns an account as REST names it. GraphQL leaves `[bot]` off an App's login."""
    if not actor:
        return User()
    if actor["__typename"] == "Bot":
        return User(login=f"{actor['login'].removesuffix('[bot]')}[bot]", type="Bot")
    return User(login=actor["login"])
