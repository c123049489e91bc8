"""Finds private keys in their armour. The line that opens one is no secret unless key material follows it."""

import re

_ARMOUR = r"[A-Z\d\ ]{0,30} PRIVATE\ KEY (?:\ BLOCK)? -----"
_BASE64 = r"[A-Za-z\d+/]"
# Whatever a mail, a log or a string in code puts between two lines of a key.
_LINE_BREAK = r"(?: \\[nr] | [^\w/] ){0,60}?"
_SHORT_LINE = rf"(?: (?=MI[A-I] | {_BASE64}{{0,40}}\d) (?={_BASE64}{{0,20}}[A-Z]) {_BASE64}{{16}} | {_BASE64}{{40}} )"
# A whole line cannot be mistaken, so a log's prefix or the armour's own fields may stand before it.
_WHOLE_LINE = rf"(?<!{_BASE64}) (?={_BASE64}{{0,55}}[A-Z]) (?={_BASE64}{{0,55}}\d) {_BASE64}{{56}}"
_KEY_BLOCK = re.compile(
    rf"""-----BEGIN\ {_ARMOUR}
        (?: (?: (?: {_LINE_BREAK} {_SHORT_LINE} | [\s\S]{{0,160}}? {_WHOLE_LINE} ) {_BASE64}*+ =?=? )++
            (?: [\s\S]{{0,160}}? -----END\ {_ARMOUR} )?
          | (?:\r?\n|\\n) \ *+ {_BASE64}{{1,40}} =?=? (?:\s|\\n){{1,20}} -----END\ {_ARMOUR} )""",
    re.VERBOSE | re.ASCII,
)


def mask_key_blocks(text: str, mask: str) -> str:
    """Masks each private key, also one whose end is cut off, and leaves the text that follows it."""
    return _KEY_BLOCK.sub(mask, text)
