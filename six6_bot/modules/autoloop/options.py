"""The question for each kind of finding, and its options. Only what the token can do is offered."""

from dataclasses import dataclass

from six6_bot.modules import RepoAccess
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline
from six6_bot.text.templates import render

NOTHING = Option(effect="nothing", name="Do nothing", detail="I will not ask again", done="Nothing was changed")
_REMEMBER = Option(
    effect="remember",
    name="Note it",
    detail="I record it as acknowledged, and change nothing else",
    done="It is on record as acknowledged",
)
_INVESTIGATE = Option(
    effect="delegate",
    name="Look into it first",
    detail="a model reads up on it and reports here, and this question stays open",
    done="",
)


@dataclass(frozen=True)
class Offer:
    """The order never depends on the evidence, so a number means the same after a rollback. The last does nothing."""

    question: str
    options: list[Option]
    recommended: int = 1


def offer(finding: Finding, access: RepoAccess, *, can_investigate: bool) -> Offer:
    make = {"ci": _red_ci, "report": _dropped, "recurring": _known_issue, "label": _labelled}.get(finding.rule, _other)
    made = make(finding, access)
    further = [_INVESTIGATE] * (can_investigate and finding.rule in ("ci", "report"))
    return Offer(made.question, [*made.options, *further, NOTHING], made.recommended)


def _named(thread: Evidence, title: str = "") -> str:
    return f'{thread.label}, "{shorten(title or thread.note, 100).rstrip(".")}"'


def _red_ci(finding: Finding, access: RepoAccess) -> Offer:
    workflows, branch = finding.facts["workflows"], finding.facts["branch"]
    runs, attempts = finding.facts["runs"], finding.facts["attempts"]
    where = "" if finding.repo == access.project else f" in {finding.repo}"
    options = [_track(finding, access, f"Fix {workflows} on {branch}{where}")]
    recommended = 1
    if access.can_rerun and finding.repo == access.home and isinstance(runs, list) and isinstance(attempts, list):
        rerun = Option(
            effect="write",
            name="Re-run the failed jobs",
            detail=f"of run {', '.join(map(str, runs))}, once, in case the failure is flaky",
            done="I started the failed jobs again",
            actions=[
                Action(verb="rerun", repo=finding.repo, number=run, attempt=attempt)
                for run, attempt in zip(runs, attempts, strict=True)
            ],
        )
        options.insert(0, rerun)
        # A failure that has outlived a re-run, or several commits, is not a flake.
        recommended = 1 if max(attempts) == 1 and finding.facts["commits"] in (1, 2) else 2
    mute = Option(
        effect="mute", name=f"Mute {workflows}", detail="I will not report its failures again", done="I muted it"
    )
    return Offer(f"{workflows} keeps failing on {branch}{where}. What should happen?", [*options, mute], recommended)


def _dropped(finding: Finding, access: RepoAccess) -> Offer:
    report = finding.evidence[0]
    question = f"Who takes {_named(report)}?"
    if finding.repo != access.writable:
        return Offer(question, [_track(finding, access, f"Look into {report.label}: {report.note}")])
    number, text = report.number or 0, render("posts/holding").strip()
    assign = Option(
        effect="write",
        name="Take it",
        detail=f"I assign {report.label} to whoever answers",
        done=f"I assigned {report.label} to you",
        actions=[Action(verb="assign", repo=finding.repo, number=number)],
    )
    comment = Option(
        effect="write",
        name="Tell the reporter that it was seen",
        detail=f"I post this on {report.label}",
        quote=text,
        done=f"I commented on {report.label}",
        actions=[Action(verb="comment", repo=finding.repo, number=number, body=text)],
    )
    return Offer(question, [assign, comment])


def _known_issue(finding: Finding, access: RepoAccess) -> Offer:
    original, title = finding.evidence[0], str(finding.facts["title"])
    question = f"Post a known-issue notice for {_named(original, title)}?"
    if finding.repo != access.writable:
        return Offer(question, [_track(finding, access, f"Post a known-issue notice for {original.label}")])
    text = render("posts/known_issue", title=title, original=original, links=Links.for_issue(finding.repo)).strip()
    notice = Option(
        effect="write",
        name="Open a known-issue notice",
        detail="I open an Issue that a search will find, with this text",
        quote=text,
        done="I opened the notice",
        actions=[Action(verb="open_issue", repo=finding.repo, title=headline(f"Known issue: {title}"), body=text)],
    )
    reopen = Option(
        effect="write",
        name=f"Reopen {original.label}",
        detail="a search will then find the report itself",
        done=f"I reopened {original.label}",
        actions=[Action(verb="reopen", repo=finding.repo, number=original.number or 0)],
    )
    return Offer(question, [notice, reopen])


def _labelled(finding: Finding, access: RepoAccess) -> Offer:
    issue = finding.evidence[0]
    accept = Option(
        effect="remember",
        name="Go ahead",
        detail="I record the decision and remove the label, and this stays open",
        done="The decision to go ahead is on record",
    )
    decline = Option(
        effect="write",
        name="Close this as not planned",
        done="I closed this as not planned",
        actions=[Action(verb="close", repo=finding.repo, number=issue.number or 0, reason="not_planned")],
    )
    return Offer(f"Go ahead with {_named(issue)}?", [accept, decline])


def _other(finding: Finding, access: RepoAccess) -> Offer:
    summary = shorten(finding.summary, 160).rstrip(".?")
    return Offer(f"Act on this? {summary}", [_track(finding, access, summary), _REMEMBER])


def _track(finding: Finding, access: RepoAccess, title: str) -> Option:
    body = render("posts/tracking", finding=finding, links=Links.for_issue(access.home))
    return Option(
        effect="write",
        name="Track it",
        detail=f'I open the Issue "{shorten(title, 120)}" with this evidence, assigned to whoever answers',
        done="I opened an Issue for it, assigned to you",
        actions=[Action(verb="open_issue", repo=access.home, title=headline(shorten(title, 120)), body=body)],
    )
