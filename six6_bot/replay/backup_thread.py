"""Reads one file of a backup as a thread.

github-metadata-backup stores GitHub's timeline of a thread. github-backup stores comments, reviews, commits and events
as lists of their own, which are put into the same form here. It stores a discussion as GraphQL gave it.

A backup holds a thread's final labels, assignees and draft flag. A replay must not show those early, so they are
worked out from the dated events.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from six6_bot.protocol.base import time_of
from six6_bot.protocol.forge import Issue, Post, User
from six6_bot.protocol.outbox import is_by_some_six6
from six6_bot.threads import queries
from six6_bot.threads.event import Event, PostKind, StepKind
from six6_bot.threads.thread import Thread, reviewers_by
from six6_bot.threads.timeline import Timeline

Record = dict[str, Any]

_POSTS: dict[str, PostKind] = {"commented": "comment", "reviewed": "review", "review_comment": "review_comment"}
_STEPS: dict[str, StepKind] = {
    "closed": "closed",
    "reopened": "reopened",
    "labeled": "labeled",
    "unlabeled": "unlabeled",
    "assigned": "assigned",
    "unassigned": "unassigned",
    "milestoned": "triaged",
    **dict.fromkeys(("issue_type_added", "issue_type_changed", "issue_field_added", "issue_field_changed"), "triaged"),
    "committed": "pushed",
    "head_ref_force_pushed": "pushed",
    "convert_to_draft": "draft",
    "ready_for_review": "ready",
    "review_requested": "review_requested",
    "review_request_removed": "review_unrequested",
}


def main_record(data: Record) -> Record:
    """Returns the issue or pull request itself, which github-metadata-backup wraps."""
    wrapped: Record = data.get("pull") or data.get("issue") or data
    return wrapped


@dataclass(frozen=True)
class BackupThread:
    """An issue or a pull request, with its texts still whole. Working those out is most of the cost of a backup."""

    repo: str
    issue: Issue
    entries: list[tuple[datetime, Record]]
    merged_by: Record | None
    has_every_event: bool

    @classmethod
    def of(cls, repo: str, data: Record, *, is_pull: bool) -> Self:
        """Reads the content of a file, in either form."""
        record = main_record(data)
        fields = {"updated_at": record.get("created_at")} | record
        if is_pull:
            fields["pull_request"] = {"merged_at": record.get("merged_at")}
        if record is data:
            timeline = _as_timeline(data, is_pull=is_pull)
        else:
            timeline = _named("review_comment", data.get("comments")) + list(data.get("events") or [])
        entries = [(at, entry) for entry in timeline if (at := _time_of_entry(entry))]
        merges = [entry.get("actor") for _, entry in entries if entry.get("event") == "merged"]
        merged_by = merges[-1] if merges else record.get("merged_by")
        return cls(repo, Issue.model_validate(fields), entries, merged_by, record is not data or "event_data" in data)

    @property
    def last_move_at(self) -> datetime:
        """When something last happened on it, apart from a close, which a late backup has long after all else."""
        times = [at for at, entry in self.entries if entry.get("event") in (*_POSTS, *_STEPS.keys() - {"closed"})]
        return max([self.issue.created_at, *times])

    def thread(self, start: datetime, end: datetime, *, with_texts: bool = True) -> Thread:
        """Returns the thread for a replay of this period. The posts from after its end are left out."""
        issue = self.issue
        timeline = Timeline(
            repo=self.repo,
            number=issue.number,
            kind="issue" if issue.pull_request is None else "pull",
            opening=issue if with_texts else issue.model_copy(update={"body": ""}),
            is_own=is_by_some_six6(issue),
        )
        is_merged = bool(self.merged_by or (issue.pull_request or {}).get("merged_at"))
        if issue.closed_at and is_merged:
            timeline.add_step("closed", issue.closed_at, _user(self.merged_by), "merged")
        for at, entry in self.entries:
            name = entry.get("event")
            if name in _POSTS and at < end:
                timeline.add_post(_POSTS[name], _post(entry, at, with_text=with_texts), _verdict(entry))
            elif name in _STEPS and not _is_nobodys_merge(entry):
                doer = _user(entry.get("assigner") or entry.get("actor"))
                timeline.add_step(_STEPS[name], at, doer, self._subject_of(entry))
        if issue.closed_at and issue.state == "closed":
            timeline.add_step("closed", issue.closed_at, None, issue.state_reason)
        if issue.draft and not self.has_every_event:
            timeline.add_step("draft", issue.updated_at, None)
        thread = timeline.finish(issue.title, updated_at=issue.updated_at)
        self._add_final_state(thread, start)
        return thread

    def _subject_of(self, entry: Record) -> str:
        """Returns what a step is about: a label, a person, a team, or the reason for a close."""
        if entry["event"].endswith("labeled"):
            return str(entry["label"]["name"])
        if entry["event"].endswith("assigned"):
            return str((entry.get("assignee") or {}).get("login") or "")
        if entry["event"].startswith("review_request"):
            team = entry.get("requested_team") or {}
            reviewer = _user(entry.get("requested_reviewer"))
            if team:
                return f"{self.repo.partition('/')[0]}/{team.get('slug') or team.get('name')}"
            return reviewer.login if reviewer and not reviewer.is_bot else ""
        return str(entry.get("state_reason") or "") if entry["event"] == "closed" else ""

    def _add_final_state(self, thread: Thread, start: datetime) -> None:
        """A thread from before the replay comes with labels that have no date, as in a first live run."""
        thread.labels = _left_by(thread.events, "labeled")
        if not thread.of_kind("labeled") and thread.opened.at < start:
            thread.labels = tuple(label.name for label in self.issue.labels)
        thread.assignees = _left_by(thread.events, "assigned")
        thread.reviewers = reviewers_by(thread.events)
        changes = thread.of_kind("draft", "ready")
        thread.is_draft = changes[-1].kind == "draft" if changes else self.issue.draft


def backed_up_question(repo: str, data: Record) -> Thread | None:
    """Returns a discussion that github-backup wrote, if it is a question."""
    if not queries.is_question(data):
        return None
    comments = [comment | {"replies": _connection(comment.get("reply_data"))} for comment in data["comment_data"]]
    timeline = Timeline(repo=repo, number=data["number"], kind="discussion", opening=queries.read_post(data))
    return queries.read_question(timeline, data | {"comments": _connection(comments)})


def _connection(entries: list[Record] | None) -> Record:
    return {"totalCount": len(entries or []), "nodes": entries or []}


def _as_timeline(data: Record, *, is_pull: bool) -> list[Record]:
    """Returns github-backup's lists as one timeline."""
    timeline = _named("review_comment", data.get("comment_data")) if is_pull else []
    timeline += _named("commented", data.get("comment_regular_data" if is_pull else "comment_data"))
    timeline += _named("reviewed", data.get("review_data"))
    timeline += _named("committed", list(map(_as_push, data.get("commit_data") or [])))
    return timeline + list(data.get("event_data") or [])


