"""What a rule offers in a question, and the options that several rules share."""

from dataclasses import dataclass

from six6_bot.protocol.access import RepoAccess
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline
from six6_bot.text.templates import render

_LONGEST_QUOTED_TITLE = 100
_LONGEST_ISSUE_TITLE = 120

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


def track_it(finding: Finding, access: RepoAccess, title: str) -> Option:
    """Returns the option to open an Issue with the finding's evidence. It needs no access to a watched project."""
    title = shorten(title, _LONGEST_ISSUE_TITLE)
    body = render("posts/tracking", finding=finding, links=Links.for_issue(access.home))
    return Option(
        effect="write",
        name="Track it",
        detail=f'I open the Issue "{title}" with this evidence, assigned to whoever answers',
        done="I opened an Issue for it, assigned to you",
        actions=[Action(verb="open_issue", repo=access.home, title=headline(title), body=body)],
    )


def take_it(thread: Evidence) -> Option:
    """Returns the option to assign an issue or pull request to whoever answers."""
    return Option(
        effect="write",
        name="Take it",
        detail=f"I assign {thread.label} to whoever answers",
        done=f"I assigned {thread.label} to you",
        actions=[Action(verb="assign", repo=thread.repo, number=thread.number or 0)],
    )


def label_and_title(issue: Evidence, title: str) -> str:
    """Names an issue in a question, as in `#12, "Crash on start"`."""
    return f'{issue.label}, "{shorten(title, _LONGEST_QUOTED_TITLE).rstrip(".")}"'
