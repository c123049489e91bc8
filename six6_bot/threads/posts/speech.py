"""Tells what a comment does in a conversation: whether it asks, approves, promises, thanks, or names someone.

The phrases are English. In another language only question marks and mentions are understood, and a reply that is not
understood counts as an answer. That errs towards showing a thread.
"""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from six6_bot.text import lazy_re
from six6_bot.text.courtesy import has_reservation, without_courtesy, without_greeting


class Act(StrEnum):
    """Something that a comment does. The values are stored."""

    ASKS = "asks"
    """It asks a question, or asks someone to do something."""
    REMINDS = "reminds"
    """It asks for news or for a review, and for nothing else in that sentence."""
    APPROVES = "approves"
    PROMISES = "promises"
    """Its writer says that they will do something."""
    DELIVERS = "delivers"
    """Its writer says that they have done something."""
    THANKS = "thanks"
    """It says nothing but thanks or "I see"."""
    SOLVED = "solved"
    PERSISTS = "persists"
    """It says that a trouble still happens, or is back."""
    CONFIRMS = "confirms"
    """Its writer has the trouble too."""
    CONFLICTS = "conflicts"
    """It says that a pull request must be rebased."""
    DEFERS = "defers"
    """It says that the thread waits for something else."""
    SHOWS = "shows"
    """It has a block of code or output, a file, or a link to one."""


_MOST_MENTIONS = 10
_READ_AT_EACH_END = 1500
_LONGEST_THANKS = 160

_MENTION = lazy_re.compile(r"(?<![\w/@`])@([A-Za-z0-9][A-Za-z0-9-]{0,38})(?![\w/-])")
_SPOKEN_OF = lazy_re.compile(
    r"\b(?:as|by|of|from|with|per|like|thanks(?: to)?,?|thank you,?) @[\w-]{1,39}"
    r"|@[\w-]{1,39}(?:'s| (?:said|says|wrote|mentioned|suggested|pointed|noted|described))\b"
)
"""A mention that speaks of a person, and not to them."""
_LINK_OR_CODE = lazy_re.compile(r"https?://\S{1,500}|`[^`\n]{1,200}`")
_STRUCK_OUT = lazy_re.compile(r"~~[^~\n]{1,500}~~")
_LINK_TO_A_FILE = lazy_re.compile(r"https?://(?!github\.com/)|/(?:files|assets)/")
_SENTENCE_END = lazy_re.compile(r"(?<=[.!?])\s+|(?<=[。\uff1f])|\n")
_DENIAL_OR_CONDITION = lazy_re.compile(
    r"(?:\b(?:not?|never|if|once|when|until|unless|whether|should|hope\w*)\b|n't)[^,;]*$"
)
_ACKNOWLEDGEMENT = lazy_re.compile(
    r"\b(?:ok(?:ay)?|ah+|oh|i see|got it|understood|makes sense|fair enough|good to know|sounds good|great|cool"
    r"|awesome|perfect|nice|no (?:problem|worries)|that)\b|@[\w-]+"
    r"|\bthank[^.;!\n]{1,50}? for (?:the|your|\w+ing)\b[^.,;!\n]{0,60}"
)
_CALL = lazy_re.compile(r"(?<!\w)@\u200b?[\w/-]+")
"""A mention. In a stored excerpt a zero-width space follows the @, so that quoting it notifies nobody."""
_ASSENT = lazy_re.compile(
    r"\b(?:(?:concept|approach|code|review|tested|cr|re)[ -]){0,3}(?:re|ut|cr|t){0,2}ack\b"
    r"|(?:https:\S{1,200}/)?\b[0-9a-f]{7,40}\b"
)
"""An ACK, as some projects write an approval, and its commit. tACK is tested, utACK untested, crACK code-reviewed.

Any other word before it is further words, and so is quoted: it may take the approval back.
"""


