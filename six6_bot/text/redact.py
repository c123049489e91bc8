"""Removes credentials from text before it is stored, prompted or shown."""

import re

MASK = "[redacted]"

# Placeholder keys such as "ollama" are ordinary words, and masking them would garble the evidence.
_SHORTEST_SECRET = 8
_known: set[str] = set()

_SHAPES = re.compile(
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
# The value must hold a digit, which spares code such as `token = lexer.next_token()`.
_ASSIGNED = re.compile(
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
    """Masks this exact value from now on, whatever its shape."""
    if len(value) >= _SHORTEST_SECRET:
        _known.add(value)


def is_secret_file(path: str) -> bool:
    return any(_SECRET_FILE.fullmatch(part) for part in path.split("/"))


def redact(text: str, *, known: bool = True) -> str:
    """Without `known`, only what looks like a secret is masked."""
    for secret in sorted(_known if known else (), key=len, reverse=True):
        text = text.replace(secret, MASK)
    return _ASSIGNED.sub(rf"\1{MASK}", _SHAPES.sub(MASK, text))
