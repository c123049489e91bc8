"""Drafts the change to the documentation that a ripe seed's Issue offers: by a model, or from a maintainer's answer."""

import re
from typing import Annotated

from pydantic import BaseModel

from six6_bot.actions.docs_change.paths import why_protected
from six6_bot.actions.docs_change.proposal import EditReply, pull_option
from six6_bot.agent.replies import Listed, OneLine
from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.github.forge import Forge
from six6_bot.modules.topic_lab import related_issues
from six6_bot.modules.topic_lab.best_answer import best_answer
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.errors import ForgeError, Invalid
from six6_bot.protocol.outbox import FileEdit
from six6_bot.protocol.seeds import Seed
from six6_bot.text.inert import in_file, one_line
from six6_bot.text.mail import HIDDEN_ADDRESS, without_mail_parts
from six6_bot.text.templates import render
from six6_bot.threads.thread import Thread
from six6_bot.threads.troubles import most_central

_PERSONA = "writer"
_MOST_REPORTS = 4
_MOST_FILES_LISTED = 60
_ROOM_FOR_A_REPORT = Room(body=400, posts=3)


# The model is sent this class's schema, so a docstring here would become part of every request.
class DraftReply(BaseModel, defer_build=True):
    title: OneLine = ""
    edits: Annotated[list[EditReply], Listed] = []


def draft_change(lab: Lab, seed: Seed) -> None:
    """Gives the seed its change, if there is one to make. It is tried once, and the Issue does not wait for it."""
    growth = lab.growth_of(seed)
    home = lab.context.access.home
    if growth.is_drafted or any(each.number and each.repo != home for each in seed.evidence):
        return
    try:
        forge = lab.context.forge_for_changing_files()
    except Invalid:
        return
    growth.is_drafted = True
    reports = related_issues.linked_to(lab.context.world, seed)
    for source in (_by_a_model, _from_an_answer):
        try:
            title, edits = source(lab, forge, seed, reports)
            if edits:
                growth.change = pull_option(forge, home, title, edits, marker_id=growth.key)
                return
        except ForgeError as error:
            lab.add_thought(seed, f"Its Issue goes without that change to the documentation ({error.message})")


def _by_a_model(lab: Lab, forge: Forge, seed: Seed, reports: list[Thread]) -> tuple[str, list[FileEdit]]:
    context = lab.context
    checkout = context.agent.tool_context.backends.checkout
    if checkout is None or not context.agent.ready(_PERSONA):
        return "", []
    paths = sorted((path for path in checkout.tracked() if not why_protected(path)), key=lambda path: path.count("/"))
    lines = [
        f"Idea: {one_line(seed.topic)}. {one_line(seed.description)} First step: {one_line(seed.first_step or '')}"
    ]
    lines.append(f"Documentation: {', '.join(paths[:_MOST_FILES_LISTED])}")
    for report in reports[-_MOST_REPORTS:]:
        lines.append(f"[{context.world.label(report.opened)}] {thread_text(context.world, report, _ROOM_FOR_A_REPORT)}")
    reply = context.agent.ask(_PERSONA, lines, DraftReply)
    return (reply.title, [edit.as_edit() for edit in reply.edits]) if reply else ("", [])


def _from_an_answer(lab: Lab, forge: Forge, seed: Seed, reports: list[Thread]) -> tuple[str, list[FileEdit]]:
    """Returns the edit that adds a maintainer's whole comment to the FAQ, under the title of the main report."""
    world = lab.context.world
    path = lab.context.settings.actions.faq_file
    answer = best_answer(world, reports) if path and reports else None
    if answer is None or not answer.by_maintainer:
        return "", []
    _, comments = forge.thread(answer.repo, answer.number)
    body = next((comment.body for comment in comments if comment.html_url == answer.url), "")
    body = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", without_mail_parts(body) if HIDDEN_ADDRESS in body else body).strip()
    if not body:
        return "", []
    question = most_central(world, reports).title
    is_markdown = path.lower().endswith((".md", ".markdown"))
    heading = in_file(question).replace("\u200b", "") if is_markdown else question
    entry = render("posts/faq_entry", heading=heading, is_markdown=is_markdown, text=body, source=world.cite(answer))
    return f'Answer "{question}" in the FAQ', [FileEdit(path=path, new=f"\n{entry}")]
