"""What GraphQL is asked about a thread, and how its reply becomes a `Thread`. A new field is added to both here.

A thread's *mark* is the few cheap fields that show whether it has changed. A *step* is an event without text.
"""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any
from zlib import crc32

from six6_bot.protocol.base import digest, time_of
from six6_bot.protocol.forge import Post, User
from six6_bot.protocol.sync import Listing, Mark, Priority, ThreadKind
from six6_bot.threads import checks
from six6_bot.threads.event import StepKind
from six6_bot.threads.thread import Coverage, Thread
from six6_bot.threads.timeline import Timeline

Node = dict[str, Any]
_time = datetime.fromisoformat

_WHO = "{ __typename login }"
_POST = f"url body createdAt lastEditedAt authorAssociation author {_WHO}"
_STEP = f"createdAt actor {_WHO}"
_TEAM = "... on Team { slug }"
_REVIEWER = f"requestedReviewer {{ __typename ... on User {{ login }} {_TEAM} }}"
_ASSIGNEE = "assignee { ... on User { login } ... on Bot { login } }"

_STEPS: dict[str, tuple[StepKind, str]] = {
    "ClosedEvent": ("closed", "stateReason"),
    "ReopenedEvent": ("reopened", ""),
    "LabeledEvent": ("labeled", "label { name }"),
    "UnlabeledEvent": ("unlabeled", "label { name }"),
    "AssignedEvent": ("assigned", _ASSIGNEE),
    "UnassignedEvent": ("unassigned", _ASSIGNEE),
    "MilestonedEvent": ("triaged", ""),
    "LockedEvent": ("locked", ""),
}
"""For each type in a timeline, the kind of step that it is and the further fields to ask for."""
_PULL_STEPS: dict[str, tuple[StepKind, str]] = {
    "HeadRefForcePushedEvent": ("pushed", ""),
    "ConvertToDraftEvent": ("draft", ""),
    "ReadyForReviewEvent": ("ready", ""),
    "ReviewRequestedEvent": ("review_requested", _REVIEWER),
    "ReviewRequestRemovedEvent": ("review_unrequested", _REVIEWER),
}
_NEW_ISSUE_STEPS: dict[str, tuple[StepKind, str]] = dict.fromkeys(
    ("IssueTypeAddedEvent", "IssueTypeChangedEvent", "IssueFieldAddedEvent", "IssueFieldChangedEvent"), ("triaged", "")
)
_NEW_ISSUE_FIELDS = "duplicateOf { number repository { nameWithOwner } }"
OPTIONAL_PARTS = {
    "new fields": ("duplicateof", "issuetype", "issue_type", "issuefield", "issue_field"),
    "teams": ("'slug' field",),
}
"""The parts for which GitHub may refuse a whole query, and the words in that error. It is then asked without them.

An older GitHub Enterprise Server lacks the new fields, and a classic token without `read:org` may name no team.
"""

_FIELD = {"issue": "issue", "pull": "pullRequest", "discussion": "discussion"}
_TYPE = {"issue": "Issue", "pull": "PullRequest", "discussion": "Discussion"}
_EDITS = "edits: %s(last: 5) { totalCount nodes { lastEditedAt %s(last: 5) { totalCount nodes { lastEditedAt } } } }"
"""Shows an edit or a deletion among the last reviews, or the last comments of a question. No listing tells of those."""
_FURTHER_MARK_FIELDS = {
    "issue": "",
    "pull": f"""headRefOid mergeable last: commits(last: 1) {{ nodes {{ commit {{ {checks.COUNTS} }} }} }}
        {_EDITS % ("reviews", "comments")}""",
    "discussion": f"isAnswered category {{ isAnswerable }} {_EDITS % ('comments', 'replies')}",
}
_FILTERS = {
    ("issue", Priority.OPEN): "states: [OPEN]",
    ("issue", Priority.OLD): "states: [CLOSED]",
    ("pull", Priority.OPEN): "states: [OPEN]",
    ("pull", Priority.OLD): "states: [CLOSED, MERGED]",
    ("discussion", Priority.OPEN): "states: [OPEN], answered: false",
}
_POSTS = ("firstComments", "comments", "reviews", "replies")
WEB_COMMITTER = "web-flow"
"""The account that commits what people change on the site."""


# Asking


