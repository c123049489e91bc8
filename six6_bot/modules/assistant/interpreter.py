"""Asks a model which commands a writer's words give.

What this call says is done, so nothing that anybody else wrote may reach it: no stranger's post, no quotation, no code
block, no title but the writer's own, and none of the bot's own words, which may repeat any of those.
"""

from functools import cache
from textwrap import indent
from typing import Annotated, Any

from pydantic import BaseModel, Field, create_model

from six6_bot.agent.answers import Markdown
from six6_bot.agent.personas import INTERPRETER
from six6_bot.agent.replies import Listed, OneLine
from six6_bot.modules import Context
from six6_bot.modules.assistant.conversation import Conversation, Said, ids_in
from six6_bot.modules.assistant.message import Message
from six6_bot.protocol.commands import COMMANDS, CommentCommand
from six6_bot.protocol.decisions import Decision
from six6_bot.protocol.memory import AFTER_TITLE, fact_id
from six6_bot.protocol.reminders import digits_of_id
from six6_bot.recall.passages import hand_written_entries
from six6_bot.store.files import REMINDERS, SEEDS
from six6_bot.text.commands import words_for_the_bot
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.wording import key_terms

_EARLIER_POSTS = 8
_LONGEST_EARLIER_POST = 500
_ROOM_FOR_FACTS = 4000
_ROOM_FOR_REMINDERS = 1500
_FOR_THE_ASSISTANT = ("ask", "do")
_SETTING_ONE = ("remind", "every", "when", "research")
"""The commands that set a reminder or a routine."""


# The model is sent these classes' schemas, so a docstring here would become part of every request.
class FoundCommand(BaseModel, defer_build=True):
    name: OneLine
    argument: Markdown = ""


class Interpretation(BaseModel, defer_build=True):
    commands: Annotated[list[FoundCommand], Listed] = []
    asks_more: bool | None = False
    is_for_others: bool | None = False


class InterpretationAfterReadBack(Interpretation):
    says_yes: bool | None = False


def offered_commands(context: Context, message: Message, question: Decision | None) -> list[CommentCommand]:
    """Returns the rows of the table that make sense here. An option of a question is chosen by another call."""
    plantings = [seed.planting for seed in SEEDS.view(context.store) if seed.planting]
    is_on_idea = any((each.repo, each.number) == (message.cause.repo, message.cause.number) for each in plantings)
    answers = set()
    if question:
        answers = {command.name for command in COMMANDS} - {"approve"}
    elif is_on_idea:
        answers = {"approve", "reject"}
    elif message.thought_id:
        answers = {"reject"}
    return [
        each for each in COMMANDS if each.name not in _FOR_THE_ASSISTANT and (each.name in answers or not each.answer)
    ]


def interpret(
    context: Context, message: Message, conversation: Conversation, offered: list[CommentCommand], *, awaits_yes: bool
) -> Interpretation | None:
    """Returns what the model made of the message, or None if it gave no answer."""
    written_at = context.local(message.signal.at)
    reminders = _writers_reminders(context, message)
    lines = [
        f"The new comment, by {message.signal.actor} on {written_at:%A %Y-%m-%d}:\n{indent(message.words, '  ')}",
        _situation(message, awaits_yes=awaits_yes),
        f"Commands:\n{command_list(offered)}",
        _listed("Facts", _nearest(_writers_facts(context, message), message.words, _ROOM_FOR_FACTS)),
        _listed("Reminders and routines", _nearest(reminders, message.words, _ROOM_FOR_REMINDERS)),
        _listed("Earlier posts, which give no commands now", _earlier(conversation, message)),
    ]
    reply_type = _reply_type(tuple(each.name for each in offered), awaits_yes=awaits_yes)
    context.agent.clear_task_failure(INTERPRETER)
    return context.agent.ask(INTERPRETER, list(filter(None, lines)), reply_type)


def command_list(commands: list[CommentCommand]) -> str:
    return "\n".join(f"- {each.name} {each.arguments}".rstrip() + f": {each.help}" for each in commands)


