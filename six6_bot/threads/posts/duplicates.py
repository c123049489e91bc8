"""Finds where a comment says that its issue is a duplicate of another."""

import re

from six6_bot.text import lazy_re

_PHRASE = r"(?i)\b(?:dup(?:e|licates?|licate issue)?|same (?:issue |bug )?as)\b(?: of)?:? (?:\S{0,100}?)"
"""Matches "duplicate of " or "same as ", and the start of a link, up to where the reference begins."""
_CONTEXT = 300
"""How many characters are read on each side of the phrase."""
_MOST_CLAIMS = 10
_SENTENCE_END = lazy_re.compile(r"[.!?](?=\s|$)|\n[^\S\n]*\n")
_CLAUSE_END = lazy_re.compile(r"(?i)[,;\n]| - |\b(?:but|so|since|because)\b")
_DENIAL = lazy_re.compile(r"(?i)\b(?:not?|never|nor|neither|hardly|unlikely|isnt|dont|cannot)\b|n['\u2019]t\b")
_OPEN_QUESTION = lazy_re.compile(
    r"""(?ix) \b(?: wonder\w{0,3} | whether | if | unless | unsure | doubt\w{0,3} | thought | assumed | suspected
        | at\ first | initially | originally | wrongly | mistakenly | incorrectly | in\ case | before )\b
      | ^\W{0,5} (?:is|was|could|would|might|can) \ (?:this|it|that)\b"""
)
_GUESS = lazy_re.compile(
    r"(?i)\b(?:maybe|perhaps|possibl[ey]|potential(?:ly)?|might|may|could|almost|nearly|similar|related|kind of)\b"
)
_TAKEN_BACK = lazy_re.compile(
    r"""(?ix) \b(?: differ(?:s|ent|ently)? | unrelated | distinct | separate\ (?:issue|bug|problem)
        | not\ (?:sure|certain) | unsure | i\ was\ wrong | never\ ?mind | scratch\ that | or\ not )\b
      | (?:\bnot|n['\u2019]t)\ (?:(?:an?|the|quite|exactly|really|actually)\ ){0,3}(?:dup|same\b)
      | \b(?:it|this)(?:\ is|['\u2019]s)(?:\ not|n['\u2019]t)\ ?(?:[.,;!)]|$) | n['\u2019]t\ think\ so"""
)
_CONTRAST = lazy_re.compile(r"(?i)\b(?:but|however|though|although|except|yet|still|whereas|unlike)\b")


def claimed_original(text: str, reference_pattern: str, *, by_maintainer: bool) -> int | None:
    """Returns the number in "duplicate of #12", unless the text only asks that, denies it or takes it back.

    A reporter's claim takes their report out of the brief, so it must be free of doubt. A maintainer's "possible
    duplicate" counts. `reference_pattern` has one group, which is the number.
    """
    for index, claim in enumerate(re.finditer(_PHRASE + reference_pattern, text)):
        if index == _MOST_CLAIMS:
            break
        before = _SENTENCE_END.split(text[max(0, claim.start() - _CONTEXT) : claim.start()])[-1]
        after = text[claim.end() : claim.end() + _CONTEXT]
        if _is_asserted(before, after) and (by_maintainer or not _is_hedged(before, after)):
            return int(claim[1])
    return None


def _is_asserted(before: str, after: str) -> bool:
    """Says whether the claim is stated. `before` is the start of its sentence, and `after` is all that follows."""
    clause = _CLAUSE_END.split(before)[-1]
    sentence_end = _SENTENCE_END.search(after)
    is_question = sentence_end is not None and sentence_end[0] == "?" and "\n" not in after[: sentence_end.start()]
    return not (is_question or _DENIAL.search(clause) or _OPEN_QUESTION.search(clause) or _TAKEN_BACK.search(after))


def _is_hedged(before: str, after: str) -> bool:
    """Says whether the claim is a guess, or comes with a "but"."""
    rest_of_sentence = _SENTENCE_END.split(after)[0]
    is_guess = _GUESS.search(before) or _GUESS.search(rest_of_sentence) or _OPEN_QUESTION.search(before)
    return bool(is_guess or _TAKEN_BACK.search(before) or _CONTRAST.search(before) or _CONTRAST.search(after))
