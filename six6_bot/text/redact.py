"""Removes credentials from text before it is stored, prompted or shown."""

import re

MASK = "[redacted]"

# Placeholder keys such as "ollama" are ordinary words, and masking them would garble the evidence.
_SHORTEST_SECRET = 8
_known_secrets: set[str] = set()

# Private keys, the tokens of well-known services, JWTs, and the user and password in an address.
_CREDENTIAL = re.compile(
    r"""
    -----BEGIN\ [A-Z\ ]*PRIVATE\ KEY-----[\s\S]*?(?:-----END\ [A-Z\ ]*PRIVATE\ KEY-----|\Z)
    | \b(?: gh[pousr]_[\w.-]{19,}\w | github_pat_\w{20,} | glpat-[\w-]{20,}
          | sk-[\w-]{20,} | [sr]k_live_\w{16,} | gsk_\w{20,} | hf_[A-Za-z0-9]{30,} | tvly-[\w-]{16,}
          | npm_[A-Za-z0-9]{30,} | pypi-[\w-]{50,} | xox[abeprs]-[\w-]{10,}
          | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,}
          | eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,} )
    | (?<=://) [^\s/@:]{1,100}:[^\s/@]{1,1000} (?=@)
    """,
    re.VERBOSE,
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


def keep_secret(value: str) -> None:
    """Masks this exact value from now on, whether or not it looks like a secret."""
    if len(value) >= _SHORTEST_SECRET:
        _known_secrets.add(value)


def is_secret_file(path: str) -> bool:
    """Returns whether the file, or a folder above it, has a name under which credentials are usually kept."""
    return any(_SECRET_FILE.fullmatch(part) for part in path.split("/"))


def redact(text: str, *, known: bool = True) -> str:
    """Masks whatever looks like a secret and, with `known`, the values that were given to `keep_secret`."""
    if known:
        # Longest first, since one secret may contain another.
        for secret in sorted(_known_secrets, key=len, reverse=True):
            text = text.replace(secret, MASK)
    text = _CREDENTIAL.sub(MASK, text)
    return _ASSIGNED_SECRET.sub(rf"\1{MASK}", text)
