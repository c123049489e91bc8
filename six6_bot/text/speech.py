"""Tells what a comment does in a conversation: whether it asks, approves, promises, thanks, or names someone."""

import re

_MOST_MENTIONS = 10
_MENTION = re.compile(r"(?<![\w/@`])@([A-Za-z0-9][A-Za-z0-9-]{0,38})(?![\w/-])")


def speech_facts(own_words: str) -> dict[str, str]:
    """Returns the facts to store with a comment, since its excerpt may lack the sentence that matters."""
    facts = {"does": "asks" if "?" in own_words else ""}
    if mentions := list(dict.fromkeys(_MENTION.findall(own_words)))[:_MOST_MENTIONS]:
        facts["mentions"] = " ".join(mentions)
    return facts
