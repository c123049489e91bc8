"""Finds words that look drawn at random, as the keys of most services do."""

import re

from six6_bot.text.redact.secret_values import MASK

_SHORTEST_WORD = 24
_LEAST_SHARE_OF_EACH_CASE = 0.12
_MOST_READABLE_SHARE = 0.62
_MOST_SEPARATOR_SHARE = 0.15
"""Base64 has one separator in 32 characters. A name such as `Qwen3-235B-A22B-FP8` has far more."""
_LONGEST_READABLE_WORD = 16
_SEPARATORS = "/._-+~"
_LONG_WORD = re.compile(rf"(?<![A-Za-z0-9/._+~-])[A-Za-z0-9/._+~-]{{{_SHORTEST_WORD},}}")
_HEX_OR_NUMBER = re.compile(r"(?<![A-Za-z0-9])(?:0x)?(?:[0-9a-f]{7,}+|[0-9A-F]{7,}+)(?![A-Za-z0-9])|[0-9]{5,}")
_LETTERS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{4,}(?![a-z])")
_PLAIN_PATH_PART = re.compile(r"(?<![^/.])[a-z]{4,}+(?![^/.])|(?<=\.)[a-z]{2,3}$")
_VOWEL = re.compile(r"[aeiouy]")
_UNPRONOUNCEABLE = re.compile(r"[^aeiouy]{5}|q[^ul]|[jvwxz][jqvxz]|[^aeioubdn]j|[jv][^aeiouy]|[bcdfghkmp][qvxz]")
_UNBLOCK_LINK = "/secret-scanning/unblock-secret/"
"""Is in the link with which a maintainer lets a refused push through. Its id opens nothing for anyone else."""


def mask_random_words(text: str) -> str:
    """Masks each random-looking word of 24 or more characters that has both cases and a digit."""
    return _LONG_WORD.sub(lambda match: _masked(match[0], _SEPARATORS), text)


def _masked(word: str, separators: str) -> str:
    """Masks the whole word if it is random, or else its random parts, cut at one separator after another."""
    if len(word) < _SHORTEST_WORD or word.islower() or _UNBLOCK_LINK in word:
        return word
    is_path = word.startswith("//") or any(map(_is_readable, _PLAIN_PATH_PART.findall(word)))
    without_full_stop = word.rstrip(".")
    if not is_path and _looks_random(without_full_stop):
        return MASK + word[len(without_full_stop) :]
    if not separators:
        return word
    separator = separators[0]
    return separator.join(_masked(part, separators[1:]) for part in word.split(separator))


def _looks_random(word: str) -> bool:
    """Says whether too little of the word can be read as names, numbers and hashes."""
    if len(word) < _SHORTEST_WORD or not any(map(str.isdigit, word)):
        return False
    capitals = sum(map(str.isupper, word))
    small_letters = sum(map(str.islower, word))
    if min(capitals, small_letters) <= _LEAST_SHARE_OF_EACH_CASE * (capitals + small_letters):
        return False
    separator_count = sum(map(word.count, _SEPARATORS))
    if separator_count > _MOST_SEPARATOR_SHARE * len(word):
        return False
    without_numbers = _HEX_OR_NUMBER.sub("", word)
    readable = len(word) - len(without_numbers)
    readable += sum(len(letters) for letters in _LETTERS.findall(without_numbers) if _is_readable(letters.lower()))
    return readable < _MOST_READABLE_SHARE * (len(word) - separator_count)


def _is_readable(letters: str) -> bool:
    if len(letters) > _LONGEST_READABLE_WORD:
        return False
    return bool(_VOWEL.search(letters)) and not _UNPRONOUNCEABLE.search(letters)