def _whole_words(phrases: str) -> re.Pattern[str]:
    """A phrase begins where no word goes on, or at one of a few signs."""
    return lazy_re.compile(rf"(?x)(?<!\w(?![@,:;]))(?:{phrases})(?!\w)")


# Each pattern is matched against one sentence in lower case. They are verbose, so a space that counts is escaped.
_REMINDER = _whole_words(r"""any\ (?:updates?|news|progress|eta)|(?:what's|what\ is)\ the\ status|ping|bump|ptal
    |ready\ for\ (?:a\ |another\ |re-?)?(?:review|merg\w+)|(?:take|have)\ (?:a|another)\ look
    |(?:please|anyone|someone|you)\ (?:\w+\ )?(?:re-?)?(?:review|merge)|(?:be|get|this)\ (?:merged|reviewed)""")
_REQUEST = _whole_words(r"""
    (?:^|[,:;]\ |@[\w-]+\ )(?:please|pls|plz|try|(?:can|could|would|will)\ you)|please\ (?!note|ignore)\w+
    |let\ (?:me|us)\ know(?!\ if\ (?:\w+\ ){0,4}(?:anything|any|else|questions?|help|problems?|issues?|again)\b)
    |(?:we|i)(?:'d|'ll|\ would|\ will)?\ need\ (?:a|an|the|more|some)|wdyt
    |merge\ (?:\w+\ )?(?:once|if|when|after)|(?:once|if|when|after)\ [^.]{1,80}(?:'ll|\ will|\ can)\ merge
    |you(?:'ll|\ will)?\ need\ to|^needs?\ (?:a|more)""")