def _as_push(commit: Record) -> Record:
    """Takes a commit's committer for the one who pushed it, or its author if it was made on the site."""
    people = [commit.get("committer"), commit.get("author")]
    pusher = next((person for person in people if person and person.get("login") != queries.WEB_COMMITTER), None)
    details: Record = commit.get("commit") or {}
    return details | {"actor": pusher}


def _is_nobodys_merge(entry: Record) -> bool:
    """Says whether a commit names no account and only merges a branch in, as a maintainer can do with one button."""
    is_merge = len(entry.get("parents") or []) > 1 or str(entry.get("message")).startswith("Merge branch")
    return entry["event"] == "committed" and is_merge and not entry.get("actor")


def _named(event: str, entries: list[Record] | None) -> list[Record]:
    return [entry | {"event": event} for entry in entries or []]


def _time_of_entry(entry: Record) -> datetime | None:
    """Reviews, commits and comments each keep their time under a name of their own. An unsent review has none."""
    text = entry.get("submitted_at") or (entry.get("committer") or {}).get("date") or entry.get("created_at")
    return time_of(text) if text else None


def _post(entry: Record, at: datetime, *, with_text: bool) -> Post:
    fields = {name: entry.get(name) for name in ("id", "author_association", "html_url")}
    fields["user"] = entry.get("user") or entry.get("actor")
    fields["body"] = entry.get("body") if with_text else ""
    return Post.model_validate(fields | {"created_at": at, "updated_at": at})


def _verdict(entry: Record) -> str:
    return str(entry.get("state") or "commented") if entry["event"] == "reviewed" else ""


def _user(record: Record | None) -> User | None:
    return User.model_validate(record) if record else None


def _left_by(events: list[Event], adding: str) -> tuple[str, ...]:
    """Returns the labels or the assignees that these events leave."""
    names: dict[str, None] = {}
    for event in events:
        if event.kind == adding and event.state:
            names[event.state] = None
        elif event.kind == f"un{adding}":
            names.pop(event.state, None)
    return tuple(names)
