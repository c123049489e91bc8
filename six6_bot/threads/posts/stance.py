"""Tells whether a writer states some words, denies or doubts them, or leaves them open.

It goes by the grammar of their clause, so it is the same for a crash, a regression and lost data.
"""

from enum import Enum, auto

from six6_bot.text import lazy_re
from six6_bot.text.terms import words


class Stance(Enum):
    STATED = auto()
    UNSURE = auto()
    DENIED = auto()


# A comma inside a list, as in "no hang, crash or data loss", ends no clause.
_CLAUSE_END = lazy_re.compile(
    r"""(?ix) \ -\ | [.;:!?()\[\]|\u2014\u3002\uff0c] | ,(?![\w ,]{1,40}\bn?or\b)
        | \b(?: and | but | then | so | because | since | after | when | while | until )\b"""
)
_DENIAL = lazy_re.compile(
    r"""(?ix) \b(?: (?P<of_a_verb> \w+n['\u2019]t | not | never | cannot | doubt\w{0,3} | unlikely )
        | no\ longer | no | neither | nor | without | rather\ than | instead\ of | tests?\ (?:for|against)
        | kein\w{0,2} | ohne | sin | sans | pas\ de | не | без
        | if\ you\ (?:saw|see|got|get|had|have|experienced?|encounter(?:ed)?|are\ reporting) )\b
      | (?:不会|不會|没有|沒有|不再|不|未) $"""
)
_DENIED_AFTER = lazy_re.compile(
    r"(?i)(?:は|も)?(?:しない|しません|せず)| nicht ab|.(?:test\w{0,3}|suite|course|reporter|reporting)\b"
)
"""A denial that follows, or a noun of which the words are only the first half, as in "regression test"."""
_HEDGE = lazy_re.compile(r"(?i)\b(?:maybe|perhaps|possibl[ey]|might|whether|wonder\w{0,3}|avoid|prevent|against)\b")
_HEDGED_AFTER = lazy_re.compile(r"(?i) ?\?| (?:is|was|seems)(?: not|n['\u2019]t| unlikely)\b")
_INFLECTED = lazy_re.compile(r"(?i)\w+(?:[^\Ws]s|ed)\b")
_OPINION = lazy_re.compile(r"(?i)\W*(?:i|we)\b")
_WORDS_THAT_A_DENIED_VERB_REACHES = 2


def stance_of(before: str, claim: str, after: str) -> tuple[Stance, str]:
    """Returns the writer's stance on the words `claim`, which stand between the other two, and their whole clause."""
    # A claim such as "since 4f2a9c1" begins a clause of its own.
    ends = [end.end() for end in _CLAUSE_END.finditer(before + claim + after) if end.start() <= len(before)]
    start = before[max(ends, default=0) :]
    clause = f"{start}{claim}{_CLAUSE_END.split(after)[0]}".strip()
    if _DENIED_AFTER.match(after):
        return Stance.DENIED, clause
    stance = _by_denial(start, claim)
    is_hedged = _HEDGE.search(start) or _HEDGED_AFTER.match(after)
    return (Stance.UNSURE if stance is Stance.STATED and is_hedged else stance), clause


def _by_denial(start: str, claim: str) -> Stance:
    """Says whether the last denial in the start of a clause reaches the claim that follows."""
    denials = list(_DENIAL.finditer(start))
    if not denials:
        return Stance.STATED
    denial = denials[-1]
    if denial[0].lower() == "without" and len(denials) > 1:  # "It cannot save without a crash"
        return Stance.UNSURE
    last_of_a_list = start[denial.end() :].replace(",", " or ").rpartition(" or ")[2]
    between = [word for word in words(last_of_a_list) if not word.endswith("ly")]
    if not between:
        return Stance.DENIED
    # In "a file with no name crashes it" the denial is part of the subject, and another verb follows.
    has_own_verb = _INFLECTED.match(claim) or any(word.endswith("s") for word in between[1:])
    if has_own_verb and not _OPINION.match(start):
        return Stance.STATED
    is_reached = denial["of_a_verb"] and len(between) <= _WORDS_THAT_A_DENIED_VERB_REACHES
    return Stance.DENIED if is_reached else Stance.UNSURE
