"""Answers the bot's GraphQL queries, which it knows by their names.

rehearsal/test_graphql.py executes each query on GitHub's schema, and checks that these replies are what that gives.
"""

import re

from tests.fakes.pulls import check_run

_REFUSAL = "Resource not accessible by integration"
_MERGEABLE = {True: "MERGEABLE", False: "CONFLICTING", None: "UNKNOWN"}
_ISSUE_STEPS = ("labeled", "unlabeled", "assigned", "milestoned")
_PULL_STEPS = (
    *_ISSUE_STEPS,
    "head_ref_force_pushed",
    "convert_to_draft",
    "ready_for_review",
    "review_requested",
    "review_request_removed",
)


def answer(hub, body, login):
    """Returns the body of the reply to a query."""
    name = re.match(r"query (\w+)", body["query"])
    if name is None:
        return {"data": {"viewer": {"login": login}}}
    variables = body["variables"]
    repo = hub.repos.get(f"{variables['owner']}/{variables['name']}")
    if repo is None:
        return {"data": {"repository": None}, "errors": [_not_found("Repository")]}
    permission = {"Issue": "issues", "Discussion": "discussions"}.get(re.match("Issue|Discussion|", name[1])[0])
    if (permission or "pull-requests") not in hub.scopes:
        return {"data": {"repository": None}, "errors": [{"type": "FORBIDDEN", "message": _REFUSAL}]}
    query = _Query(repo, body["query"], variables, login)
    fields = query.fields(name[1])
    reply = {"data": {"repository": {"nameWithOwner": repo.name} | fields}}
    return reply | {"errors": query.errors} if query.errors else reply


