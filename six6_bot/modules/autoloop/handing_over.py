"""The options that hand a question's subject to somebody else: the right person, or a listed workflow."""

from six6_bot.actions.start_workflow import StartWorkflow
from six6_bot.modules import Context
from six6_bot.modules.autoloop.right_person import Suggestion, suggest_person
from six6_bot.protocol.decisions import Option
from six6_bot.protocol.findings import Evidence, Finding
from six6_bot.protocol.outbox import Action
from six6_bot.rules import rule_of
from six6_bot.rules.offers import action_on, assign_to
from six6_bot.rules.own.stored import is_by_own_rule
from six6_bot.text.inert import paragraphs
from six6_bot.text.templates import render


def person_options(context: Context, finding: Finding) -> list[Option]:
    """Returns the option that gives the finding's thread to the right person, if one is known."""
    if not rule_of(finding).question.suggests_a_person or finding.repo != context.access.writable:
        return []
    subject = finding.evidence[0]
    thread = context.world.thread(subject.subject)
    person = suggest_person(context, thread) if thread else None
    if thread is None or person is None:
        return []
    if thread.is_pull:
        option = _review_by(subject, person.login)
    elif person.is_maintainer:
        option = assign_to(subject, person.login)
    else:
        option = _ask_author(subject, person)
    option.detail = ", ".join(filter(None, [f"{person.login} {person.reason}", option.detail]))
    option.evidence = person.evidence
    return [option]


def _review_by(pull: Evidence, login: str) -> Option:
    return Option(
        effect="write",
        name=f"Ask {login} for a review",
        done=f"I asked {login} to review {pull.label}",
        actions=[action_on(pull, "request_review", assignees=[login])],
    )


def _ask_author(report: Evidence, author: Suggestion) -> Option:
    """GitHub assigns nobody from outside the project, so such an author is asked in a comment."""
    text = render("posts/ask_author", login=author.login, change=author.evidence[0].label).strip()
    return Option(
        effect="write",
        name=f"Ask {author.login} to look",
        detail="so I post this there",
        quote=paragraphs(text),
        notifies=[author.login],
        done=f"I asked {author.login} on {report.label}",
        actions=[action_on(report, "comment", body=text)],
    )


def workflow_options(context: Context, finding: Finding) -> list[Option]:
    """Returns an option for each listed workflow. Its inputs are numbers and addresses, and never anybody's words."""
    access = context.access
    is_at_home = bool(finding.evidence) and finding.evidence[0].repo == access.home
    if not is_at_home or is_by_own_rule(finding) or not access.can_rerun:
        return []
    subject = finding.evidence[0]
    inputs = {"subject": str(subject.number or ""), "subject_url": subject.url}
    return [
        Option(
            effect="write",
            name=f"Start the workflow {workflow.name}",
            detail=f"I start {workflow.file}, once",
            done=f'I started the workflow "{workflow.name}"',
            actions=[Action(verb=StartWorkflow.name, repo=access.home, workflow=workflow.file, inputs=inputs)],
        )
        for workflow in context.settings.actions.workflows
    ]
