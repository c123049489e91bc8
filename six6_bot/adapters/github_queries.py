"""The text of the GraphQL queries. rehearsal/test_graphql.py checks each against GitHub's schema.

A thread that has more of anything than a query asks for is read through REST instead.
"""

from collections.abc import Iterable

_WHO = "{ __typename login }"
_POST = f"url body createdAt authorAssociation author {_WHO}"
_MORE = "pageInfo { hasNextPage }"
_STEP = f"createdAt actor {_WHO}"
_REVIEWER = "requestedReviewer { __typename ... on User { login } ... on Bot { login } ... on Team { slug } }"

_COMMENTS = f"comments(first: 100) {{ {_MORE} nodes {{ fullDatabaseId {_POST} }} }}"
_ISSUE_STEP_TYPES = "LABELED_EVENT, UNLABELED_EVENT, ASSIGNED_EVENT, MILESTONED_EVENT"
_ISSUE_STEPS = f"""
    __typename
    ... on LabeledEvent {{ {_STEP} label {{ name }} }}
    ... on UnlabeledEvent {{ {_STEP} label {{ name }} }}
    ... on AssignedEvent {{ {_STEP} }}
    ... on MilestonedEvent {{ {_STEP} }}
"""
_PULL_STEP_TYPES = """
    HEAD_REF_FORCE_PUSHED_EVENT, CONVERT_TO_DRAFT_EVENT, READY_FOR_REVIEW_EVENT,
    REVIEW_REQUESTED_EVENT, REVIEW_REQUEST_REMOVED_EVENT
"""
_PULL_STEPS = f"""
    ... on HeadRefForcePushedEvent {{ {_STEP} }}
    ... on ConvertToDraftEvent {{ {_STEP} }}
    ... on ReadyForReviewEvent {{ {_STEP} }}
    ... on ReviewRequestedEvent {{ {_STEP} {_REVIEWER} }}
    ... on ReviewRequestRemovedEvent {{ {_STEP} {_REVIEWER} }}
"""

_ISSUE_TIMELINE = f"""
    {_COMMENTS}
    timelineItems(first: 100, itemTypes: [{_ISSUE_STEP_TYPES}]) {{ {_MORE} nodes {{ {_ISSUE_STEPS} }} }}
"""
_PULL_TIMELINE = f"""
    {_COMMENTS}
    reviews(first: 50) {{
        {_MORE}
        nodes {{
            fullDatabaseId state submittedAt {_POST}
            comments(first: 30) {{ {_MORE} nodes {{ fullDatabaseId {_POST} }} }}
        }}
    }}
    commits(last: 30) {{
        nodes {{ commit {{ committedDate committer {{ user {{ login }} }} author {{ user {{ login }} }} }} }}
    }}
    timelineItems(first: 100, itemTypes: [{_ISSUE_STEP_TYPES}, {_PULL_STEP_TYPES}]) {{
        {_MORE}
        nodes {{ {_ISSUE_STEPS} {_PULL_STEPS} }}
    }}
"""
_PULL_STATE = """
    headRefOid baseRefName body isDraft mergeable
    closingIssuesReferences(first: 10) { nodes { number repository { nameWithOwner } } }
    commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { nodes {
        __typename
        ... on CheckRun { name status conclusion startedAt }
        ... on StatusContext { context state }
    } } } } } }
"""

_DISCUSSION_STATE = "number updatedAt closed closedAt isAnswered answerChosenAt category { isAnswerable }"
_DISCUSSION = f"{_DISCUSSION_STATE} comments {{ totalCount }}"
_DISCUSSION_THREAD = f"""
    {_DISCUSSION_STATE} title {_POST}
    comments(last: 50) {{
        totalCount
        nodes {{ id {_POST} replies(last: 30) {{ totalCount nodes {{ id {_POST} }} }} }}
    }}
"""
_LAST_CHANGED_FIRST = "orderBy: {field: UPDATED_AT, direction: DESC}"


def alias(number: int) -> str:
    """Returns the key under which a reply has the thread with this number."""
    return f"thread{number}"


def issue_timelines(numbers: Iterable[int]) -> str:
    return _query("IssueTimelines", _each("issue", numbers)) + _fragment("Issue", _ISSUE_TIMELINE)


def pull_timelines(numbers: Iterable[int]) -> str:
    return _query("PullTimelines", _each("pullRequest", numbers)) + _fragment("PullRequest", _PULL_TIMELINE)


def pull_states(numbers: Iterable[int]) -> str:
    return _query("PullStates", _each("pullRequest", numbers)) + _fragment("PullRequest", _PULL_STATE)


def recent_merges() -> str:
    listing = f"pullRequests(states: [MERGED], first: 100, {_LAST_CHANGED_FIRST})"
    return _query("RecentMerges", f"{listing} {{ nodes {{ number mergedAt mergedBy {_WHO} }} }}")


def discussions(also: Iterable[int], *, only_waiting: bool) -> str:
    """Returns the query for the page of discussions after `$after`, and for those with the given numbers."""
    filters = ", states: [OPEN], answered: false" if only_waiting else ""
    listing = f"discussions(first: 100, after: $after, {_LAST_CHANGED_FIRST}{filters})"
    fields = f"{listing} {{ pageInfo {{ hasNextPage endCursor }} nodes {{ ...Thread }} }} {_each('discussion', also)}"
    return _query("Discussions", fields, ", $after: String") + _fragment("Discussion", _DISCUSSION)


def discussion_threads(numbers: Iterable[int]) -> str:
    return _query("DiscussionThreads", _each("discussion", numbers)) + _fragment("Discussion", _DISCUSSION_THREAD)


def _query(name: str, fields: str, more_variables: str = "") -> str:
    variables = f"$owner: String!, $name: String!{more_variables}"
    return f"query {name}({variables}) {{ repository(owner: $owner, name: $name) {{ nameWithOwner {fields} }} }}"


def _each(field: str, numbers: Iterable[int]) -> str:
    return " ".join(f"{alias(number)}: {field}(number: {number}) {{ ...Thread }}" for number in numbers)


def _fragment(type_name: str, fields: str) -> str:
    return f" fragment Thread on {type_name} {{ {' '.join(fields.split())} }}"