def page_of(listing: Listing) -> str:
    """Returns the field that lists the next page of a listing."""
    arguments = [f"first: {listing.size}", "orderBy: {field: UPDATED_AT, direction: DESC}"]
    if listing.after:
        arguments.append(f'after: "{listing.after}"')
    if filters := _FILTERS.get((listing.kind, listing.priority)):
        arguments.append(filters)
    page = "pageInfo { hasNextPage endCursor } nodes { number updatedAt }"
    return f"{_FIELD[listing.kind]}s({', '.join(arguments)}) {{ {page} }}"


def mark_of(kind: ThreadKind, number: int) -> str:
    """Returns the field that tells whether a thread has changed."""
    return f"{_FIELD[kind]}(number: {number}) {{ ...{_TYPE[kind]}Mark }}"


def whole(kind: ThreadKind, number: int) -> str:
    """Returns the field that reads a thread."""
    return f"{_FIELD[kind]}(number: {number}) {{ ...{_TYPE[kind]}Mark ...{_TYPE[kind]}Thread }}"


def fragments(without: Collection[str] = ()) -> dict[str, str]:
    """Returns the definition of each fragment that those fields use, by its name, `without` some optional parts."""
    issue = _shared_fields(_STEPS | _NEW_ISSUE_STEPS) + _NEW_ISSUE_FIELDS
    if "new fields" in without:
        issue = _shared_fields(_STEPS)
    pull = _pull_fields().replace(_TEAM, "") if "teams" in without else _pull_fields()
    threads = {"issue": f"{issue} stateReason", "pull": pull, "discussion": _question_fields()}
    definitions = {}
    for kind, type_name in _TYPE.items():
        mark = f"updatedAt lastEditedAt closed count: comments {{ totalCount }} {_FURTHER_MARK_FIELDS[kind]}"
        for name, fields in ((f"{type_name}Mark", mark), (f"{type_name}Thread", threads[kind])):
            definitions[name] = f"fragment {name} on {type_name} {{ {' '.join(fields.split())} }}"
    return definitions


def _shared_fields(steps: dict[str, tuple[StepKind, str]]) -> str:
    """Returns what issues and pull requests both have. Of a long thread it asks for the beginning and the end."""
    types = ", ".join(re.sub("(?<=.)(?=[A-Z])", "_", name).upper() for name in steps)
    details = " ".join(f"... on {name} {{ {_STEP} {fields} }}" for name, (_, fields) in steps.items())
    return f"""
        title {_POST} closedAt
        labels(first: 100) {{ nodes {{ name }} }}
        assignees(first: 10) {{ nodes {{ login }} }}
        firstComments: comments(first: 20) {{ nodes {{ fullDatabaseId {_POST} }} }}
        comments(last: 100) {{ totalCount nodes {{ fullDatabaseId {_POST} }} }}
        timelineItems(last: 100, itemTypes: [{types}]) {{ nodes {{ __typename {details} }} }}
    """


def _pull_fields() -> str:
    return f"""
        {_shared_fields(_STEPS | _PULL_STEPS)} isDraft mergedAt mergedBy {_WHO}
        reviewRequests(first: 30) {{ nodes {{ {_REVIEWER} }} }}
        closingIssuesReferences(first: 10) {{ nodes {{ number repository {{ nameWithOwner }} }} }}
        reviews(last: 50) {{
            totalCount
            nodes {{
                fullDatabaseId state submittedAt {_POST}
                comments(last: 20) {{ totalCount nodes {{ fullDatabaseId {_POST} }} }}
            }}
        }}
        commits(last: 30) {{
            nodes {{ commit {{ committedDate committer {{ user {{ login }} }} author {{ user {{ login }} }} }} }}
        }}
        checked: commits(last: 1) {{ nodes {{ commit {{ {checks.FIELDS} }} }} }}
        baseRef {{ target {{ ... on Commit {{ {checks.FIELDS} }} }} }}
    """


def _question_fields() -> str:
    return f"""
        title {_POST} closedAt answerChosenAt
        comments(last: 50) {{
            totalCount
            nodes {{ id deletedAt {_POST} replies(last: 30) {{ totalCount nodes {{ id {_POST} }} }} }}
        }}
    """


# Reading the reply. A field that GitHub would not give is null, and so is an entry of a list.


def nodes(connection: Node | None) -> list[Node]:
    return [node for node in (connection or {}).get("nodes") or [] if node]


