"""Drafts the change to the documentation that a ripe seed's Issue offers: the model's, or a maintainer's answer."""

import re

from six6_bot.actions.docs_change.proposal import pull_option
from six6_bot.github.forge import Forge
from six6_bot.modules.topic_lab import related_issues
from six6_bot.modules.topic_lab.best_answer import best_answer
from six6_bot.modules.topic_lab.lab import Lab
from six6_bot.protocol.errors import ForgeError, Invalid
from six6_bot.protocol.outbox import FileEdit
from six6_bot.protocol.seeds import Seed
from six6_bot.text.inert import in_file
from six6_bot.text.mail import HIDDEN_ADDRESS, without_mail_parts
from six6_bot.text.templates import render
from six6_bot.threads.live import fetch_thread
from six6_bot.threads.troubles import most_central


def forge_for_change(lab: Lab, seed: Seed) -> Forge | None:
    """Returns GitHub, if the seed's Issue may offer a change and none has been tried yet."""
    is_about_elsewhere = any(each.number and each.repo != lab.context.access.home for each in seed.evidence)
    if lab.growth_of(seed).is_drafted or is_about_elsewhere:
        return None
    try:
        return lab.context.forge_for_changing_files()
    except Invalid:
        return None


def offer_change(lab: Lab, forge: Forge, seed: Seed, title: str, edits: list[FileEdit]) -> None:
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
