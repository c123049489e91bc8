"""Reads "Nothing to report." as an answer with no findings, and counts how often a model says it in words."""

import re
import threading
from collections.abc import Mapping
from typing import TypeVar, get_origin

from pydantic import BaseModel

from six6_bot.protocol.ledger import ReplyHabit
from six6_bot.protocol.ports import Endpoint

AnswerT = TypeVar("AnswerT", bound=BaseModel)
_LONGEST_TEXT = 400
_RUNS_BEFORE_INSISTING = 3

_NOTABLE = (
    r"(?:new|notable|noteworthy|significant|important|relevant|actionable|urgent|unusual|concerning|major|particular"
    r"|lasting|recurring|clear|obvious|of note|of concern|of interest|of significance|or|and)"
)
_THINGS = (
    r"(?:finding|issue|problem|concern|pattern|insight|idea|seed|operation|change|update|fact|risk|item|action"
    r"|observation|connection)s?"
)
_IN_ENGLISH = (
    r"(?:there(?: is|'s| are| was| were) |i (?:have|found|see|saw) )?"
    rf"(?:nothing(?: {_NOTABLE})*"
    r"(?:$| (?:to|here|stands|stood|worth|found|needs|requires|warrants|that|at|this|today)\b)"
    rf"|no(?: {_NOTABLE})* (?:{_THINGS}|news)"
    r"(?:$| (?:to|worth|here|at|this|today|in|from|for"
    r"|(?:(?:was|were|is|are) )?(?:found|detected|identified|needed))\b))"
    r"|i (?:do|did)(?: not|n't) (?:see|find|have|notice) any"
    r"|(?:all|everything)(?: is| looks| seems)? (?:clear|quiet|good|fine|well|ok|okay|normal)\b"
    r"|(?:none|null|n/a|\[\])$"
)
_IN_OTHER_LANGUAGES = (
    r"(?:es gibt )?nichts (?:zu|neues|auffälliges)|keine (?:befunde|auffälligkeiten|ergebnisse)"
    r"|(?:il n'y a )?rien (?:à|de)|(?:no hay |não há )?nada (?:que|a|para|nuevo|novo)\b|sin (?:hallazgos|novedades)"
    r"|(?:niente|nulla) da|niets te|ничего (?:нового|важного)|нечего сообщ"
    r"|(?:没有|暂无|无)(?:什么|任何|需要|可|新的?|值得)*(?:报告|汇报|发现|异常)|特になし|報告.{0,8}(?:ありません|なし)"
)
_SAYS_NOTHING = re.compile(f"{_IN_ENGLISH}|{_IN_OTHER_LANGUAGES}")
_PREAMBLE = re.compile(
    r"(?:i(?: have|'ve)? (?:reviewed|looked|read|checked)|after (?:review|look|read|check)|based on)"
    r"|(?:ok|okay|findings|result|answer)$"
)
# An exception, a refusal, a citation or the beginning of JSON: the reply may hold more than "nothing".
_SAYS_MORE = re.compile(
    r"\b(?:but|however|except|apart|aside|besides|although|though|other than|cannot|can't|unable|sorry"
    r"|aber|außer|mais|sauf|pero|excepto|mas|ma|maar|но|кроме)\b|但|除|#\d|\[\w|\{"
)


def says_nothing(text: str) -> bool:
    """Returns whether a reply says that there is nothing to report, and no more than that."""
    text = text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    if len(text) > _LONGEST_TEXT or _SAYS_MORE.search(text):
        return False
    without_markup = re.sub(r"```\w*|[*_`\"()>#]", "", text)
    for part in re.split(r"[.!,:;\n。—]", without_markup):
        clause = part.strip(" -")
        if _SAYS_NOTHING.match(clause):
            return True
        if clause and not _PREAMBLE.match(clause):
            return False
    return False


def empty_answer(answer_type: type[AnswerT]) -> AnswerT | None:
    """Returns the answer with no entries, or None if this type needs more than a list, as a verdict does."""
    required = {name: field for name, field in answer_type.model_fields.items() if field.is_required()}
    if any(get_origin(field.annotation) is not list for field in required.values()):
        return None
    return answer_type.model_validate({name: [] for name in required})


class ReplyHabits:
    """What earlier runs stored about how each model answers, with this run's replies on top."""

    def __init__(self) -> None:
        self._stored: Mapping[str, ReplyHabit] = {}
        self._gave_form: set[str] = set()
        self._nothing_in_words: dict[str, int] = {}
        self._lock = threading.Lock()

    def load(self, stored: Mapping[str, ReplyHabit]) -> None:
        """Takes the habits that earlier runs saw. This run's replies are kept."""
        self._stored = stored

    def current(self) -> dict[str, ReplyHabit]:
        """Returns each endpoint's habit, this run included."""
        habits = {key: habit.model_copy() for key, habit in self._stored.items()}
        for key in sorted(self._gave_form):
            habits.setdefault(key, ReplyHabit()).gave_form = True
        for key, replies in sorted(self._nothing_in_words.items()):
            habit = habits.setdefault(key, ReplyHabit())
            habit.nothing_in_words += replies
            habit.runs_with_words += 1
        return habits

    def has_given_form(self, endpoint: Endpoint) -> bool:
        """Returns whether the model has ever answered in the form that was asked for."""
        return endpoint.id in self._gave_form or self._stored.get(endpoint.id, ReplyHabit()).gave_form

    def record_form(self, endpoint: Endpoint) -> None:
        """Notes an answer in the form that was asked for."""
        self._gave_form.add(endpoint.id)

    def accept_words(self, endpoint: Endpoint) -> bool:
        """Counts a "nothing" in words, or returns False if it is time for the model to show that it can do more."""
        earlier_runs = self._stored.get(endpoint.id, ReplyHabit()).runs_with_words
        if earlier_runs >= _RUNS_BEFORE_INSISTING and not self.has_given_form(endpoint):
            return False
        with self._lock:
            self._nothing_in_words[endpoint.id] = self._nothing_in_words.get(endpoint.id, 0) + 1
        return True