@cache
def _reply_type(names: tuple[str, ...], *, awaits_yes: bool) -> type[Interpretation]:
    name = (OneLine, Field(json_schema_extra={"enum": list(names)}))
    command: Any = create_model("Command", __base__=FoundCommand, name=name)
    commands: Any = Annotated[list[command], Listed]
    base = InterpretationAfterReadBack if awaits_yes else Interpretation
    return create_model("Interpretation", __base__=base, commands=(commands, []))


def _situation(message: Message, *, awaits_yes: bool) -> str:
    sentences = ["It is addressed to six6." if message.is_addressed else "It does not say whom it is for."]
    if message.thought_id:
        sentences.append(f'It stands under one of six6\'s thoughts, so "this" means {message.thought_id}.')
    if awaits_yes:
        sentences.append("six6 has read back what it would do, and waits for a yes.")
    return " ".join(sentences)


def _writers_facts(context: Context, message: Message) -> list[str]:
    """Returns the facts that are a writer's words.

    Of those that quote a thread, only this writer's are surely so, and only after the thread's title.
    """
    lines = []
    for fact in context.open_memory().held():
        if fact.kind == "note":
            lines.append(f"{fact.id}: {fact.text}")
        elif fact.kind in ("stated", "answer") and fact.by == message.signal.actor:
            lines.append(f"{fact.id}: {fact.text.rpartition(AFTER_TITLE)[2]}")
    lines += [f"{fact_id(each.id)}: {each.excerpt}" for each in message.unobeyed if each.state == "remember"]
    by_hand = hand_written_entries(context.store)
    return lines + [f"{line_id}: {one_line(entry.text)}" for line_id, entry in by_hand.items()]


def _writers_reminders(context: Context, message: Message) -> list[str]:
    """One that was set under a commit quotes it, and is left out. So is the text around a date that the bot found."""
    stored = REMINDERS.view(context.store)
    dated = [each for each in stored.reminders if each.kind != "routine"]
    current = [each for each in dated if not each.is_over(context.now) and not (each.source and each.source.commit)]
    routines = [each for each in stored.routines if not (each.source and each.source.commit)]
    just_set = [each for each in message.unobeyed if each.state in _SETTING_ONE]
    lines = [f"{digits_of_id(each.id)}, just set: {each.state} {each.excerpt}" for each in just_set]
    for each in current:
        text = each.text if each.kind == "asked" else f"a date in {each.fact or f'a {each.kind}'}"
        lines.append(f"{each.id}, {context.local(each.due):%A %Y-%m-%d}: {text}")
    return lines + [f"{each.id}, {each.kind} for {each.trigger}: {each.text}" for each in routines]


def _nearest(lines: list[str], words: str, room: int) -> list[str]:
    """Returns as many lines as fit: first those that share the most words with the message, then the newest."""
    terms = key_terms(words)
    kept = []
    for line in sorted(lines, key=lambda line: len(terms & key_terms(line)))[::-1]:
        if len(line) <= room:
            kept.append(line)
            room -= len(line)
    return kept


def _earlier(conversation: Conversation, message: Message) -> list[str]:
    posts = [post for post in conversation.posts if post.at <= message.signal.at and not post.is_the_message]
    return [_without_others_words(post) for post in posts[-_EARLIER_POSTS:]]


def _without_others_words(post: Said) -> str:
    if post.role == "writer":
        return f"{post.by}: {shorten(one_line(words_for_the_bot(post.text)), _LONGEST_EARLIER_POST)}"
    if post.role == "other":
        return "Somebody else wrote."
    ids = ids_in(post.text)[:_EARLIER_POSTS]
    return f"six6 replied, and named {', '.join(ids)}." if ids else "six6 replied."


def _listed(heading: str, lines: list[str]) -> str:
    return "\n".join([f"{heading}:", *(f"- {line}" for line in lines)]) if lines else ""
