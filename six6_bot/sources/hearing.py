"""Decides what a post is to the bot: a typed command, talk for the assistant, or nothing."""

import re
from enum import Enum, auto

from six6_bot.protocol.commands import COMMANDS, command_named, find_command, text_commands
from six6_bot.protocol.forge import Post
from six6_bot.protocol.signals import IN_THE_BODY, MASKED, TALK, Signal, thread_subject
from six6_bot.protocol.talk import CONVERSATION, OVERHEARD, UNADDRESSED, WORDS
from six6_bot.reading import Reading
from six6_bot.store.files import DECISIONS, INBOX, READ_BACKS
from six6_bot.text.commands import ParsedCommand, begins_with_prefix, parse_command, words_for_the_bot
from six6_bot.text.courtesy import without_courtesy
from six6_bot.text.excerpt import own_words
from six6_bot.text.inert import one_line, printable
from six6_bot.text.markdown import code_blocks
from six6_bot.text.redact import has_secret, mask_secrets
from six6_bot.text.spelling import is_near_miss

_LONGEST_COMMAND_NAME = 40
_ONLY_CODE = "(a code block, with no words)"
"""Stands for the words of a post such as a pasted log. The assistant reads the code in the thread."""


class Place(Enum):
    """Where a post stands, which decides what becomes of words with no prefix."""

    CONVERSATION = auto()
    OWN_QUESTION = auto()
    """One of the bot's Issues that asks something, or proposes an idea."""
    OWN_OTHER = auto()
    """The status Issue, or one of the bot's commits."""
    PERSONS_QUESTION = auto()
    """A person's thread on which a question of the bot's is open."""
    ELSEWHERE = auto()


def place_of(reading: Reading, repo: str, number: int) -> Place:
    """Goes by the bot's own records where it can, since a flood of comments must not fetch every thread."""
    subject = thread_subject(repo, number)
    asked = [decision for decision in DECISIONS.view(reading.world.store) if decision.subject == subject]
    is_idea = any((idea.repo, idea.number) == (repo, number) for idea in reading.idea_issues)
    if is_idea or any(decision.on_own_issue for decision in asked):
        return Place.OWN_QUESTION
    if number == reading.status_number:
        return Place.OWN_OTHER
    is_asked = any(decision.status == "open" for decision in asked)
    if (is_asked or _was_opened_to_talk(reading, subject)) and is_conversation(reading, repo, number):
        return Place.CONVERSATION
    return Place.PERSONS_QUESTION if is_asked else Place.ELSEWHERE


def is_conversation(reading: Reading, repo: str, number: int) -> bool:
    """Says whether a thread has the label, or is about to get it."""
    thread = reading.world.storage.get(repo, number)
    if thread is None:
        return False
    is_due = _was_opened_to_talk(reading, thread.subject) and thread.last_change_of(CONVERSATION) is None
    return is_due or CONVERSATION in map(str.lower, thread.labels)


def _was_opened_to_talk(reading: Reading, subject: str) -> bool:
    signal_id = f"{subject}:command:{IN_THE_BODY}"
    return reading.journal.get(signal_id) is not None or any(signal.id == signal_id for signal in reading.signals)


def is_from_the_past(reading: Reading, repo: str, post: Post) -> bool:
    """Says whether it is from before the first run, or so old that the journal may not show that it was obeyed."""
    if repo in reading.new_repos or post.created_at < reading.watched_since(repo):
        return True
    return reading.journal.horizon is not None and post.created_at < reading.journal.horizon


def post_on_thread(repo: str, number: int, post: Post, key: object) -> Signal:
    """Returns a writer's signal without its words. All versions of a post give the same id, so it acts once."""
    subject = thread_subject(repo, number)
    return Signal(
        id=f"{subject}:command:{key}",
        kind="command",
        at=post.updated_at,
        repo=repo,
        subject=subject,
        number=number,
        actor=post.user.login,
        trust="writer",
        url=post.html_url,
    )


def hear(reading: Reading, post: Signal, body: str, place: Place) -> Signal | None:
    """Returns the post's signal as a command or as talk. The caller must still check that a writer wrote it."""
    command = parse_command(body, text_commands())
    if command and not _is_talk(reading, post, command, place):
        return with_command(post, command)
    if command is None and not _may_be_for_the_bot(reading, body, place):
        return None
    words = words_for_the_bot(body) or _ONLY_CODE
    if command and find_command(command.name) and not _is_question(post, command):
        post = with_command(post, command)
    talk = as_talk(post, words)
    if command is None or command.bare:
        talk.facts[UNADDRESSED] = True
    if UNADDRESSED in talk.facts and place in (Place.PERSONS_QUESTION, Place.ELSEWHERE):
        talk.facts[OVERHEARD] = True
    return talk


