"""What a repository on the fake GitHub looks like in GraphQL. A field with arguments is a function."""

from collections import Counter

_MERGEABLE = {True: "MERGEABLE", False: "CONFLICTING", None: "UNKNOWN"}
_LARGEST_PAGE = 100
_FAILED = ("failure", "error", "timed_out")


class FieldError(Exception):
    """Makes one field null, with an entry in `errors`."""

    def __init__(self, error_type, message):
        super().__init__(message)
        self.type = error_type


def refusal():
    return FieldError("FORBIDDEN", "Resource not accessible by integration")


def repository_node(repo):
    issues = {number: thread for number, thread in repo.threads.items() if number not in repo.pulls}
    pulls = {number: thread for number, thread in repo.threads.items() if number in repo.pulls}
    node = {"nameWithOwner": repo.name}
    for name, permission, threads, as_node in (
        ("issue", "issues", issues if repo.has_issues else {}, _issue),
        ("pullRequest", "pull-requests", pulls, _pull),
        ("discussion", "discussions", repo.discussions, _discussion),
    ):
        node[name] = _lookup(repo, permission, threads, as_node)
        node[f"{name}s"] = _listing(repo, permission, threads, as_node)
    return node


def _lookup(repo, permission, threads, as_node):
    def resolve(_info, number):
        if permission not in repo.hub.scopes:
            raise refusal()
        if number not in threads:
            raise FieldError("NOT_FOUND", f"Could not resolve to a thread with the number of {number}.")
        return as_node(repo, threads[number])

    return resolve


def _listing(repo, permission, threads, as_node):
    """As on the site, a cursor names a place in the order, so it stays good while threads change."""

    def resolve(_info, first, orderBy, after=None, states=None, answered=None):
        if permission not in repo.hub.scopes:
            raise refusal()
        wanted = [each for each in threads.values() if not states or _state(repo, each) in states]
        wanted = [each for each in wanted if answered is None or bool(each["answered_at"]) == answered]
        wanted = sorted((each for each in wanted if not after or _place(each) < after), key=_place, reverse=True)
        page = wanted[: min(first, repo.hub.page_size)]
        more = {"hasNextPage": len(wanted) > len(page), "endCursor": _place(page[-1]) if page else None}
        return {"pageInfo": more, "nodes": [as_node(repo, thread) for thread in page]}

    return resolve


def _place(thread):
    return f"{thread['updated_at']}/{thread['number']:09}"


def _state(repo, thread):
    if not thread["closed_at"]:
        return "OPEN"
    return "MERGED" if thread["number"] in repo.pulls and repo.pulls[thread["number"]].merged_by else "CLOSED"


def _connection(list_nodes):
    """Returns a field that gives the first or the last of these nodes."""

    def resolve(_info, first=None, last=None, itemTypes=None):
        assert (first or last or 0) <= _LARGEST_PAGE
        nodes = [node for node in list_nodes() if itemTypes is None or node["itemType"] in itemTypes]
        page = nodes[-last:] if last else nodes[:first]
        return {"totalCount": len(nodes), "pageInfo": {"hasNextPage": len(page) < len(nodes)}, "nodes": page}

    return resolve


def _actor(account):
    if account["login"] == "ghost":
        return None
    return {"__typename": account["type"], "login": account["login"].removesuffix("[bot]")}


def _post(post):
    return {
        "id": f"DC_{post['id']}",
        "fullDatabaseId": str(post["id"]),
        "url": post["html_url"],
        "body": post["body"] or "",
        "createdAt": post["created_at"],
        "lastEditedAt": post["updated_at"] if post["updated_at"] > post["created_at"] else None,
        "authorAssociation": post["author_association"],
        "author": _actor(post["user"]),
    }


def _thread(repo, thread):
    return _post(thread) | {
        "number": thread["number"],
        "title": thread["title"],
        "updatedAt": thread["updated_at"],
        "lastEditedAt": repo.edited_at.get(thread["id"]),
        "closed": bool(thread["closed_at"]),
        "closedAt": thread["closed_at"],
        "repository": {"nameWithOwner": repo.name},
    }


def _issue(repo, issue):
    number = issue["number"]
    original = repo.threads.get(repo.originals.get(number))
    return _thread(repo, issue) | {
        "stateReason": (issue["state_reason"] or "").upper() or None,
        "duplicateOf": _thread(repo, original) if original else None,
        "labels": _connection(lambda: issue["labels"]),
        "assignees": _connection(lambda: issue["assignees"]),
        "comments": _connection(lambda: map(_post, repo.comments_on(number))),
        "timelineItems": _connection(lambda: [_step(repo, event) for event in repo.events_on(number)]),
    }


