"""Asks a model which option of a question a writer's words choose.

The options may hold strangers' words, so this call can give nothing but numbers.
"""

from textwrap import indent
from typing import Annotated

from pydantic import BaseModel

from six6_bot.agent.personas import CHOOSER
from six6_bot.agent.replies import Listed
from six6_bot.modules import Context
from six6_bot.modules.assistant.conversation import Conversation
from six6_bot.modules.assistant.message import Message
from six6_bot.protocol.decisions import Decision
from six6_bot.text.excerpt import shorten

_ROOM_FOR_THE_THREAD = 4000
_LONGEST_QUOTE = 1500


# The model is sent these classes' schemas, so a docstring here would become part of every request.
class Choice(BaseModel, defer_build=True):
    option: int | None = 0
    has_condition: bool | None = False

    @property
    def numbers(self) -> list[int]:
        return [self.option] if self.option else []


class ChoiceOfLines(BaseModel, defer_build=True):
    numbers: Annotated[list[int], Listed] = []
    has_condition: bool | None = False


def choose(
    context: Context, message: Message, conversation: Conversation, question: Decision
) -> Choice | ChoiceOfLines | None:
    """Returns what the model took the message to choose, or None if it gave no answer."""
    thread, _ = conversation.within(_ROOM_FOR_THE_THREAD)
    lines = [
        f"The comment, by {message.signal.actor}:\n{indent(message.words, '  ')}",
        question_text(question, with_quotes=False),
        f"The thread:\n{thread}",
    ]
    context.agent.clear_task_failure(CHOOSER)
    if question.is_checklist:
        return context.agent.ask(CHOOSER, lines, ChoiceOfLines)
    return context.agent.ask(CHOOSER, lines, Choice)


def question_text(question: Decision, *, with_quotes: bool) -> str:
    """Writes a question and its options for a model. They come from the state, and never from the post."""
    lines = [f"The open question: {question.question}"]
    for number, option in enumerate(question.options, 1):
        mark = " (recommended)" if question.recommends(number) else ""
        lines.append(f"Option {number}{mark}: {option.name}. {option.detail}".strip())
        if with_quotes and option.quote:
            lines.append(indent(shorten(option.quote, _LONGEST_QUOTE), "  "))
    return "\n".join(lines)