_PROMISE_FOR_LATER = _whole_words(r"(?:if|once|when)\ (?!you)[^,;.]{1,80}\ i(?:'ll|\ will)\ (?!not)\w+")
_PHRASES = {
    Act.APPROVES: r"""lgtm|looks?\ (?:good|great|fine)\ to\ me|^(?:this\ |it\ )?looks\ (?:good|great)(?=\W*$|,\ thank)
        |(?<!concept\ )(?<!approach\ )(?<!concept-)(?<!weak\ )(?<!almost\ )(?<!almost-)(?:re-?)?(?:ut|cr|t)?ack(?!\w|')
         (?!\ (?:\w+\ )?(?:the|your)\ )  # With an object, it agrees with that alone.
        |good\ to\ (?:go|merge)|ship\ it|^approved""",
    Act.PROMISES: r"""(?:i(?:'ll|\ will|\ shall|\ plan\ to|\ intend\ to|(?:'m|\ am)\ (?:going\ to|gonna)
        |\ still\ need\ to)|^gonna|^will|let\ me)
        \ (?!not|never|need|say|admit|note|point|agree|know|leave|this|it\b|you|the\b|be\ (?!\w+ing))\w+
        |(?:,\ will|we'll|we\ will)\ (?:do|fix|try|update|change|look|take|review|investigate)
        |still\ working\ on|(?:patch|fix|pr)\ (?:is\ )?(?:underway|incoming|coming|on\ the\ way)
        |i(?:'m|\ am)\ (?:still\ )?(?:working|looking)\ (?:on|into)|^working\ on
        |^on\ it|still\ (?:a\ )?(?:wip|work\ in\ progress)""",
    Act.DELIVERS: r"""^(?:done|fixed|updated|rebased|addressed|added|changed|removed|pushed|attached)
        |here(?:'s|\ is|\ are)|i(?:'ve|\ have)?\ (?:just\ |now\ |also\ )?(?:fixed|updated|rebased|addressed|added
        |changed|removed|pushed|attached|tried|tested|made|ran|bisected)""",
    Act.SOLVED: r"""(?:that|this|it|which)\ (?:\w+ly\ )?(?:fixed|fixes|solved|solves|resolved|resolves|did\ the\ trick)
        |(?:that|this|it)\ work(?:s|ed)(?=\W*$|,?\ thank|\ (?:perfectly|great|for\ me))|never\ ?mind|nvm|false\ alarm
        |(?:works?|working)\ (?:\w+\ ){0,2}now|(?:issue|problem|bug)\ (?:is|was|seems)\ (?:\w+\ )?(?:gone|fixed|solved
        |resolved)|no\ longer\ (?:happens|occurs|reproduce)|(?:can|could)\ be\ closed|feel\ free\ to\ close
        |figured\ (?:it|this)\ out|the\ (?:problem|issue|cause)\ was|\d+\ fix(?:es|ed)\ (?:this|it)
        |i\ (?:\w+\ ){0,3}(?:solved|resolved)\ (?:it|this|the)|compiles?\ now""",
    Act.PERSISTS: r"""still\ (?:\w+\ )?(?:happen|occur|see(?!m)|get|have\ (?:this|the)|having|experienc|facing
        |broken|fail|crash|present|persist|reproduc|exists?|there|hit|run\w*\ into|an\ issue|a\ problem|the\ same
        |(?:not|does\ ?n[o']t)\ work)\w*|(?:is|isn't|was)\ (?:still\ )?not\ (?:\w+\ )?(?:fixed|resolved|solved)
        |(?:issue|problem|bug|error|crash)\ (?:persists|is\ back|remains|reappeared|came\ back)
        |(?:happening|broken|happens)\ again|(?:please|be|you|we)\ re-?open\w*""",
    Act.CONFIRMS: r"""same\ (?:here|issue|problem|error|thing|for\ me)|me\ too|confirmed|reproduced
        |(?:can|could)\ (?:also\ )?(?:confirm|repro\w*)|(?:also|too)\ (?:see(?!m)|hav|get|experienc|affect)\w*""",
    Act.CONFLICTS: r"""needs?\ (?:an?\ |to\ be\ )?rebas\w+|(?:please|you)\ rebase|unmergeable
        |(?:has|have|resolve|fix)\ (?:\w+\ ){0,2}conflicts|conflicts\ with\ the\ (?:target|base)\ branch""",
    Act.DEFERS: r"""blocked\ (?:by|on)|(?:a|the)\ block(?:er|ing\ (?:pr|issue))|i(?:'ll|\ will)\ (?:just\ )?wait
        |i(?:'m|\ am)\ (?:\w+\ )?busy|(?:don't|not)\ have\ (?:the\ |much\ )?time|on\ hold|postponed
        |(?:do\ not|don't)\ merge|supersede[sd]|in\ favou?r\ of\ \#\d+
        |(?:wait(?:ing)?|depends)\ (?:for|on|until)\ (?:\w+\ ){0,2}(?:\#\d+|upstream)""",
}
_ACTS = {act: _whole_words(phrases) for act, phrases in _PHRASES.items()}
_CALL_FOR_ATTENTION = _whole_words(r"ping|bump|ptal|please|ready\ for")


class Speech(NamedTuple):
    acts: tuple[Act, ...]
    addresses: tuple[str, ...]
    """The people who are named in a sentence that asks something, or who were spoken to before it."""


def speech_of(own_words: str) -> Speech:
    """Returns what a comment does. That is stored with it, since its excerpt may lack the sentence that matters."""
    text = own_words
    if len(text) > 2 * _READ_AT_EACH_END:
        text = f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}"
    text = _STRUCK_OUT.sub("_", _LINK_OR_CODE.sub("_", text)).replace("\u2019", "'").lower()
    acts: set[Act] = set()
    addressed: list[str] = []
    has_more_to_do = False
    for line in text.split("\n"):
        called: list[str] = []
        for sentence in _SENTENCE_END.split(line.strip()):
            sentence_acts = _acts_of(" ".join(sentence.split()).strip(" *_-"))
            acts |= sentence_acts
            if sentence_acts & {Act.PROMISES, Act.DELIVERS}:
                has_more_to_do = Act.PROMISES in sentence_acts
            named = _MENTION.findall(_SPOKEN_OF.sub(" ", sentence)) if "@" in sentence else []
            if sentence_acts & {Act.ASKS, Act.REMINDS}:
                addressed += called + named
            elif sentence.startswith("@") or without_greeting(sentence) != sentence:
                called = named
    if has_more_to_do:  # "Fixed the first. I will look at the second" leaves the next step with its writer.
        acts.discard(Act.DELIVERS)
    if not acts and _is_only_thanks(text):
        acts.add(Act.THANKS)
    return Speech(tuple(sorted(acts)), tuple(dict.fromkeys(addressed))[:_MOST_MENTIONS])


