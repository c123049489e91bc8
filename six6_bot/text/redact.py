"""Removes credentials from text before it is stored, prompted or shown."""

import re

from six6_bot.text.random_words import mask_random_words

MASK = "[redacted]"

# Placeholder keys such as "ollama" are ordinary words, and masking them would garble the evidence.
_SHORTEST_SECRET = 8
_registered_secrets: set[str] = set()

# Private keys, the tokens of well-known services, JWTs, and the user and password in an address.
# A key in one case, or in hex, looks like a hash, so only its prefix gives it away.
_CREDENTIAL = re.compile(
    r"""
    -----BEGIN\ [A-Z\ ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?----- [\s\S]*?
        (?:-----END\ [A-Z\ ]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----|\Z)
    | \b(?: gh[pousr]_[\w.-]{19,}\w | github_pat_\w{20,} | gl(?:pat|dt|rt|ptt)-[\w-]{20,}
          | sk-[\w-]{20,} | [sr]k_(?:live|test)_\w{16,} | gsk_\w{20,} | hf_[A-Za-z0-9]{30,} | tvly-[\w-]{16,}
          | npm_[A-Za-z0-9]{30,} | pypi-[\w-]{50,} | (?:xox[abeprs]|xapp)-[\w-]{10,}
          | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,} | GOCSPX-[\w-]{20,} | ya29\.[\w-]{20,}
          | SG\.[\w-]{16,}\.[\w-]{16,} | AGE-SECRET-KEY-1[A-Z0-9]{50,} | NRAK-[A-Z0-9]{27}
          | (?: shp(?:at|ca|pa|ss)_ | do[opr]_v1_ | dapi | sbp_ | rubygems_ | pul- | PMAK- | x(?:key|smtp)sib-
              | sntry[su]_ | shippo_(?:live|test)_ | pplx- | whsec_ ) [0-9a-f]{24}[\w-]*
          | (?:SK|key-)[0-9a-f]{32}\b | [0-9a-f]{32}-us\d\d?\b )
    | (?<![\w-]) eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}
    | (?<=hooks\.slack\.com/services/) [\w/]{20,}
    | (?<=://) [^\s/@:]{1,100}:[^\s/@]{1,1000} (?=@)
    """,
    re.VERBOSE | re.ASCII,
)
# A value that is given to a name such as `password`.
# It must hold a digit, which spares code such as `token = lexer.next_token()`.
_ASSIGNED_SECRET = re.compile(
    r"""((?:password|passwd|secret|token|(?:api|access|secret)[_-]?key)["']?\ ?[:=]\ ?["']?|\bbearer\ |\bbasic\ )
        (?=[\w+/.~=!$%*-]{0,200}\d)[\w+/.~=!$%*-]{12,}""",
    re.VERBOSE | re.IGNORECASE,
)
_SECRET_FILE = re.compile(
    r"""\.git | \.env.* | .*\.env | \.(?:netrc|npmrc|pypirc|git-credentials|ssh|aws|gnupg)
      | id_(?:rsa|dsa|ecdsa|ed25519)
      | .*\.(?:pem|key|p12|pfx|jks|keystore|tfvars) | (?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?""",
    re.VERBOSE | re.IGNORECASE,
)


def register_secret(value: str) -> None:
    """Masks this exact value from now on, whether or not it looks like a secret."""
    if len(value) >= _SHORTEST_SECRET:
        _registered_secrets.add(value)


def is_secret_file(path: str) -> bool:
    """Returns whether the file, or a folder above it, has a name under which credentials are usually kept."""
    return any(_SECRET_FILE.fullmatch(part) for part in path.split("/"))


def redact(text: str, *, mask_registered: bool = True) -> str:
    """Masks whatever looks like a secret and, unless told not to, the values given to `register_secret`."""
    if mask_registered:
        # Longest first, since one secret may contain another.
        for secret in sorted(_registered_secrets, key=len, reverse=True):
            text = text.replace(secret, MASK)
    text = _CREDENTIAL.sub(MASK, text)
    text = _ASSIGNED_SECRET.sub(rf"\1{MASK}", text)
    return mask_random_words(text, MASK)