def read_mark(kind: ThreadKind, node: Node) -> Mark:
    details = map(node.get, ("lastEditedAt", "count", "headRefOid", "last", "edits", "isAnswered", "category"))
    can_change_unlisted = kind == "pull" or (kind == "discussion" and is_question(node) and not node["isAnswered"])
    return Mark(
        kind=kind,
        updated_at=node["updatedAt"],
        details=digest(*details, length=8),
        has_conflicts=_has_conflicts(node),
        is_unsettled=can_change_unlisted and not node["closed"],
    )


def read_post(node: Node, post_id: int = 0) -> Post:
    at = node.get("submittedAt") or node["createdAt"]
    return Post(
        id=post_id or int(node.get("fullDatabaseId") or 0),
        user=_user(node["author"]),
        author_association=node["authorAssociation"],
        body=node["body"],
        html_url=node["url"],
        created_at=at,
        updated_at=node.get("lastEditedAt") or at,
    )


def read_thread(timeline: Timeline, node: Node, full_name: str) -> Thread:
    """Returns the thread that began with `timeline.opening`. `full_name` is the repository as GitHub spells it."""
    if timeline.kind == "discussion":
        return read_question(timeline, node)
    _add_posts(timeline, node)
    original = _numbers_in(full_name, [node.get("duplicateOf")])
    if node.get("mergedAt"):
        timeline.add_step("closed", _time(node["mergedAt"]), _user(node["mergedBy"]), "merged")
    for entry in nodes(node["timelineItems"]):
        _add_step(timeline, entry)
    if node["closed"]:
        timeline.add_step("closed", _time(node["closedAt"] or node["updatedAt"]), None)
    for entry in nodes(node.get("commits")):
        timeline.add_step("pushed", _time(entry["commit"]["committedDate"]), _committer(entry["commit"]))
    thread = timeline.finish(
        node["title"],
        updated_at=_time(node["updatedAt"]),
        labels=tuple(label["name"] for label in nodes(node["labels"])),
        assignees=tuple(user["login"] for user in nodes(node["assignees"])),
        coverage=coverage_of(node),
        unread_between=_unread_between(node),
        **(_pull_state(timeline.repo, node, full_name) if timeline.kind == "pull" else {}),
    )
    if thread.last_state and thread.closed and thread.is_issue:  # The reason can be changed after the close.
        thread.last_state.state = (node["stateReason"] or thread.last_state.state).lower()
        thread.last_state.original = original[0] if original else 0
    return thread


def read_question(timeline: Timeline, node: Node) -> Thread:
    """Returns a discussion as a question. One with a chosen answer is closed as "answered"."""
    for comment in posts_under(node):
        if not comment.get("deletedAt"):  # GitHub keeps the place of a deleted comment that has replies.
            timeline.add_post("comment", read_post(comment, crc32(comment["id"].encode())))
    updated_at = _time(node["updatedAt"])
    if node["isAnswered"]:
        timeline.add_step("closed", time_of(node["answerChosenAt"]) or updated_at, None, "answered")
    elif node["closed"]:
        timeline.add_step("closed", time_of(node["closedAt"]) or updated_at, None, "completed")
    elif not is_question(node):
        timeline.add_step("closed", updated_at, None, "no longer a question")
    return timeline.finish(node["title"], updated_at=updated_at, coverage=coverage_of(node))


def is_question(discussion: Node) -> bool:
    return bool(discussion["category"]["isAnswerable"])


def has_unnamed_team(node: Node) -> bool:
    """Says whether a team's review is requested, and the query has not asked for its name."""
    return {"requestedReviewer": {"__typename": "Team"}} in nodes(node.get("reviewRequests"))


def posts_under(node: Node) -> list[Node]:
    """Returns each comment, review and reply once. A review that has not been submitted is nobody's word yet."""
    by_url = {post["url"]: post for name in _POSTS for post in nodes(node.get(name)) if post.get("state") != "PENDING"}
    return [each for post in by_url.values() for each in (post, *posts_under(post))]


def coverage_of(node: Node) -> Coverage:
    listings = [node[name] for name in (*_POSTS, "timelineItems") if name in node]
    if any(listing is None or listing["nodes"] is None for listing in listings):
        return "partial"
    if any(None in node[name]["nodes"] for name in _POSTS if name in node):
        return "partial"
    return "whole" if all(map(_has_every_post, [node, *posts_under(node)])) else "trimmed"