def _step(repo, event):
    return {
        "itemType": f"{event['event'].upper()}_EVENT",
        "__typename": f"{event['event'].title().replace('_', '')}Event",
        "createdAt": event["created_at"],
        "actor": _actor(event.get("assigner") or event["actor"]),
        "label": event.get("label"),
        "stateReason": (event.get("state_reason") or "").upper() or None,
        "assignee": _actor(event["assignee"]) if "assignee" in event else None,
        "requestedReviewer": lambda _info: _reviewer(repo, event.get("requested_team") or event["requested_reviewer"]),
    }


def _reviewer(repo, reviewer):
    if "slug" not in reviewer:
        return _actor(reviewer)
    if "members" not in repo.hub.scopes:
        raise refusal()
    return {"__typename": "Team", "slug": reviewer["slug"]}


def _pull(repo, thread):
    pull = repo.pulls[thread["number"]]
    linked = [{"number": number, "repository": {"nameWithOwner": repo.name}} for number in pull.linked_issues]
    base = {"__typename": "Commit", "statusCheckRollup": lambda _info: _rollup(repo, repo.default_branch)}
    return _issue(repo, thread) | {
        "isDraft": pull.draft,
        "mergedAt": thread["closed_at"] if pull.merged_by else None,
        "mergedBy": _actor(pull.merged_by) if pull.merged_by else None,
        "mergeable": _MERGEABLE[pull.mergeable],
        "headRefOid": pull.head,
        "baseRef": {"target": base},
        "reviews": _connection(lambda: [_review(pull, review) for review in pull.reviews]),
        "reviewRequests": _connection(lambda: [_request(repo, reviewer) for reviewer in pull.requested]),
        "closingIssuesReferences": _connection(lambda: linked),
        "commits": _connection(lambda: [{"commit": _commit(repo, commit)} for commit in pull.commits]),
    }


def _request(repo, reviewer):
    return {"requestedReviewer": lambda _info: _reviewer(repo, reviewer)}


def _review(pull, review):
    on_lines = [line for line in pull.review_comments if line["pull_request_review_id"] == review["id"]]
    verdict = {"state": review["state"], "submittedAt": review["created_at"]}
    return _post(review) | verdict | {"comments": _connection(lambda: map(_post, on_lines))}


def _commit(repo, commit):
    person = {"user": {"login": commit["by"]}}
    return {
        "committedDate": commit["at"],
        "committer": person,
        "author": person,
        "statusCheckRollup": lambda _info: _rollup(repo, commit["sha"]),
    }


def _rollup(repo, commit):
    if not {"checks", "statuses"} <= repo.hub.scopes.keys():
        raise refusal()
    runs = repo.check_runs.get(commit, {})
    statuses = repo.statuses.get(commit, {})
    nodes = [_check_run(name, result) for name, result in runs.items()]
    nodes += [
        {"__typename": "StatusContext", "context": name, "state": each.upper()} for name, each in statuses.items()
    ]
    results = {*runs.values(), *statuses.values()}
    state = "PENDING" if results & {"in_progress", "pending"} else "SUCCESS"
    if not results.isdisjoint(_FAILED):
        state = "FAILURE"
    counts = [{"state": name.upper(), "count": count} for name, count in sorted(Counter(runs.values()).items())]

    def contexts(info, first=None):
        return _connection(lambda: nodes)(info, first) | {"checkRunCountsByState": counts}

    return {"state": state, "contexts": contexts} if nodes else None


def _check_run(name, result):
    """A name such as "Lint / build" is that of a workflow and its job."""
    workflow, _, job = name.rpartition(" / ")
    is_running = result == "in_progress"
    return {
        "__typename": "CheckRun",
        "name": job,
        "status": "IN_PROGRESS" if is_running else "COMPLETED",
        "conclusion": None if is_running else result.upper(),
        "checkSuite": {"workflowRun": {"event": "pull_request", "workflow": {"name": workflow or "CI"}}},
    }


def _discussion(repo, discussion):
    return _thread(repo, discussion) | {
        "isAnswered": bool(discussion["answered_at"]),
        "answerChosenAt": discussion["answered_at"],
        "category": {"isAnswerable": discussion["is_question"]},
        "comments": _connection(lambda: map(_discussion_comment, discussion["comments"])),
    }


def _discussion_comment(comment):
    replies = _connection(lambda: map(_discussion_comment, comment["comments"]))
    return _post(comment) | {"deletedAt": comment.get("deleted_at"), "replies": replies}
