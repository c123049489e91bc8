"""The assistant's answer: its form, the sources that it really rests on, and how it is posted."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator

from six6_bot.agent.replies import Citations, label_key
from six6_bot.agent.tools import DELEGATE
from six6_bot.protocol.findings import Evidence
from six6_bot.protocol.limits import ANSWER_CHARACTERS
from six6_bot.protocol.links import Links
from six6_bot.protocol.work import Step
from six6_bot.text.inert import without_control_characters
from six6_bot.text.model_markdown import harmless
from six6_bot.text.redact import mask_secrets
from six6_bot.text.templates import render
from six6_bot.text.wording import key_terms

_MOST_SOURCES = 40
_BYTES_A_LETTER_IN_OTHER_SCRIPTS = 1.5

Markdown = Annotated[
    str, BeforeValidator(lambda value: mask_secrets(without_control_characters(str(value or ""))).strip())
]
"""A model's text with its lines. It has no `maxLength`, since llama.cpp cannot make a grammar for a long one."""


# The model is sent this class's schema, so a docstring here would become part of every request.
class Answer(BaseModel, defer_build=True):
    sources: Citations = []
    answer: Markdown


def sources_behind(reply: Answer, steps: list[Step], also: str = "") -> list[Evidence]:
    """Returns the sources that the model cites, in its reply or in the text `also`, and was really shown.

    A thread that only stood in its prompt is a step with no tool, and must also share a word with the answer, unless
    the answer names it. It never sees what a subagent read, so those sources count once the answer takes up the digest.
    """
    text = f"{reply.answer}\n{also}"
    named = _with_and_without_lines(_labels_in(text))
    listed = _with_and_without_lines(set(reply.sources))
    # An answer in another script shares no word with its English sources.
    is_translated = len(text.encode(errors="replace")) > _BYTES_A_LETTER_IN_OTHER_SCRIPTS * len(text)
    terms = key_terms(text)
    sources_by_label: dict[str, Evidence] = {}
    for step in steps:
        is_used = is_translated or not terms.isdisjoint(key_terms(step.result))
        for source in step.sources:
            key = label_key(source.label)
            is_cited = key in named or (key in listed and (is_used or bool(step.tool)))
            if is_cited or (step.tool == DELEGATE and is_used):
                sources_by_label.setdefault(source.label, source)
    return list(sources_by_label.values())[:_MOST_SOURCES]


def as_comment(text: str, sources: list[Evidence], links: Links) -> str:
    """Returns an answer as harmless Markdown, above a line that marks it as a model's and links its sources.

    It must not go through a template, which would take blank lines out of its code.
    """
    footer = render("replies/answer_footer", sources=sources, links=links, is_cut=len(text) > ANSWER_CHARACTERS)
    return f"{harmless(text[:ANSWER_CHARACTERS], links.targets(sources))}\n\n{footer}"


def _labels_in(text: str) -> set[str]:
    in_brackets = re.findall(r"\[([^\[\]\n]{1,200})\]", text)
    references = re.findall(r"(?<![\w/.-])(?:[\w.-]{1,39}/[\w.-]{1,100})?#\d+", text)
    return set(map(label_key, in_brackets + references))


def _with_and_without_lines(labels: set[str]) -> set[str]:
    return labels | {re.sub(r"(?::|#l)[\dl-]+$", "", label) for label in labels}
