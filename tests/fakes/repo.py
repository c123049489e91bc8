"""What one repository on the fake GitHub holds, and what people do to it."""

import itertools
from collections import Counter

from tests.fakes.discussions import Discussions
from tests.fakes.pulls import Pulls
from tests.fakes.shapes import user
from tests.fakes.workflow_runs import WorkflowRuns

STATUS = 9000
"""The number that the status Issue gets, so that other Issues count from 1 in every test."""
MARKER_START = "<!-- six6:"


class Repo(Pulls, Discussions, WorkflowRuns):
    """A repository on the fake GitHub. Its methods do what people do on the site, or show what the bot has posted."""

    def __init__(self, hub, name):
        super().__init__()
        self.hub = hub
        """The `FakeGitHub` that it is on."""
        self.name = name
        self.id = next(hub.ids)
        self.web = f"https://github.com/{name}"
        self.api = f"{hub.url}/repos/{name}"
        self.description = ""
        self.created_at = "2020-01-01T00:00:00Z"
        self.readme = ""
        self.files = {}
        """The text of each file of the default branch, by its path."""
        self.links = {}
        """The path that each symbolic link leads to."""
        self.tags = {}
        """The hash of each tag's commit."""
        self.git_folder = None
        """The git repository that its branches are in. A live bot sets it."""
        self.startable_workflows = set()
        self.started_workflows = []
        """The file and the inputs of each workflow that the bot has started."""
        self.private = False
        self.has_issues = True
        self.owner_type = "User"
        self.access = {"owner": "admin", "writer": "write", "hidden": "write", "reader": "read"}
        """Each person's permission. `hidden` may write, although the association on their posts does not show it."""
        self.associations = {"owner": "OWNER", "writer": "COLLABORATOR", "hidden": "CONTRIBUTOR", "reader": "MEMBER"}
        self.threads = {}
        """Every issue and pull request by its number, the status Issue included."""
        self.moved = {}
        """The new address of each transferred issue, by its old number."""
        self.deleted = set()
        """The numbers of the deleted issues."""
        self.originals = {}
        """The original of each issue that was closed as a duplicate with the button."""
        self.edited_at = {}
        """When the text of a post was last edited, by its id."""
        self.reactions = {}
        self.bot_reactions = {}
        """The bot's reaction to each post, by the post's id."""
        self.comments = []
        self.events = []
        self.milestones = []
        self.releases = []
        self.alerts = []
        self.code_alerts = []
        self.commits = {}
        """Each commit's patches, by its hash."""
        self.commit_messages = {}
        self.commit_authors = {}
        self.commit_comments = []
        self.numbers = itertools.count(1)

    @property
    def issues(self):
        """The issues and pull requests by number, without the status Issue, which most tests are not about."""
        return {number: issue for number, issue in self.threads.items() if number < STATUS}

    def _new_post(self, by, body):
        """Returns the fields that an issue and a comment share."""
        at = self.hub.clock.tick()
        return {
            "id": next(self.hub.ids),
            "user": user(by),
            "body": body,
            "created_at": at,
            "updated_at": at,
            "author_association": self.associations.get(by, "NONE"),
        }

    def open(self, title, body="", by="user", **more):
        """Opens an issue, and returns its number. `more` adds or replaces fields."""
        number = more.pop("number", None) or next(self.numbers)
        self.threads[number] = self._new_post(by, body) | {
            "number": number,
            "title": title,
            "state": "open",
            "state_reason": None,
            "closed_at": None,
            "labels": [],
            "assignees": [],
            "milestone": None,
            "comments": 0,
            "html_url": f"{self.web}/issues/{number}",
            "repository_url": self.api,
            **more,
        }
        if "pull_request" in more:
            self._make_pull(number)
        return number

    def comment(self, number, body, by="owner"):
        """Comments on an issue, and returns the comment."""
        comment = self._new_post(by, body) | {"issue_url": f"{self.api}/issues/{number}"}
        comment["html_url"] = f"{self.web}/issues/{number}#issuecomment-{comment['id']}"
        self.comments.append(comment)
        self.threads[number]["comments"] += 1
        self.threads[number]["updated_at"] = comment["created_at"]
        return comment

    def comment_on_commit(self, sha, body, by="owner", message=None):
        """Comments on a commit, and returns the comment. `message` is the commit's, if it is not known yet."""
        self.commits.setdefault(sha, {})
        if message:
            self.commit_messages[sha] = message
        comment = self._new_post(by, body) | {"commit_id": sha}
        comment["html_url"] = f"{self.web}/commit/{sha}#commitcomment-{comment['id']}"
        self.commit_comments.append(comment)
        return comment

    def edit(self, post, **fields):
        """Changes fields of an issue or a comment."""
        post.update(fields, updated_at=self.hub.clock.tick())
        if "body" in fields:
            self.edited_at[post["id"]] = post["updated_at"]

    def delete_comment(self, comment):
        """Deletes a comment. It is not known whether that moves its thread's `updated_at`, so here it does not."""
        self.comments.remove(comment)
        self.threads[int(comment["issue_url"].rpartition("/")[2])]["comments"] -= 1

    def triage(self, number, event="issue_type_added", by="owner"):
        """Sets an issue's type, or with another `event` a field or its milestone."""
        self._add_event(number, event, by)

    def _add_event(self, number, event, by, **more):
        """Records an event on an issue, and returns its time."""
        at = self.hub.clock.tick()
        issue = self.threads[number]
        issue["updated_at"] = at
        fields = {"id": next(self.hub.ids), "event": event, "actor": user(by), "created_at": at, "issue": issue}
        self.events.append(fields | more)
        return at

    def label(self, number, name, by="owner"):
        """Adds a label to an issue."""
        self.threads[number]["labels"].append({"name": name})
        self._add_event(number, "labeled", by, label={"name": name})

    def unlabel(self, number, name, by="owner"):
        """Takes a label off an issue."""
        self.threads[number]["labels"].remove({"name": name})
        self._add_event(number, "unlabeled", by, label={"name": name})

    def close(self, number, reason="completed", by="owner", *, late_event=False, duplicate_of=None):
        """Closes an issue. With `late_event`, the event is a second after `closed_at`, as one in seven really is."""
        at = self._add_event(number, "closed", by, state_reason=reason)
        self.originals[number] = duplicate_of
        if late_event:
            self.events[-1]["created_at"] = self.hub.clock.tick()
        self.threads[number].update(state="closed", state_reason=reason, closed_at=at)

    def reopen(self, number, by="owner"):
        """Reopens an issue."""
        self._add_event(number, "reopened", by)
        self.threads[number].update(state="open", state_reason="reopened", closed_at=None)

    def retitle(self, number, title, by="user"):
        """Changes an issue's title."""
        issue = self.threads[number]
        self._add_event(number, "renamed", by, rename={"from": issue["title"], "to": title})
        issue["title"] = title

    def lock(self, number, by="owner"):
        """Locks an issue, after which the bot can neither comment on it nor edit or reopen it."""
        self.threads[number]["locked"] = True
        self._add_event(number, "locked", by)

    def transfer(self, number, other):
        """Moves an issue to another repository. No listing of this one tells of that."""
        issue = self._remove(number)
        new_number = other.open(issue["title"], issue["body"], issue["user"]["login"])
        self.moved[number] = f"{other.api}/issues/{new_number}"

    def delete(self, number):
        """Deletes an issue. No listing tells of that."""
        self._remove(number)
        self.deleted.add(number)

    def _remove(self, number):
        """Takes an issue out of every listing, with its comments and events, and returns it."""
        self.comments = [comment for comment in self.comments if not comment["issue_url"].endswith(f"/{number}")]
        self.events = [event for event in self.events if event["issue"]["number"] != number]
        return self.threads.pop(number)

    def assign(self, number, logins, by="owner"):
        """Assigns people to an issue. As on the site, those with no access are silently left out."""
        self.threads[number]["assignees"] += [user(login) for login in logins if login in self.access]
        for login in logins:
            self._add_event(number, "assigned", by, assignee=user(login))

    def react(self, number, content, by="owner"):
        """Adds a reaction to an issue. As on the site, the same reaction again takes it back."""
        reactions = self.reactions.setdefault(number, [])
        new = {"id": next(self.hub.ids), "user": user(by), "content": content, "created_at": self.hub.clock.tick()}
        same = [old for old in reactions if old["content"] == content and old["user"]["login"] == by]
        if same:
            reactions.remove(same[0])
        else:
            reactions.append(new)
        self.threads[number]["reactions"] = dict(Counter(reaction["content"] for reaction in reactions))

    def rename(self, name):
        """Gives the repository a new name. Its id stays."""
        self.name = name
        self.api = f"{self.hub.url}/repos/{name}"
        for issue in self.threads.values():
            issue["repository_url"] = self.api

    def alert(self, summary, severity="high"):
        """Opens a Dependabot alert."""
        number = len(self.alerts) + 1
        self.alerts.append(
            {
                "number": number,
                "state": "open",
                "created_at": self.hub.clock.tick(),
                "html_url": f"{self.web}/security/dependabot/{number}",
                "dependency": {"package": {"name": "leftpad"}},
                "security_advisory": {"summary": summary, "severity": severity},
            }
        )

    def bot_issues(self):
        """Returns the Issues that carry the bot's marker, without the status Issue."""
        return [issue for issue in self.issues.values() if MARKER_START in issue["body"]]

    def ideas(self):
        """Returns the Issues that the bot has planted for seeds."""
        return [issue for issue in self.bot_issues() if issue["title"].startswith("[topic-lab] ")]

    def order(self, text, number=None, by="owner"):
        """Comments `/six6 TEXT`, on a new issue unless one is given, and returns the issue's number."""
        number = number or self.open("A chat", by="owner")
        self.comment(number, f"/six6 {text}", by)
        return number

    def comments_on(self, number):
        """Returns the comments on an issue, oldest first."""
        return [comment for comment in self.comments if comment["issue_url"].endswith(f"/{number}")]

    def events_on(self, number):
        """Returns an issue's events, oldest first."""
        return [event for event in self.events if event["issue"]["number"] == number]

    def bot_comments(self, number):
        """Returns the text of each comment that the bot has posted on an issue."""
        texts = [comment["body"] for comment in self.comments_on(number) if comment["user"]["login"] == self.hub.login]
        return [text for text in texts if MARKER_START in text]
