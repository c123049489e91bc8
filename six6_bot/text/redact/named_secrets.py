"""Finds a secret by the name that it is given to: in a variable, a field, an option, a query or a header."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from six6_bot.text.redact.secret_values import LATIN, MASK, is_placeholder, is_scrambled, is_words

_KINDS_OF_KEY = ("api", "access", "private", "master", "signing", "encryption", "account", "license", "auth", "app")
_NAMES = {
    "header": "authorization",
    "scheme": "bearer|basic",
    "password": "pass(?:word|wd|phrase)",
    "secret": "secret|token|" + "|".join(f"{kind}[_.-]?key" for kind in _KINDS_OF_KEY),
    "doubtful": "pass|pwd|pw|auth|credentials?|sig(?:nature)?|session[_-]?id",
    "any key": "key",
}
"""Every name that is looked for. The search is quickest while each begins with a plain letter."""
_ANY_NAME = re.compile("|".join(_NAMES.values()))
_QUOTE = r"""(?:\\?["'`])?"""
_GAP = r"[\ \t\xa0]{0,30}"
_COLON = r"\*{0,2} :(?!:) (?:\*\*?(?=\ ))?"
"""With the end of Markdown's emphasis on either side, as in `**Password:**`."""
_NAME_AND_SIGN = re.compile(
    rf"""(?: (?P<header> (?:{_NAMES["header"]}) {_QUOTE} \]? \ ? (?:{_COLON}|,|=>?) \ {{0,3}}
                         {_QUOTE} (?:[a-z][\w-]{{2,19}}\ )? )
           | (?P<scheme> \b (?:{_NAMES["scheme"]})\  (?: (?<!basic\ ) | (?=[a-z\d+/]{{6,200}}=) ) )
           | (?: (?P<password> {_NAMES["password"]} ) | {_NAMES["secret"]}
               | (?P<doubtful> (?<![a-z]) (?:{_NAMES["doubtful"]}) | (?<=_) (?:{_NAMES["any key"]}) ) )
             (?-i: (?![a-z]) (?!(?<=[A-Z])[A-Z]) ) (?P<ending> [\w-]{{0,30}}+ )
             (?P<sign> {_QUOTE} \]? {_GAP} (?: := | =>? | {_COLON} ) (?!=) {_GAP} | > | \ is\ | \ )
         )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_START_OF_NAME = re.compile(r"(?<![\w-])<?[\w-]{0,40}+\Z", re.ASCII)
_LONGEST_START_OF_NAME = 40
_ENDING_OF_ANOTHER_THING = re.compile(
    r"(?i)(?:file|path|dir|name|id|ur[il]|type|count|len|length|size|env|field|error|exception|arn|ref|version|_at)$"
)
_QUOTED_VALUE = re.compile(r"""(?:(\\?["'`])|[“\u2018])(?![\s,)}])(?P<value>(?:(?!(?(1)\1|[”\u2019]))\\?.)*+)""")
# A bare value ends where a string, an element or a list's next field does, and not at any other symbol.
_BARE_VALUE = re.compile(
    rf"""(?P<value>(?:(?!\\[n"]|["'`](?:[\s,;:)\]}}]|$)|</|[&;,][a-zA-Z_]{{2,30}}=)[{LATIN}])*+)"""
)
_CLOSING_PUNCTUATION = ".,;:)]}'\"`\\"
_CODE = re.compile(
    r"""[&*!]? [A-Za-z_]\w*+ (?: (?:\.|::|->) [A-Za-z_]\w*+ )*+ !? [(\[<] (?: [a-z]?["'] | [\w.,&*=(\[<>\])-]*+$ )
      | \(? [a-z_]\w*+ (?: \.[a-z_]\w*+ )++ \( | [a-z_]++ (?: (?:\.|::|->) [a-z_]++\d? )++ $
      | [a-z]["'] | [(\[{] (?: ["'{] | [a-z_.,]*+$ )""",
    re.VERBOSE,
)
_PATH_OR_VERSION = re.compile(r"[~.]{0,2}/[a-z.]++[/_-]|[A-Z]:\\|\w++://|[v^~]?\d++\.\d++(?:\.|$)")
_NAME_IN_CODE = re.compile(r"(?i)(?:[a-z]++_)*+(?:none|null|nil|true|false|undefined|password|passwd|secret|token|key)")
_SHORT_FOR_PASSWORD = ("pass", "pwd", "pw", "Pass", "Pwd", "PASS", "PWD", "PW")
_LONGEST_LOOK = 200
"""A value is judged by its start, so that a flood of names takes linear time."""
_SHORTEST_PASSWORD = 4
_SHORTEST_PASSWORD_WITH_DIGIT = 6
_SHORTEST_KEY = 8
_SHORTEST_SURE_KEY = 12
_SHORTEST_DOUBTFUL_KEY = 16


class _Assignment(NamedTuple):
    """A secret-like name with the start of its value."""

    match: re.Match[str]
    name: str
    value: str
    is_quoted: bool
    ends_line: bool

    @property
    def is_possible(self) -> bool:
        """Whether anything is given to the name that is not plainly code, a path or a placeholder."""
        if is_placeholder(self.value) or _NAME_IN_CODE.fullmatch(self.value):
            return False
        if _PATH_OR_VERSION.match(self.value) or (not self.is_quoted and _CODE.match(self.value)):
            return False
        if _ENDING_OF_ANOTHER_THING.search(self.match["ending"] or ""):
            return False
        sign = (self.match["sign"] or "").replace("*", "")
        if sign == ">":
            return self.name.startswith("<")
        if sign == " ":
            return self.name == "password" or (self.name.startswith("--") and not self.match["doubtful"])
        if sign == " is ":
            return self._is_password
        # Test runners print `PASS: name`.
        return sign != ": " or self.name.lower().rpartition("-")[2] != "pass"

    @property
    def is_sure(self) -> bool:
        """Whether nobody would take it for anything but a secret."""
        if self.match["header"]:
            has_scheme = self.name.rstrip()[-1].isalnum()
            is_credential = not is_words(self.value) if has_scheme else is_scrambled(self.value)
            return is_credential and len(self.value) >= _SHORTEST_KEY
        if self.match["doubtful"] or self._is_prose or not is_scrambled(self.value):
            return False
        return self._is_password or len(self.value) >= _SHORTEST_SURE_KEY

    @property
    def is_likely(self) -> bool:
        """Whether it is safer masked, in text whose author cannot be told."""
        value = self.value
        if self.match["scheme"]:
            return len(value) >= _SHORTEST_KEY and not is_words(value)
        if self.match["doubtful"] and not self._is_password:
            return len(value) >= _SHORTEST_DOUBTFUL_KEY and is_scrambled(value) and not self._is_lookup_key
        if is_scrambled(value):
            return True
        if self._is_prose:
            return False
        shortest = _SHORTEST_PASSWORD_WITH_DIGIT if self._is_password else _SHORTEST_SURE_KEY
        if len(value) >= shortest and " " not in value and any(map(str.isdigit, value)):
            return True
        return len(value) >= (_SHORTEST_PASSWORD if self._is_password else _SHORTEST_KEY) and self._is_setting

    @property
    def _is_password(self) -> bool:
        return bool(self.match["password"]) or self.match["doubtful"] in _SHORT_FOR_PASSWORD

    @property
    def _is_lookup_key(self) -> bool:
        """Whether it is a name such as `sort_key` or `CACHE_KEY`, whose value is often a hash and no secret."""
        return self.match["doubtful"].lower() == "key" and (not self.name.isupper() or "CACHE" in self.name)

    @property
    def _is_prose(self) -> bool:
        return self.match["sign"] in (" ", " is ") and not self.name.startswith("--")

    @property
    def _is_setting(self) -> bool:
        """Whether the form alone shows that the value is data, so that even a plain word is the secret."""
        sign = self.match["sign"]
        if self.match["header"]:
            return False
        is_variable = self.name.isupper() and (sign == "=" or ("_" in self.name and self.ends_line))
        if is_variable or not self._is_password:
            return is_variable or (sign == "=" and not is_words(self.value))
        if self.is_quoted or sign in ("=", ">"):
            return True
        is_yaml = sign.strip() == ":" and self.ends_line
        return is_yaml and (len(self.value) >= _SHORTEST_SURE_KEY or self.value.isdigit())


def mask_named_secrets(text: str, *, guess: bool) -> str:
    """Masks the values that are surely secrets. A `guess` also takes those that are likely to be."""
    parts = []
    position = 0
    for match in _names_with_signs(text):
        if match.start() < position:
            continue
        assignment = _assignment_at(match)
        if assignment.is_possible and (assignment.is_sure or (guess and assignment.is_likely)):
            start, end = _value_span(text, match.end(), len(text))
            parts += [text[position:start], MASK]
            position = end
    return "".join([*parts, text[position:]])


def _names_with_signs(text: str) -> Iterator[re.Match[str]]:
    """Tries the long pattern only where a name stands. A search that need not ignore case finds those far sooner."""
    lower = text.encode("ascii", "replace").decode().lower()  # Lowering other letters could change the length.
    position = 0
    while name := _ANY_NAME.search(lower, position):
        position = name.start() + 1
        if match := _NAME_AND_SIGN.match(text, name.start()):
            position = match.end()
            yield match


def _assignment_at(match: re.Match[str]) -> _Assignment:
    text = match.string
    before = _START_OF_NAME.search(text[max(0, match.start() - _LONGEST_START_OF_NAME) : match.start()])
    name = (before[0] if before else "") + match[0].removesuffix(match["sign"] or "")
    start, end = _value_span(text, match.end(), match.end() + _LONGEST_LOOK)
    ends_line = text[end : end + 1] in ("", "\n", "\r")
    return _Assignment(match, name, text[start:end], is_quoted=start > match.end(), ends_line=ends_line)


def _value_span(text: str, start: int, limit: int) -> tuple[int, int]:
    """Returns where the value that begins here lies, without its quotes or the punctuation after it."""
    if quoted := _QUOTED_VALUE.match(text, start, limit):
        return quoted.span("value")
    bare = _BARE_VALUE.match(text, start, limit)
    return start, start + len(bare[0].rstrip(_CLOSING_PUNCTUATION) if bare else "")
