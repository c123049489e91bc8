"""Has a model work a ripe seed out for its Issue, and drafts the change to the documentation that the Issue offers.

That change is the model's, or else an entry for the FAQ with a maintainer's answer.
"""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from six6_bot.actions.docs_change import EditReply, pull_option, why_protected
from six6_bot.agent.replies import Listed, OneLine
from six6_bot.agent.thread_text import Room, thread_text
from six6_bot.github.forge import Forge
from six6_bot.modules import Context
from six6_bot.modules.topic_lab import related_issues
from six6_bot.modules.topic_lab.best_answer import best_answer
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.errors import ForgeError, Invalid
from six6_bot.protocol.findings import Evidence, Thought
from six6_bot.protocol.outbox import FileEdit
from six6_bot.protocol.seeds import Development, Seed
from six6_bot.recall.known import known_passages, most_related, prompt_line
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import in_file, one_line
from six6_bot.text.mail import HIDDEN_ADDRESS, without_mail_parts
from six6_bot.text.phrases import sentence
from six6_bot.text.templates import render
from six6_bot.threads.live import fetch_thread
from six6_bot.threads.troubles import most_central

_PERSONA = "writer"
_MOST_SOURCES = 8
_MOST_KNOWN = 5
_MOST_FILES_LISTED = 60
_ROOM_FOR_A_REPORT = Room(body=400, posts=2)
_ROOM_FOR_A_NOTE = 600
_LONGEST_PART = 700


def _joined(value: object) -> object:
    return " ".join(map(str, value)) if isinstance(value, list) else value


_Part = Annotated[OneLine, BeforeValidator(_joined), Field(json_schema_extra={"maxLength": _LONGEST_PART})]


# The model is sent this class's schema, so a docstring here would become part of every request.
class WorkedOut(BaseModel, defer_build=True):
    problem: _Part = ""
    evidence: _Part = ""
    smallest_version: _Part = ""
    against: _Part = ""
    title: OneLine = ""
    edits: Annotated[list[EditReply], Listed] = []


def develop(lab: Lab, seed: Seed) -> None:
    """Asks the model about a seed until it has answered once. The Issue does not wait for that."""
    context = lab.context
    forge = _forge_for_change(lab, seed)
    reply = None
    if lab.growth_of(seed).development is None and context.agent.ready(_PERSONA):
        reply = context.agent.ask(_PERSONA, _prompt_lines(context, seed, may_edit=forge is not None), WorkedOut)
    if reply:
        _keep(lab, seed, reply)
    if forge:
        edits = [edit.as_edit() for edit in reply.edits] if reply else []
        _offer_change(lab, forge, seed, reply.title if reply else "", edits)


def _prompt_lines(context: Context, seed: Seed, *, may_edit: bool) -> list[str]:
    """Returns the idea, the files that may be edited, its sources as they now read, and what bears on it in memory."""
    topic = "" if seed.description.startswith(seed.topic) else sentence(seed.topic)
    idea = one_line(f"{topic} {seed.description} {seed.first_step or ''}")
    lines = [f"Idea: {idea}"]
    checkout = context.agent.backends.checkout
    if may_edit and checkout:
        paths = [path for path in checkout.tracked() if not why_protected(path)]
        paths.sort(key=lambda path: path.count("/"))
        lines.append(f"Documentation: {', '.join(paths[:_MOST_FILES_LISTED])}")
    known = known_passages(context.store, context.settings.zone, context.now)
    notes = {passage.id: passage.text for passage in known if passage.kind == "note"}
    for source in seed.evidence[-_MOST_SOURCES:]:
        if text := _text_of(context, source, notes):
            lines.append(f"[{source.label}] {text}")
    related = most_related(known, [idea], without={source.id for source in seed.evidence})
    return lines + [prompt_line(passage) for passage in related[:_MOST_KNOWN]]


def _text_of(context: Context, source: Evidence, notes: dict[str, str]) -> str:
    """Returns what a source says now, or nothing if it has been removed or forgotten."""
    if thread := context.world.thread(source.subject):
        return "" if thread.is_gone else thread_text(context.world, thread, _ROOM_FOR_A_REPORT)
    if source.id in notes:
        return f"(a note of the owner's) {shorten(one_line(notes[source.id]), _ROOM_FOR_A_NOTE)}"
    return "" if source.is_note else source.note


def _keep(lab: Lab, seed: Seed, reply: WorkedOut) -> None:
    """Stores the model's work with the seed. Without a smallest version it is no plan, and is left out."""
    parts = {name: shorten(getattr(reply, name), _LONGEST_PART) for name in Development.model_fields}
    worked_out = Development(**parts) if reply.smallest_version else Development()
    lab.growth_of(seed).development = worked_out
    if worked_out.smallest_version:
        lab.add_thought(seed, "Worked out for its Issue")
    elif any(parts.values()):
        lab.thoughts.append(Thought.dropped("the model gave no smallest version", f"its work on {seed.topic}"))


def _forge_for_change(lab: Lab, seed: Seed) -> Forge | None:
    """Returns GitHub, if the seed's Issue may offer a change and none has been tried yet."""
    is_about_elsewhere = any(each.number and each.repo != lab.context.access.home for each in seed.evidence)
    if lab.growth_of(seed).is_drafted or is_about_elsewhere:
        return None
    try:
        return lab.context.forge_for_changing_files()
    except Invalid:
        return None


def _offer_change(lab: Lab, forge: Forge, seed: Seed, title: str, edits: list[FileEdit]) -> None:
    """Gives the seed the model's edits as its change, or with none an entry for the FAQ. It is tried once."""
    growth = lab.growth_of(seed)
    growth.is_drafted = True
    try:
        if not edits:
            title, edits = _from_an_answer(lab, forge, seed)
        if edits:
            growth.change = pull_option(forge, lab.context.access.home, title, edits, marker_id=growth.key)
    except ForgeError as error:
        lab.add_thought(seed, f"Its Issue goes without that change to the documentation ({error.message})")


def _from_an_answer(lab: Lab, forge: Forge, seed: Seed) -> tuple[str, list[FileEdit]]:
    """Returns the edit that adds a maintainer's whole comment to the FAQ, under the title of the main report."""
    world = lab.context.world
    reports = related_issues.linked_to(world, seed)
    path = lab.context.settings.actions.faq_file
    answer = best_answer(world, reports) if path and reports else None
    if answer is None or not answer.by_maintainer:
        return "", []
    comments = fetch_thread(forge, answer.repo, answer.number).posts
    body = next((comment.body for comment in comments if comment.html_url == answer.url), "")
    body = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", without_mail_parts(body) if HIDDEN_ADDRESS in body else body).strip()
    if not body:
        return "", []
    question = most_central(world, reports).title
    is_markdown = path.lower().endswith((".md", ".markdown"))
    heading = in_file(question).replace("\u200b", "") if is_markdown else question
    entry = render("posts/faq_entry", heading=heading, is_markdown=is_markdown, text=body, source=world.cite(answer))
    return f'Answer "{question}" in the FAQ', [FileEdit(path=path, new=f"\n{entry}")]
