"""Judges a value that stands where a secret would: it may be one, or a placeholder, or ordinary words."""

import re

MASK = "[redacted]"
LATIN = r"!-~\xa1-\u024f€"
"""The characters that a password is typed in. In other scripts, the sentence often goes on with no space."""

_PLACEHOLDER = re.compile(
    r"""\\? (?: \$\\?[{(] | \$(?:[A-Z_][A-Z\d_]*+|[a-z_]++)(?!\w) | \{\{ | \{[\w.]*+\} | %\( | %s\b | %[A-Z_]++%
              | <[\w\\ -]*+(?:>|$) | &lt; | \[redacted | (?:[*xX.•…]\\?){3,}+(?!\w) )""",
    re.VERBOSE,
)
_SEPARATOR = re.compile(r"[-_./:\\\s]")
_WORD_OR_NUMBER = re.compile(r"(?:[a-z]{1,15}|[A-Z]{1,15}|[A-Z][a-z]{1,14})?\d{0,3}|\d{4}")
_DIGIT_OR_SYMBOL = re.compile(r"[\d!#$%&*+@^]")
_ONLY_LATIN = re.compile(f"[{LATIN}]+")
_LETTER = re.compile(r"[A-Za-z]")
_SHORTEST_SCRAMBLE = 7


def is_placeholder(value: str) -> bool:
    """Says whether it only stands for a secret, as `$TOKEN`, `<password>` and `***` do."""
    return _PLACEHOLDER.match(value) is not None


def is_words(value: str) -> bool:
    """Says whether it is made of words and short numbers, as `x86_64-unknown-linux-gnu` and `YOUR_TOKEN` are."""
    return all(_WORD_OR_NUMBER.fullmatch(part) for part in _SEPARATOR.split(value))


def is_scrambled(value: str) -> bool:
    """Says whether it mixes letters with digits or symbols, over a longer stretch than `sha256` or `x86` does."""
    parts = (
        part for part in _SEPARATOR.split(value) if len(part) >= _SHORTEST_SCRAMBLE and _ONLY_LATIN.fullmatch(part)
    )
    return any(_LETTER.search(part) and _DIGIT_OR_SYMBOL.search(part.rstrip("!")) for part in parts)
