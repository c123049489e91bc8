"""Keeps the brief current in the places where people read it: the state's README, `NOW.md` and the status Issue."""

from six6_bot.modules import Context
from six6_bot.modules.monitor import status
from six6_bot.protocol.errors import Gone, Locked, Notice, as_failure
from six6_bot.protocol.findings import Thought
from six6_bot.protocol.links import Links
from six6_bot.protocol.ports import Tracker
from six6_bot.runtime.final_form import LONGEST_BODY
from six6_bot.store import now_page
from six6_bot.store.files import README, STATUS_ISSUE
from six6_bot.text.redact import mask_secrets
from six6_bot.text.templates import render
from six6_bot.views.brief import compose_brief

_README_MARK = "<!-- six6 rewrites this page after every change. -->"


def write_readme(context: Context) -> list[Thought]:
    """Writes the brief as the README. One that a person wrote, as in an imported folder, is left alone."""
    existing = context.store.read(README, errors="replace")
    if not existing or _README_MARK in existing:
        brief = compose_brief(context.store, context.settings, context.now)
        parts = [brief.as_markdown(), render("thoughts_link", access=context.access), _README_MARK]
        context.store.write(README, "\n".join(part for part in parts if part.strip()) + "\n")
    return []


def update_now_page(context: Context) -> list[Thought]:
    """Rewrites the bot's block in `NOW.md`. The page only reflects the jobs' thoughts, so this adds none."""
    brief = compose_brief(context.store, context.settings, context.now)
    in_progress = now_page.in_progress(context.store, context.now)
    now_page.write_block(context.store, render("now", brief=brief, in_progress=in_progress, links=Links.for_file()))
    return []


def edit_status_issue(context: Context, tracker: Tracker) -> list[Notice]:
    """Puts the brief in the status Issue. An edit can be repeated safely, so it needs no claim and no receipt."""
    issue = STATUS_ISSUE.view(context.store)
    if not status.is_wanted(context) or issue.repo != context.access.home:
        return []
    try:
        tracker.rewrite(issue.repo, issue.number, mask_secrets(status.page(context))[:LONGEST_BODY])
    except (Gone, Locked):
        return []  # Whoever deleted or locked it wants to do without it.
    except Exception as error:
        cause = as_failure(error).message
        return [Notice("status", "warn", f"The status Issue is not up to date: {cause}")]
    return []
