"""Writes the Issue for a ripe seed: the idea, who asked and where, how it grew, and a first step."""

from six6_bot.modules.topic_lab import related_issues
from six6_bot.modules.topic_lab.best_answer import LONGEST_QUOTE, best_answer
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.links import Links
from six6_bot.protocol.outbox import Action
from six6_bot.protocol.seeds import IDEA, Seed
from six6_bot.rules.policy.assignees import assignees
from six6_bot.rules.policy.refusals import decided_before
from six6_bot.rules.policy.ripeness import describe_water
from six6_bot.text import phrases
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import headline
from six6_bot.text.templates import render
from six6_bot.threads.troubles import reporters

_MOST_REPORTS_LISTED = 12


def issue_for(lab: Lab, seed: Seed, decisions: list[Decision]) -> Action:
    """Returns the action that opens a seed's Issue."""
    access = lab.context.access
    return Action(
        verb="open_issue",
        repo=access.home,
        title=f"[topic-lab] {headline(seed.topic)}",
        body=_body(lab, seed, decisions),
        labels=[IDEA],
        assignees=assignees(lab.context.store, access),
    )


def _body(lab: Lab, seed: Seed, decisions: list[Decision]) -> str:
    context = lab.context
    growth = lab.growth_of(seed)
    reports = related_issues.linked_to(context.world, seed)
    listed_reports = reports[-_MOST_REPORTS_LISTED:]
    linked_subjects = seed.threads or []
    other_sources = [citation for citation in seed.citations or [] if citation.subject not in linked_subjects]
    cited_ids = {citation.id for citation in other_sources}
    later = [each for each in growth.water if each.subject not in linked_subjects and each.id not in cited_ids]
    answer = best_answer(context.world, reports) if seed.origin == "rules" else None
    return render(
        "idea",
        seed=seed,
        growth=growth,
        reports=[context.world.cite_thread(report) for report in listed_reports],
        unlisted=len(reports) - len(listed_reports),
        people=len(reporters(reports)),
        period=phrases.span(reports[-1].opened.at - reports[0].opened.at) if reports else "",
        sources=other_sources,
        later=later[-_MOST_REPORTS_LISTED:],
        answer=answer,
        quote=shorten(answer.excerpt, LONGEST_QUOTE) if answer else "",
        quoted=context.world.cite(answer) if answer else None,
        watered_by=describe_water(growth.water),
        earlier_decisions=decided_before(seed.as_finding(context.now), decisions),
        zone=context.settings.zone,
        links=Links.for_issue(context.access.home),
    )