def hear_opening(reading: Reading, post: Signal, title: str, body: str) -> Signal | None:
    """Hears a new Issue whose title or body addresses the bot. A command in the body stands without the title."""
    if begins_with_prefix(title) and not begins_with_prefix(body):
        return hear(reading, post, f"{title}\n\n{body}", Place.ELSEWHERE)
    words = words_for_the_bot(body)
    signal = hear(reading, post, body if words else f"{body.rstrip()} {title}", Place.ELSEWHERE)
    if signal and signal.kind == TALK and words:
        return as_talk(signal, f"{words_for_the_bot(title)}\n\n{words}")
    return signal


def with_command(post: Signal, command: ParsedCommand) -> Signal:
    facts: dict[str, str | int | bool] = {
        "bare": command.bare,
        "taken_back": command.taken_back,
        "text": mask_secrets(command.text),
        "why": one_line(command.why),
        MASKED: has_secret(f"{command.argument} {command.text} {command.why}"),
        "further": one_line(command.further),
    }
    return post.model_copy(
        update={
            "state": one_line(command.name)[:_LONGEST_COMMAND_NAME],
            "excerpt": one_line(command.argument),
            "facts": post.facts | {name: value for name, value in facts.items() if value},
        }
    )


def as_talk(signal: Signal, words: str) -> Signal:
    """Returns the signal as talk. If it begins like a command, it stays one in case a model makes nothing of it."""
    facts = signal.facts | {WORDS: printable(words)} | ({MASKED: True} if has_secret(words) else {})
    return signal.model_copy(update={"kind": TALK, "facts": facts})


def _may_be_for_the_bot(reading: Reading, body: str, place: Place) -> bool:
    """Mere thanks and words that begin with somebody's name are not, and cost no call."""
    if place is Place.ELSEWHERE or not (reading.has_model or place is Place.CONVERSATION):
        return False
    words = words_for_the_bot(body)
    if not words:
        has_code = bool(own_words(body).strip() or code_blocks(body.split("\n")))
        return has_code and reading.has_model and place is Place.CONVERSATION
    return bool(without_courtesy(" ".join(words.split()))) and not re.match(r"@\w", words)


def _is_talk(reading: Reading, post: Signal, command: ParsedCommand, place: Place) -> bool:
    known = find_command(command.name)
    if known is None:
        return reading.has_model or not is_near_miss(command.name, [each.name for each in COMMANDS])
    if _is_question(post, command):
        return True
    is_yes_or_no = command.name in ("approve", "reject") and not (command.argument or command.taken_back)
    if is_yes_or_no and _may_answer_a_read_back(reading, post):
        return True
    if not reading.has_model:
        return False
    is_asked = any(each.pending and each.subject == post.subject for each in DECISIONS.view(reading.world.store))
    if command.bare:
        return not is_asked and place in (Place.CONVERSATION, Place.OWN_OTHER)
    if not (is_asked or known.task or known.handler) and (command.argument or command.text):
        return True  # It only answers questions and there is none, as in "reply to #4 that it is fixed".
    written_at = post.at.astimezone(reading.settings.zone)
    return command.taken_back or not known.is_meant_by(command.argument, written_at)


def _is_question(post: Signal, command: ParsedCommand) -> bool:
    """Two commands are named by words that begin questions. "When do we release?" is neither, even with no model."""
    is_asking = command.name in ("when", "why") and command.argument.endswith("?")
    return is_asking and not command_named(command.name).is_meant_by(command.argument, post.at)


def _may_answer_a_read_back(reading: Reading, post: Signal) -> bool:
    """Talk that this run has read, or that waits for a model, may yet be read back. A yes must not overtake that."""
    store = reading.world.store
    is_waiting = any(task.cause and task.cause.subject == post.subject for task in INBOX.view(store))
    if is_waiting or post.subject in READ_BACKS.view(store).by_place:
        return True
    return any(other.kind == TALK and other.subject == post.subject for other in reading.signals)