class _Query:
    def __init__(self, repo, text, variables, login):
        self.login = login
        self.repo = repo
        self.text = text
        self.variables = variables
        self.errors = []

    def fields(self, name):
        """Returns the fields of the repository that the query with this name asks for."""
        repo = self.repo
        if name == "IssueTimelines":
            return self._each(repo.threads.keys() - repo.pulls.keys(), self._issue_timeline)
        if name == "PullTimelines":
            return self._each(repo.threads.keys() & repo.pulls.keys(), self._pull_timeline)
        if name == "PullStates":
            return self._each(repo.threads.keys() & repo.pulls.keys(), self._pull_state)
        if name == "RecentMerges":
            return {"pullRequests": {"nodes": self._merges()}}
        if name == "DiscussionThreads":
            return self._each(repo.discussions, self._discussion_thread)
        assert name == "Discussions", name
        return {"discussions": self._discussion_page()} | self._each(repo.discussions, self._discussion)

    def _each(self, existing, node_of):
        nodes = {}
        for alias, number in re.findall(r"(\w+): \w+\(number: (\d+)\)", self.text):
            nodes[alias] = node_of(int(number)) if int(number) in existing else None
            if nodes[alias] is None:
                self.errors.append(_not_found("thread"))
        return nodes

    def _issue_timeline(self, number, steps=_ISSUE_STEPS):
        events = [_step(event) for event in self.repo.events_on(number) if event["event"] in steps]
        comments = [_numbered_post(comment) for comment in self.repo.comments_on(number)]
        return {"comments": _first(100, comments), "timelineItems": _first(100, events)}

    def _pull_timeline(self, number):
        pull = self.repo.pulls[number]
        reviews = []
        for review in pull.reviews:
            on_lines = [line for line in pull.review_comments if line["pull_request_review_id"] == review["id"]]
            verdict = {"state": review["state"], "submittedAt": review["created_at"]}
            reviews.append(_numbered_post(review) | verdict | {"comments": _first(30, map(_numbered_post, on_lines))})
        commits = [_commit(commit) for commit in pull.commits[-30:]]
        return self._issue_timeline(number, _PULL_STEPS) | {
            "reviews": _first(50, reviews),
            "commits": {"nodes": commits},
        }

    def _pull_state(self, number):
        repo = self.repo
        pull = repo.pulls[number]
        linked = [{"number": issue, "repository": {"nameWithOwner": repo.name}} for issue in pull.linked_issues]
        return {
            "headRefOid": pull.head,
            "baseRefName": repo.default_branch,
            "body": repo.threads[number]["body"],
            "isDraft": pull.draft,
            "mergeable": _MERGEABLE[pull.mergeable],
            "closingIssuesReferences": {"nodes": linked},
            "commits": {"nodes": [{"commit": {"statusCheckRollup": self._rollup(pull.head)}}]},
        }

    def _rollup(self, sha):
        hub = self.repo.hub
        if not {"checks", "statuses"} <= hub.scopes.keys() or self.login in hub.fine_grained_logins:
            self.errors.append({"type": "FORBIDDEN", "message": _REFUSAL})
            return None
        nodes = []
        for name, result in self.repo.check_runs.get(sha, {}).items():
            run = check_run(name, result)
            ending = {"status": run["status"].upper(), "conclusion": run["conclusion"] and run["conclusion"].upper()}
            nodes.append({"__typename": "CheckRun", "name": name, "startedAt": None} | ending)
        for name, state in self.repo.statuses.get(sha, {}).items():
            nodes.append({"__typename": "StatusContext", "context": name, "state": state.upper()})
        return {"contexts": {"nodes": nodes}} if nodes else None

    def _merges(self):
        merged = [(number, pull) for number, pull in self.repo.pulls.items() if pull.merged_by]
        return [
            {"number": number, "mergedAt": self.repo.threads[number]["closed_at"], "mergedBy": _actor(pull.merged_by)}
            for number, pull in merged[::-1][:100]
        ]

    def _discussion_page(self):
        listed = sorted(self.repo.discussions.values(), key=lambda found: found["updated_at"], reverse=True)
        if "answered: false" in self.text:
            listed = [found for found in listed if not found["answered_at"] and not found["closed_at"]]
        start = int(self.variables.get("after") or 0)
        end = start + self.repo.hub.page_size
        nodes = [self._discussion(found["number"]) for found in listed[start:end]]
        return {"pageInfo": {"hasNextPage": end < len(listed), "endCursor": str(end)}, "nodes": nodes}

    def _discussion(self, number):
        discussion = self.repo.discussions[number]
        return {
            "number": number,
            "updatedAt": discussion["updated_at"],
            "closed": bool(discussion["closed_at"]),
            "closedAt": discussion["closed_at"],
            "isAnswered": bool(discussion["answered_at"]),
            "answerChosenAt": discussion["answered_at"],
            "category": {"isAnswerable": discussion["is_question"]},
            "comments": {"totalCount": len(discussion["comments"])},
        }

    def _discussion_thread(self, number):
        discussion = self.repo.discussions[number]
        comments = [
            _discussion_post(comment) | {"replies": _last(30, map(_discussion_post, comment["comments"]))}
            for comment in discussion["comments"]
        ]
        text = {"title": discussion["title"], "comments": _last(50, comments)}
        return self._discussion(number) | _post(discussion) | text


def _not_found(what):
    return {"type": "NOT_FOUND", "message": f"Could not resolve to a {what}."}


def _first(count, nodes):
    nodes = list(nodes)
    return {"pageInfo": {"hasNextPage": len(nodes) > count}, "nodes": nodes[:count]}


def _last(count, nodes):
    nodes = list(nodes)
    return {"totalCount": len(nodes), "nodes": nodes[-count:]}


def _actor(account):
    return {"__typename": account["type"], "login": account["login"].removesuffix("[bot]")}


def _post(post):
    return {
        "url": post["html_url"],
        "body": post["body"],
        "createdAt": post["created_at"],
        "authorAssociation": post["author_association"],
        "author": _actor(post["user"]),
    }


def _numbered_post(post):
    return _post(post) | {"fullDatabaseId": str(post["id"])}


def _discussion_post(post):
    return _post(post) | {"id": f"DC_{post['id']}"}


def _commit(commit):
    person = {"user": {"login": commit["by"]}}
    return {"commit": {"committedDate": commit["at"], "committer": person, "author": person}}


def _step(event):
    type_name = f"{event['event'].title().replace('_', '')}Event"
    node = {"__typename": type_name, "createdAt": event["created_at"], "actor": _actor(event["actor"])}
    if "label" in event:
        node["label"] = event["label"]
    if "requested_reviewer" in event:
        node["requestedReviewer"] = _actor(event["requested_reviewer"])
    return node
