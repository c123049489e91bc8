"""Removes credentials from text.

Logs and strangers' text go through `redact` once, as they come in, which also guesses. All text goes through
`mask_secrets` before it is stored, prompted or shown. That takes only what is sure, so a writer's words stay whole.
"""

import re

from six6_bot.text.redact.address_passwords import mask_address_passwords
from six6_bot.text.redact.markup_secrets import mask_html_secrets, mask_table_secrets
from six6_bot.text.redact.named_secrets import mask_named_secrets
from six6_bot.text.redact.random_words import mask_random_words
from six6_bot.text.redact.secret_values import MASK as MASK
from six6_bot.text.redact.secret_values import is_words

# Placeholder keys such as "ollama" are ordinary words, and masking them would garble the evidence.
_SHORTEST_SECRET = 8
_registered_secrets: set[str] = set()

# The tokens of well-known services, and JWTs.
# A key in one case, or in hex, looks like a hash, so only its prefix gives it away.
_KNOWN_TOKEN = re.compile(
    r"""
      (?: \b | (?<=\\[nrt]) | (?<=%[2-7][\dA-F]) | (?<=\b_) )  # A word also begins after `\n`, `%3D` or emphasis.
        (?: gh[pousr]_[\w.-]{19,}\w | github_pat_\w{20,} | gl(?:pat|dt|rt|ptt)-[\w-]{20,}
          | sk-[\w-]{20,} | [sr]k_(?:live|test)_\w{16,} | gsk_\w{20,} | hf_[A-Za-z0-9]{30,} | tvly-[\w-]{16,}
          | npm_[A-Za-z0-9]{30,} | pypi-[\w-]{50,} | (?:xox[abeprs]|xapp)-[\w-]{10,}
          | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,} | GOCSPX-[\w-]{20,} | ya29\.[\w-]{20,}
          | SG\.[\w-]{16,}\.[\w-]{16,} | AGE-SECRET-KEY-1[A-Z0-9]{50,} | NRAK-[A-Z0-9]{27}
          | (?: shp(?:at|ca|pa|ss)_ | do[opr]_v1_ | dapi | sbp_ | rubygems_ | pul- | PMAK- | x(?:key|smtp)sib-
              | sntry[su]_ | shippo_(?:live|test)_ | pplx- | whsec_ ) [0-9a-f]{24}[\w-]*
          | (?:SK|(?<!-)key-)[0-9a-f]{32}\b | [0-9a-f]{32}-us\d\d?\b )
    | (?: (?<![\w-]) | (?<=\\[nrt]) | (?<=%[2-7][\dA-F]) ) eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}
    | (?<=hooks\.slack\.com/services/) [\w/]{20,}
    """,
    re.VERBOSE | re.ASCII,
)
# The cookies in a header, and the login that follows an option as in `curl -u name:password`.
# A pattern that begins with plain letters is found many times sooner.
_COOKIES = re.compile(
    r"""(ookie(?<=\b[Cc]ookie)["']?: ["']?)[\w.-]{1,60}=[^\s"';\\]{8,}+(?:; [\w.-]{1,60}=[^\s"';]*+)*+"""
)
_LOGIN = re.compile(r"""( -(?:u|-user)[ =]["']?)[\w.@-]{1,60}:(?!//|\$|[a-z-]*+[\s"']|\d{1,5}\b)[^\s"']{6,}+""")
_SECRET_FILE = re.compile(
    r"""\.git | \.env.* | .*\.env | \.(?:netrc|npmrc|pypirc|git-credentials|ssh|aws|gnupg)
      | id_(?:rsa|dsa|ecdsa|ed25519)
      | .*\.(?:pem|key|p12|pfx|jks|keystore|tfvars) | (?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?""",
    re.VERBOSE | re.IGNORECASE,
)

# A private key, also one whose end is cut off. Its opening line is no secret unless key material follows.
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


def register_secret(value: str) -> None:
    """Masks this exact value from now on, whether or not it looks like a secret."""
    if len(value) >= _SHORTEST_SECRET:
        _registered_secrets.add(value)


def is_secret_file(path: str) -> bool:
    """Returns whether the file, or a folder above it, has a name under which credentials are usually kept."""
    return any(_SECRET_FILE.fullmatch(part) for part in path.split("/"))


def mask_secrets(text: str) -> str:
    """Masks what is surely a secret: a registered value, a private key, a known kind of token, or a given password."""
    return _mask_credentials(_mask_registered(text), guess=False)


def has_secret(text: str) -> bool:
    """Says whether `mask_secrets` would take something out of the text, as it stands or on one line."""
    return any(mask_secrets(form) != form for form in (text, " ".join(text.split())))


def redact(text: str, *, mask_registered: bool = True) -> str:
    """Masks whatever may be a secret and, unless told not to, the values given to `register_secret`."""
    if mask_registered:
        text = _mask_registered(text)
    text = _mask_credentials(text, guess=True)
    for pattern in (_COOKIES, _LOGIN):
        text = pattern.sub(rf"\1{MASK}", text)
    return mask_random_words(text)


def _mask_registered(text: str) -> str:
    # Longest first, since one secret may contain another.
    for secret in sorted(_registered_secrets, key=len, reverse=True):
        text = text.replace(secret, MASK)
    return text


def _mask_credentials(text: str, *, guess: bool) -> str:
    text = _KEY_BLOCK.sub(MASK, text)
    text = mask_address_passwords(text, guess=guess)
    # Word by word is quicker, since `re` at once passes over a string that is too short for the pattern.
    if any(map(_KNOWN_TOKEN.search, text.split())):
        # A name such as `sk-learn-compatible-estimators` only starts as a token does.
        text = _KNOWN_TOKEN.sub(lambda token: token[0] if is_words(token[0]) else MASK, text)
    for mask in (mask_named_secrets, mask_table_secrets, mask_html_secrets):
        text = mask(text, guess=guess)
    return text
