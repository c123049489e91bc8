"""The pull requests of a repository on the fake GitHub: what people do to them, and REST's view of them."""

from dataclasses import dataclass, field

from tests.fakes.failure import Failure
from tests.fakes.shapes import user


@dataclass
class Pull:
    """What a pull request has besides what an issue has."""

    draft: bool = False
    mergeable: bool | None = True
    """None while GitHub is still working it out."""
    linked_issues: list = field(default_factory=list)
    commits: list = field(default_factory=list)
    reviews: list = field(default_factory=list)
    review_comments: list = field(default_factory=list)
    merged_by: dict | None = None
    branch: str = "change"
    requested: list = field(default_factory=list)
    """The accounts and teams whose review is requested now."""

    @property
    def head(self):
        return self.commits[-1]["sha"]


class Pulls:
    """The part of `Repo` that is about pull requests."""

    def __init__(self):
        super().__init__()
        self.pulls = {}
        self.lets_actions_open_pulls = True
        self.check_runs = {}
        """By the hash of a commit or the name of a branch, each check run's result by its name."""
        self.statuses = {}
        """The same for commit statuses."""

    def open_pull(self, title, body="", by="user", *, draft=False):
        """Opens a pull request with one commit, and returns its number."""
        return self.open(title, body, by, pull_request={}, draft=draft)

    def _make_pull(self, number):
        thread = self.threads[number]
        thread["html_url"] = f"{self.web}/pull/{number}"
        self.pulls[number] = Pull(draft=thread.get("draft", False))
        self._add_commit(number, thread["user"]["login"], thread["created_at"])

    def _add_commit(self, number, by, at):
        self.pulls[number].commits.append({"sha": f"{next(self.hub.ids):040x}", "by": by, "at": at})

    def push(self, number, by="user", *, committed_at=None, force=False):
        """Pushes a commit. As on the site, a plain push has no event, and the commit may be older than it."""
        at = self.hub.clock.tick()
        self._add_commit(number, by, committed_at or at)
        self.threads[number]["updated_at"] = at
        if force:
            self._add_event(number, "head_ref_force_pushed", by)

    def review(self, number, verdict, body="", by="owner", *, on_lines=()):
        """Submits a review, with a comment for each text in `on_lines`, and returns it."""
        pull = self.pulls[number]
        review = self._new_post(by, body) | {"state": verdict}
        review["html_url"] = f"{self.web}/pull/{number}#pullrequestreview-{review['id']}"
        pull.reviews.append(review)
        is_member = by in self.access
        pull.requested = [
            each for each in pull.requested if each.get("login") != by and not (is_member and "slug" in each)
        ]
        for text in on_lines:
            comment = self._new_post(by, text) | {"pull_request_review_id": review["id"]}
            pull.review_comments.append(comment | {"html_url": f"{self.web}/pull/{number}#discussion_r{comment['id']}"})
        self.threads[number]["updated_at"] = self.hub.clock.stamp()
        return review

    def dismiss(self, number, review, by="owner"):
        """Dismisses a review, which then has lost its verdict."""
        dismissed = {"state": review["state"].lower(), "review_id": review["id"], "dismissal_message": "Outdated"}
        review["state"] = "DISMISSED"
        self._add_event(number, "review_dismissed", by, dismissed_review=dismissed)

    def request_review(self, number, reviewer, by="user", *, withdraw=False):
        event = "review_request_removed" if withdraw else "review_requested"
        asked = {"slug": reviewer.partition("/")[2]} if "/" in reviewer else user(reviewer)
        pull = self.pulls[number]
        pull.requested = [each for each in pull.requested if each != asked] + ([] if withdraw else [asked])
        field_name = "requested_team" if "slug" in asked else "requested_reviewer"
        self._add_event(number, event, by, review_requester=user(by), **{field_name: asked})

    def set_draft(self, number, *, draft, by="user"):
        self.pulls[number].draft = draft
        self.threads[number]["draft"] = draft
        self._add_event(number, "convert_to_draft" if draft else "ready_for_review", by)

    def check(self, number, result, name="test"):
        """Gives the last commit a check run, with a conclusion or `in_progress`. That moves no `updated_at`."""
        self.check_runs.setdefault(self.pulls[number].head, {})[name] = result

    def set_status(self, number, state, name="outside-ci"):
        """Gives the last commit a status. That moves no `updated_at`."""
        self.statuses.setdefault(self.pulls[number].head, {})[name] = state

    def merge(self, number, by="owner"):
        """Merges a pull request. As on the site, that gives two events."""
        at = self._add_event(number, "merged", by)
        self._add_event(number, "closed", by)
        self.threads[number].update(state="closed", closed_at=at, pull_request={"merged_at": at})
        self.pulls[number].merged_by = user(by)


def read_pull(repo, number):
    """Returns a pull request as REST shows it."""
    if number not in repo.pulls or number not in repo.threads:
        raise Failure(404, "Not Found")
    pull = repo.pulls[number]
    ends = {"head": {"sha": pull.head, "ref": pull.branch}, "base": {"ref": repo.default_branch}}
    only_in_an_issue = ("pull_request", "repository_url", "state_reason")
    shared = {name: value for name, value in repo.threads[number].items() if name not in only_in_an_issue}
    return shared | ends | {"draft": pull.draft, "mergeable": pull.mergeable}
