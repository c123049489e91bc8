"""Asks GitHub whether the release or the closing that a routine waits for has come. Any repository will do."""

from datetime import datetime
from typing import NamedTuple

from six6_bot.github.forge import Forge
from six6_bot.modules import Context
from six6_bot.protocol.errors import Gone, Invalid
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.reminders import Routine
from six6_bot.protocol.signals import thread_subject
from six6_bot.store.files import CURSORS
from six6_bot.text.excerpt import excerpt, shorten
from six6_bot.text.inert import outside_line, outside_text
from six6_bot.text.phrases import listing
from six6_bot.threads.live import fetch_thread

_ROOM_FOR_RELEASE_NOTES = 4000
_ROOM_FOR_A_POST = 600
_LAST_POSTS = 4


class Occasion(NamedTuple):
    """Why a routine runs now."""

    at: datetime
    """Part of the id of the occasion's one comment, so it must be the same whichever run finds it."""
    headline: str = ""
    shown: tuple[tuple[Evidence, str], ...] = ()
    """What the headline cites, each with the text that a model is shown of it."""

    @property
    def sources(self) -> list[Evidence]:
        return [source for source, _ in self.shown]


def look_up(context: Context, routine: Routine) -> str:
    """Checks that a new routine has something to wait for. Returns the thread's title, or the latest release's tag."""
    forge = _forge(context)
    try:
        _check_privacy(context, routine.awaited_repo)
    except Gone:
        raise Invalid(f"{routine.awaited_repo} does not exist, or the token cannot see it", "Check its name.") from None
    repository = forge.repository(routine.awaited_repo)
    routine.awaited_repo = repository.full_name
    title = _title(forge, routine)
    if repository.private:
        cursors = CURSORS.load(context.store)
        cursors.holds_private = True
        CURSORS.save(context.store, cursors)
    return title


def _title(forge: Forge, routine: Routine) -> str:
    if not routine.awaited_number:
        return next((outside_line(each.tag_name) for each in forge.releases(routine.awaited_repo)), "")
    try:
        thread = fetch_thread(forge, routine.awaited_repo, routine.awaited_number)
    except Gone as error:
        raise Invalid(error.message, "Check the number.") from None
    if thread.state != "open":
        raise Invalid(f"{routine.awaited_repo}#{routine.awaited_number} is {thread.state} already")
    return outside_line(thread.title)


def awaited(context: Context, routine: Routine) -> Occasion | None:
    """Returns what the routine waits for, if it has happened. While it has not, that mostly takes one request."""
    occasion = _closing(context, routine) if routine.awaited_number else _releases(context, routine)
    if occasion:
        _check_privacy(context, routine.awaited_repo)
    return occasion


def _releases(context: Context, routine: Routine) -> Occasion | None:
    """Several that came between two runs are one occasion. Drafts and prereleases do not count."""
    repo = routine.awaited_repo
    releases = _forge(context).releases(repo, since=routine.since)
    new = [(each.published_at, each) for each in releases if each.published_at and each.published_at > routine.since]
    if not new:
        return None
    new.sort(key=lambda pair: pair[0])
    shown = []
    for _, release in new:
        subject = f"{repo}:release:{release.id}"
        source = context.agent.tool_context.source(outside_line(release.tag_name), release.html_url, subject)
        shown.append((source, shorten(outside_text(release.body), _ROOM_FOR_RELEASE_NOTES // len(new))))
    return Occasion(new[-1][0], f"{repo} has released {listing(source.label for source, _ in shown)}", tuple(shown))


def _closing(context: Context, routine: Routine) -> Occasion | None:
    repo = routine.awaited_repo
    forge = _forge(context)
    thread = fetch_thread(forge, repo, routine.awaited_number)
    if thread.state == "open":
        return None
    subject = thread_subject(repo, routine.awaited_number)
    label = f"#{routine.awaited_number}" if repo == context.world.project else subject
    source = context.agent.tool_context.source(label, thread.opening.html_url, subject)
    posts = [post for post in (thread.opening, *thread.posts[-_LAST_POSTS:]) if not forge.is_own(repo, post)]
    text = "\n".join(f"({post.user.login}) {excerpt(post.body, _ROOM_FOR_A_POST)}" for post in posts)
    return Occasion(routine.set_at, f'{label} "{outside_line(thread.title)}" was {thread.state}', ((source, text),))


def _check_privacy(context: Context, repo: str) -> None:
    if context.agent.backends.public and _forge(context).repository(repo).private:
        raise Invalid(f"{repo} is private, and this repository's Issues are public")


def _forge(context: Context) -> Forge:
    connect = context.agent.backends.forge
    if connect is None:
        raise Invalid("I need a token to look at GitHub", "Set GITHUB_TOKEN, as in GITHUB_TOKEN=$(gh auth token).")
    return connect()
