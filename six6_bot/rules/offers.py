"""What a rule offers in a question, and the options that several rules share."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.signals import LOCAL
from six6_bot.text.approved import fenced
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline, link_target, one_line, paragraphs, without_backlink
from six6_bot.text.phrases import listing
from six6_bot.text.templates import render

_LONGEST_QUOTED_TITLE = 100
_LONGEST_TITLE_IN_A_LIST = 80
_LONGEST_ISSUE_TITLE = 120
_LONGEST_QUERY = 6000
"""GitHub refuses an address of about 8,000 characters."""
_LEFT_TO_YOU = "It is on record that you see to it there"

DO_NOTHING = Option(effect="nothing", name="Do nothing", detail="I will not ask again", done="Nothing was changed")
NOTE_IT = Option(
    effect="remember",
    name="Note it",
    detail="I record it as acknowledged, and change nothing else",
    done="It is on record as acknowledged",
)
INVESTIGATE = Option(
    effect="delegate",
    name="Look into it first",
    detail="a model reads up on it and reports here, and this question stays open",
    done="",
)


@dataclass(frozen=True)
class Offer:
    """A question and its options. Autoloop adds "Do nothing" as the last.

    The options' order must not depend on the evidence, so that a number means the same after a rollback.
    """

    question: str
    options: list[Option]
    recommended: int = 1
    """The number of the option that a bare "yes" takes, counted from 1."""
    is_checklist: bool = False
    """Whether any of its options can be chosen together. It then gets no further options, and no model looks at it."""


def is_out_of_reach(finding: Finding, access: RepoAccess) -> bool:
    """Says whether a bot on GitHub only watches the project that the finding is about, and cannot write there."""
    return finding.repo in access.watched and finding.repo != access.writable and access.home != LOCAL


def track_it(finding: Finding, access: RepoAccess, title: str) -> Option:
    """Returns the option to have an Issue with the finding's evidence, in the project that the finding is about."""
    if is_out_of_reach(finding, access):
        body = render("posts/tracking", finding=finding, links=Links.for_issue(finding.repo))
        return open_issue_there(finding, "Open an Issue there yourself", shorten(title, _LONGEST_ISSUE_TITLE), body)
    return track_it_at_home(finding, access, title)


def track_it_at_home(finding: Finding, access: RepoAccess, title: str) -> Option:
    """Returns the option to open an Issue with the finding's evidence in the bot's own repository."""
    title = shorten(title, _LONGEST_ISSUE_TITLE)
    body = render("posts/tracking", finding=finding, links=Links.for_issue(access.home))
    return Option(
        effect="write",
        name="Track it",
        detail=f'I open the Issue "{title}" with this evidence, assigned to whoever answers',
        done="I opened an Issue for it, assigned to you",
        actions=[Action(verb="open_issue", repo=access.home, title=headline(title), body=body)],
    )


def action_on(thread: Evidence, verb: str, **fields: Any) -> Action:
    """Returns a change to the issue or pull request that the evidence is about."""
    return Action(verb=verb, repo=thread.repo, number=thread.number or 0, **fields)


def take_it(thread: Evidence) -> Option:
    """Returns the option to assign an issue or pull request to whoever answers."""
    return Option(
        effect="write",
        name="Take it",
        detail=f"I assign {thread.label} to whoever answers",
        done=f"I assigned {thread.label} to you",
        actions=[action_on(thread, "assign")],
    )


def assign_to(thread: Evidence, login: str) -> Option:
    action = action_on(thread, "assign", assignees=[login])
    return Option(
        effect="write", name=f"Assign {login}", done=f"I assigned {thread.label} to {login}", actions=[action]
    )


def label_it(thread: Evidence, labels: list[str], detail: str = "") -> Option:
    name = f"Label {thread.label} as {listing(labels)}"
    action = action_on(thread, "label", labels=labels)
    return Option(effect="write", name=name, detail=detail, done=f"I labelled {thread.label}", actions=[action])


def reopen_it(thread: Evidence, detail: str = "") -> Option:
    name = f"Reopen {thread.label}"
    action = action_on(thread, "reopen")
    return Option(effect="write", name=name, detail=detail, done=f"I reopened {thread.label}", actions=[action])


def comment_on(thread: Evidence, name: str, detail: str, text: str) -> Option:
    """Returns the option to post a text, which the question quotes as it is."""
    action = action_on(thread, "comment", body=text)
    done = f"I commented on {thread.label}"
    return Option(effect="write", name=name, detail=detail, quote=text, done=done, actions=[action])


def duplicate_notice(original: Evidence) -> str:
    """Returns a comment in the words by which GitHub marks a duplicate."""
    return render("posts/duplicate", number=original.number).strip()


def close_as_duplicate(report: Evidence, original: Evidence, detail: str = "I post this, and close it") -> Option:
    text = duplicate_notice(original)
    comment = action_on(report, "comment", body=text)
    close = action_on(report, "close", reason="duplicate", original=original.number or 0)
    return Option(
        effect="write",
        name=f"Close {report.label} as a duplicate of {original.label}",
        detail=detail,
        quote=paragraphs(text),
        done=f"I closed {report.label} as a duplicate of {original.label}",
        actions=[comment, close],
    )


def reply_there(thread: Evidence, name: str, text: str = "") -> Option:
    """Returns an option for a thread on which the bot cannot write: a text to paste, and the way there."""
    address = link_target(without_backlink(thread.url))
    return Option(
        effect="remember",
        name=name,
        detail=f"I cannot write to {thread.repo}" + (", so here is a text to paste" if text else ""),
        block=fenced(text) if text else "",
        link=f"{address}#new_comment_field" if address else "",
        done=_LEFT_TO_YOU,
    )


def open_issue_there(finding: Finding, name: str, title: str, body: str) -> Option:
    """Returns an option for a project in which the bot cannot write: a link to a new issue that is filled in."""
    addresses = [evidence.url.partition(f"/{finding.repo}/") for evidence in finding.evidence]
    site = next((site for site, repo, _ in addresses if repo), "https://github.com")
    fields = urlencode({"title": one_line(title), "body": body.strip()})
    if len(fields) > _LONGEST_QUERY:
        fields = urlencode({"title": one_line(title)})
    return Option(
        effect="remember",
        name=name,
        detail=f"I cannot write to {finding.repo}, so the link fills in its form with this text",
        block=fenced(body),
        link=link_target(f"{site}/{finding.repo}/issues/new?{fields}"),
        done=_LEFT_TO_YOU,
    )


def label_and_title(issue: Evidence, title: str) -> str:
    """Names an issue in a question, as in `#12, "Crash on start"`."""
    return f'{issue.label}, "{shorten(title, _LONGEST_QUOTED_TITLE).rstrip(".")}"'


def title_in_a_list(thread: Evidence) -> str:
    """Returns a thread's title in quotation marks, short enough for a line of a checklist."""
    return f'"{shorten(thread.note, _LONGEST_TITLE_IN_A_LIST)}"'