def shows_something(body: str, own_words: str) -> bool:
    """Says whether a post brings code, output or a file. Of links into GitHub, only an upload is one."""
    return "```" in body or _LINK_TO_A_FILE.search(own_words) is not None


def sentence_that(acts: tuple[Act, ...], text: str) -> str:
    """Returns the last sentence of a text that does one of these, or nothing. It is what a reader needs quoted."""
    last_first = [sentence.strip() for sentence in reversed(_SENTENCE_END.split(text))]
    return next((each for each in last_first if any(act in speech_of(each).acts for act in acts)), "")


@lru_cache(maxsize=4096)
def further_words(excerpt: str) -> tuple[str, ...]:
    """Returns the sentences of a post that say more than "LGTM", "Concept ACK" or "thanks"."""
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(excerpt)]
    return tuple(sentence for sentence in sentences if not _only_agrees(sentence.lower()))


def _only_agrees(sentence: str) -> bool:
    rest = _ACTS[Act.APPROVES].sub(" ", _ASSENT.sub(" ", _CALL.sub(" ", sentence)).strip())
    rest = without_courtesy(_ACKNOWLEDGEMENT.sub(" ", rest), agreeing=True)
    return not has_reservation(sentence) and not any(character.isalnum() for character in rest)


def called_in(excerpt: str) -> list[str]:
    """Returns the people and teams of a post that has at most one word beside their names, as "cc @ann" has."""
    if len(_CALL.sub(" ", excerpt).split()) > 1:
        return []
    return [mention.strip("@\u200b").lower() for mention in _CALL.findall(excerpt)]


def _acts_of(sentence: str) -> set[Act]:
    if not sentence:
        return set()
    is_question = sentence.rstrip(")\"'!*_").endswith(("?", "\uff1f", "\u061f"))
    acts = set()
    for act, phrases in _ACTS.items():
        # "Is it still broken?" claims nothing, and "Can you rebase?" does.
        if (act in (Act.CONFLICTS, Act.DEFERS) or not is_question) and _asserts(phrases, sentence):
            acts.add(act)
    if not is_question and _PROMISE_FOR_LATER.search(sentence):
        acts.add(Act.PROMISES)
    if _REMINDER.search(sentence) and Act.PROMISES not in acts and (is_question or _calls(sentence)):
        acts.add(Act.REMINDS)
    elif is_question or _REQUEST.search(sentence):
        acts.add(Act.ASKS)
    return acts


def _calls(sentence: str) -> bool:
    """Says whether a sentence that is no question still calls for someone's attention."""
    return _asserts(_CALL_FOR_ATTENTION, sentence)


def _asserts(phrases: re.Pattern[str], sentence: str) -> bool:
    """Says whether the sentence has one of the phrases, with no "not" or "if" before it in the same clause."""
    match = phrases.search(sentence)
    if match is None:
        return False
    return not _DENIAL_OR_CONDITION.search(sentence[max(0, match.start() - 60) : match.start()])


def _is_only_thanks(text: str) -> bool:
    """Says whether nothing is left of a short text without its polite words. An empty one may be a log or a picture."""
    if not text.strip(" \n_") or len(text) > _LONGEST_THANKS or "_" in text.split():
        return False
    rest = without_courtesy(" ".join(_ACKNOWLEDGEMENT.sub(" ", text).split()))
    return not any(character.isalnum() for character in rest)