def _add_posts(timeline: Timeline, node: Node) -> None:
    comments = {comment["url"]: comment for comment in nodes(node["firstComments"]) + nodes(node["comments"])}
    for comment in comments.values():
        timeline.add_post("comment", read_post(comment))
    for review in nodes(node.get("reviews")):
        if review["state"] != "PENDING":
            for remark in nodes(review["comments"]):
                # Its own time is that of its draft, which nobody else could see.
                timeline.add_post("review_comment", read_post(remark | {"submittedAt": review["submittedAt"]}))
            timeline.add_post("review", read_post(review), review["state"])


def _add_step(timeline: Timeline, entry: Node) -> None:
    kind, _ = (_STEPS | _PULL_STEPS | _NEW_ISSUE_STEPS).get(entry["__typename"], (None, ""))
    state = (entry.get("stateReason") or "").lower() if timeline.kind == "issue" else ""
    if "label" in entry:
        state = (entry["label"] or {}).get("name", "")
    elif "assignee" in entry:
        state = (entry["assignee"] or {}).get("login", "")
    elif "requestedReviewer" in entry:
        state = _reviewer(timeline.repo, entry)
        if not state:
            return
    if kind:
        timeline.add_step(kind, _time(entry["createdAt"]), _user(entry["actor"]), state)


def _pull_state(repo: str, node: Node, full_name: str) -> dict[str, Any]:
    [head] = [entry["commit"] for entry in nodes(node["checked"])] or [{}]
    base = (node["baseRef"] or {}).get("target") or {}
    reviewers = [_reviewer(repo, request) for request in nodes(node["reviewRequests"])]
    is_open = not node["closed"]
    return {
        "is_draft": node["isDraft"],
        "head": node["headRefOid"],
        "checks": checks.verdict(head, base) if is_open else "",
        "check_count": checks.count(head) if is_open else 0,
        "has_conflicts": _has_conflicts(node) if is_open else None,
        "reviewers": tuple(filter(None, reviewers)),
        "linked_issues": _numbers_in(full_name, nodes(node["closingIssuesReferences"])),
    }


def _has_every_post(node: Node) -> bool:
    """Says whether as many posts came directly under this one as GitHub counts there."""
    listings = [node[name] for name in _POSTS if name in node]
    urls = {post["url"] for listing in listings for post in nodes(listing)}
    return all(listings) and len(urls) >= sum(listing.get("totalCount", 0) for listing in listings)


def _unread_between(node: Node) -> tuple[datetime, datetime] | None:
    first = nodes(node["firstComments"])
    last = nodes(node["comments"])
    if first and last and node["comments"]["totalCount"] > len(first + last):
        return _time(first[-1]["createdAt"]), _time(last[0]["createdAt"])
    return None


def _has_conflicts(node: Node) -> bool | None:
    return {"MERGEABLE": False, "CONFLICTING": True}.get(node.get("mergeable") or "")


def _numbers_in(full_name: str, threads: Sequence[Node | None]) -> tuple[int, ...]:
    return tuple(each["number"] for each in threads if each and each["repository"]["nameWithOwner"] == full_name)


def _reviewer(repo: str, request: Node) -> str:
    """Returns a person's login or "org/team". It is empty for a bot, and for a team that the token may not read."""
    reviewer = request["requestedReviewer"] or {}
    if slug := reviewer.get("slug"):
        return f"{repo.partition('/')[0]}/{slug}"
    return str(reviewer.get("login") or "")


def _committer(commit: Node) -> User | None:
    """Takes a commit's committer for the one who pushed it, or its author if it was made on the site."""
    people = [(commit.get(role) or {}).get("user") for role in ("committer", "author")]
    logins = [person["login"] for person in people if person and person["login"] != WEB_COMMITTER]
    return User(login=logins[0]) if logins else None


def _user(actor: Node | None) -> User:
    """Returns an account as REST names it. GraphQL leaves `[bot]` off an App's login, and a backup its type."""
    if not actor:
        return User()
    if actor.get("__typename") == "Bot" or actor.get("resourcePath", "").startswith("/apps/"):
        return User(login=f"{actor['login'].removesuffix('[bot]')}[bot]", type="Bot")
    return User(login=actor["login"])
