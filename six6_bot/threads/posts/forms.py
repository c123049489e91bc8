"""Tells the questions of an issue form from its writer's answers.

A form's own words, such as "Did it crash?", would make every report look severe and like the others. So a report's
excerpt is made from the answers alone, and a question counts towards severity only if it was affirmed.
"""

import re
from dataclasses import dataclass, field

from six6_bot.text import lazy_re
from six6_bot.text.excerpt import only_code
from six6_bot.text.markdown import CODE_SPAN, CodeBlock, prose_and_code

_LONGEST_QUESTION = 300
_CODE_OR_COMMENT = lazy_re.compile(rf"{CODE_SPAN}|<!--[\s\S]*?(?:-->|\Z)")
_BULLET = r"\s{0,8}(?:(?:[-*+]|\d{1,2}[.)]) {1,4})?"
_BOLD = r"(?:\*\*|__)"
_TICK_BOX = lazy_re.compile(rf"{_BULLET}\[(?P<tick>[ xX])\] (?P<question>.*)")
# The next five all have the group `answer`, which is empty where the answer is on the following line.
_HEADING = lazy_re.compile(r"#{1,6} (?P<question>.*)(?P<answer>)")
_BOLD_LINE = lazy_re.compile(rf"{_BULLET}{_BOLD}(?P<question>[^*]{{1,200}}[^*.!]){_BOLD}:?\s{{0,9}}(?P<answer>)$")
_BOLD_LEAD = lazy_re.compile(rf"{_BULLET}{_BOLD}(?P<question>[^*]{{1,200}})(?:[?:]{_BOLD}|{_BOLD}:)(?P<answer>.*)")
_TABLE_ROW = lazy_re.compile(r"\s{0,8}\|(?P<question>[^|]{1,200})\|(?P<answer>[^|]{0,200})\|?\s{0,9}$")
_PLAIN_QUESTION = lazy_re.compile(rf"{_BULLET}(?P<question>[^?:]{{1,200}}[?:]):?(?P<answer>.*)")
_YES = lazy_re.compile(r"(?i)\W{0,5}(?:(?:yes|yep|yeah|true|ja|oui|sí|sim|да)\b|是|はい)")
_NO = lazy_re.compile(
    r"(?i)\W{0,5}(?:(?:no|nope|false|none|n/?a|not sure|unsure|unknown|(?:i )?don.t know|no response|nein|non|não|нет)"
    r"\W{0,3}$|(?:no|nope|nein|non)[,.]|否|いいえ)"
)
_CHORE = lazy_re.compile(r"(?i)\b(?:search|read|check|confirm|agree|attach|includ|understand|tried|look|not?\b|n't)")
_BARE_ANSWER_WORDS = 3


@dataclass
class Form:
    """What a report's writer has put in it."""

    answers: list[str] = field(default_factory=list)
    """Its lines, without the questions that the form asked. Code blocks stay whole."""
    affirmed: list[str] = field(default_factory=list)
    """The questions that were answered with a yes, and the boxes that were ticked."""

    @property
    def text(self) -> str:
        return "\n".join(self.answers)

    @property
    def claims(self) -> list[str]:
        """What was affirmed about the fault itself, as opposed to "I have searched for similar crashes"."""
        return [question.rstrip("?*: ") for question in self.affirmed if not _CHORE.search(question)]


def read_form(body: str) -> Form:
    """Returns the answers in a report. One that was written with no form comes back much as it is."""
    form = Form()
    lines = body.split("\n")
    parts = _without_blank_lines(_without_comments(list(prose_and_code(body))))
    for part, following in zip(parts, [*parts[1:], ""], strict=False):
        if isinstance(part, CodeBlock):
            form.answers += ["```", *lines[part.start + 1 : part.start + 1 + len(part.code)], "```"]
        else:
            _read_line(form, part, following if isinstance(following, str) else "")
    return form


def _without_comments(parts: list[str | CodeBlock]) -> list[str | CodeBlock]:
    """Drops the HTML comments in which a template gives its advice, with any example that they hold."""
    kept: list[str | CodeBlock] = []
    is_in_comment = False
    for part in parts:
        if isinstance(part, str):
            line = _CODE_OR_COMMENT.sub(only_code, f"<!--{part}\n" if is_in_comment else f"{part}\n")
            is_in_comment = not line.endswith("\n")  # A comment that stays open takes the line's end with it.
            kept.append(line.removesuffix("\n"))
        elif not is_in_comment:
            kept.append(part)
    return kept


def _without_blank_lines(parts: list[str | CodeBlock]) -> list[str | CodeBlock]:
    return [part for part in parts if isinstance(part, CodeBlock) or part.strip()]


def _read_line(form: Form, line: str, next_line: str) -> None:
    if box := _TICK_BOX.match(line):
        if box["tick"] != " ":
            form.affirmed.append(box["question"][:_LONGEST_QUESTION])
        return
    match = _question_in(line, next_line)
    if match is None:
        _add_answer(form, line)
        return
    answer = match["answer"].strip()
    if _YES.match(answer or next_line):
        form.affirmed.append(match["question"].strip()[:_LONGEST_QUESTION])
    _add_answer(form, answer)


def _question_in(line: str, next_line: str) -> re.Match[str] | None:
    """Finds a form's question at the start of a line. Unless it is set off, only a yes or a no shows that it is one."""
    if match := _HEADING.match(line) or _BOLD_LINE.match(line) or _BOLD_LEAD.match(line):
        return match
    match = _TABLE_ROW.match(line) or _PLAIN_QUESTION.match(line)
    answer = (match["answer"].strip() or next_line) if match else ""
    return match if _YES.match(answer) or _NO.match(answer) else None


def _add_answer(form: Form, answer: str) -> None:
    """Keeps an answer, unless it is a bare no, which means nothing without its question."""
    is_bare_no = _NO.match(answer) and len(answer.split()) <= _BARE_ANSWER_WORDS
    if answer and not is_bare_no:
        form.answers.append(answer)
