"""Finds the sentence in which a maintainer states a decision or a policy, with the reason that goes with it."""

import re

from six6_bot.text import lazy_re

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+")
_CLAUSE_END = re.compile(r"[.,;:!)](?:\s|$)")
_ASIDE = re.compile(r"\s\([^()]*\)")
_LONGEST_SENTENCE = 300
_FEWEST_WORDS = 6
_MOST_WORDS_BEFORE_WE = 2

# These are matched against one sentence in lower case. They are verbose, so a space that counts is escaped.
_DECISION = lazy_re.compile(
    r"""(?x)\b(?:we(?:'ve|\ have)?\ (?:\w+ly\ |already\ )?(?:decided|agreed|chose|settled\ on)
    |(?:decision|policy|our\ rule)\ (?:is|was)
    |we\ (?:\w+ly\ )?(?:do\ not|don't|will\ not|won't|no\ longer|never|only|(?:are\ not|aren't)\ going\ to)
        \ (?:\w+ly\ )?(?:support|accept|allow|add|ship|provide|maintain|backport|release|guarantee|plan|bundle|merge)
    |we\ (?:have\ )?(?:dropped\ support|no\ plans|require)|we\ (?:intentionally|deliberately|purposely)
    |(?:is|are|it's|that's)\ (?:\w+\ )?(?:out\ of\ scope|by\ design|intentional|deliberate|not\ supported|unsupported
        |not\ planned|a\ non-goal))\b"""
)
_REASON = lazy_re.compile(r"\b(?:because|since|so that|due to|otherwise|to avoid|in order to)\b")
_VIEW = lazy_re.compile(r"\b(?:i (?:don't )?(?:think|guess|assume|believe|wonder)|not sure|imo|afaik|iirc)\b")
_DOUBT = lazy_re.compile(
    rf"{_VIEW.pattern}|\b(?:if|unless|whether|maybe|perhaps|probably|might|seems?|this pr|here|yet)\b"
)


def stated_decision(text: str) -> str:
    """Returns the words in which a comment decides something and says why, or nothing.

    A question, a doubt, a condition or an aside decides nothing. The reason may follow as the next sentence.
    """
    sentences = _SENTENCE_END.split(text.replace("\u2019", "'"))
    for index, sentence in enumerate(sentences):
        if not _is_whole(sentence) or not _decides(sentence):
            continue
        following = sentences[index + 1] if index + 1 < len(sentences) else ""
        if not gives_reason(sentence) and _is_whole(following):
            return "" if _VIEW.search(following.lower()) else f"{sentence} {following}"
        if len(sentence.split()) >= _FEWEST_WORDS:
            return sentence
    return ""


def _decides(sentence: str) -> bool:
    """The decision must be what the sentence says. "That is why we chose it" only mentions one."""
    lower = _ASIDE.sub("", sentence.lower())
    decision = _DECISION.search(lower)
    if decision is None or _DOUBT.search(sentence.lower()):
        return False
    start_of_clause = _CLAUSE_END.split(lower[: decision.start()])[-1]
    words_before = start_of_clause.split()
    if decision[0].startswith("we") and len(words_before) > _MOST_WORDS_BEFORE_WE:
        return False
    # "I assumed that it is by design" is one person's belief.
    return "i" not in words_before and not _REASON.search(start_of_clause)


def gives_reason(text: str) -> bool:
    """Says whether a text's first sentence says why. A later one may explain something else."""
    return _REASON.search(_SENTENCE_END.split(text)[0].lower()) is not None


def policy_in(text: str) -> str:
    """Returns the clause in which "we" do or refuse something, such as "we don't maintain these files", or nothing."""
    decision = _DECISION.search(text.lower())
    if decision is None or not decision[0].startswith("we"):
        return ""
    return _CLAUSE_END.split(text.lower()[decision.start() :])[0]


def _is_whole(sentence: str) -> bool:
    """Says whether it is a statement that is no aside, and that an excerpt has not cut short."""
    is_aside = sentence.startswith(("(", "-"))
    return 0 < len(sentence) <= _LONGEST_SENTENCE and not is_aside and not sentence.endswith(("?", "…", ":"))
