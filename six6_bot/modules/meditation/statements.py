"""Finds the sentence in which a maintainer states a decision or a policy, with the reason that goes with it."""

import re
from functools import cache

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+")
_LONGEST_SENTENCE = 300
_FEWEST_WORDS = 6

# The patterns are verbose, so a space that counts is escaped. They are matched against one sentence in lower case.
_DECISION = r"""we(?:'ve|\ have)?\ (?:\w+ly\ |already\ )?(?:decided|agreed|chose|settled\ on)
    |(?:decision|policy|our\ rule)\ (?:is|was)
    |we\ (?:\w+ly\ )?(?:do\ not|don't|will\ not|won't|no\ longer|never|only|(?:are\ not|aren't)\ going\ to)
        \ (?:\w+ly\ )?(?:support|accept|allow|add|ship|provide|maintain|backport|release|guarantee|plan
            |bundle|merge)
    |we(?:'re|\ are)\ not\ (?:going\ to|planning|accepting|adding|interested)
    |we\ (?:have\ )?(?:dropped\ support|no\ plans|require)|we\ (?:intentionally|deliberately|purposely)
    |(?:is|are|it's|that's)\ (?:\w+\ )?(?:out\ of\ scope|by\ design|intentional|deliberate|not\ supported|unsupported
        |not\ planned|a\ non-goal)"""
_REASON = r"""(?:because|since|so\ that|due\ to|otherwise|reason|to\ avoid|to\ keep|in\ order\ to
    |as\ (?:it|we|they|that))\b"""
_DOUBT = r"""(?:if|unless|whether|maybe|perhaps|probably|might|seems?
    |i\ (?:don't\ )?(?:think|guess|assume|believe|wonder)|not\ sure|imo|afaik|iirc|this\ pr|here|yet)\b"""


def stated_decision(text: str) -> str:
    """Returns the words in which a comment decides something and says why, or nothing.

    A question, a doubt or a condition decides nothing. The reason may follow as the next sentence.
    """
    sentences = _SENTENCE_END.split(text.replace("\u2019", "'"))
    for index, sentence in enumerate(sentences):
        lower = sentence.lower()
        if not _is_whole(sentence) or not _compiled(_DECISION).search(lower) or _compiled(_DOUBT).search(lower):
            continue
        following = sentences[index + 1] if index + 1 < len(sentences) else ""
        if not _compiled(_REASON).search(lower) and _is_whole(following):
            return f"{sentence} {following}"
        if len(sentence.split()) >= _FEWEST_WORDS:
            return sentence
    return ""


def _is_whole(sentence: str) -> bool:
    """Says whether it is a statement that is no aside, and that an excerpt has not cut short."""
    is_aside = sentence.startswith(("(", "-"))
    return 0 < len(sentence) <= _LONGEST_SENTENCE and not is_aside and not sentence.endswith(("?", "…", ":"))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.VERBOSE)
