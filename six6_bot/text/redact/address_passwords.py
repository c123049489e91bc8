"""Finds the user and password in an address. A password may hold any character, since few people escape theirs."""

import re

from six6_bot.text.redact.secret_values import MASK, is_placeholder, is_scrambled

_AFTER_SCHEME = re.compile(r"(?<=://)(?:(?!://)\S)++")
_USER = re.compile(r"[^/:\[\"'?#]*+:")
_PORT_THEN_PATH = re.compile(r"(?:\d{1,5}|\$\{?\w{1,40}\}?|\{\w{1,40}\}|<\w{1,40}>|port|PORT)(?:[/?\"',;)\]]|#\D|$)")
_BEFORE_HOST = re.compile(r"(?<!/)@(?!sha256:)(?=[\w\[$%{</]|$)")
# Past a plain host with its path, or the quote that ends the address, an `@` belongs to something else.
_CERTAIN_HOST = re.compile(r"@(?:[\w-]{1,63}(?:\.[\w-]{1,63}){1,9}(?::\d{1,5})?/|[\w./:-]{1,200}[\"'][,;)\]}])")
_STAND_INS = ("password", "pass", "passwd", "pwd", "secret", "token")
_SHORTEST_TOKEN = 20


def mask_address_passwords(text: str, *, guess: bool) -> str:
    """Masks all before the host's `@`. A `guess` also takes `user:password`, and a user name that looks like a key."""

    def masked(match: re.Match[str]) -> str:
        address = match[0]
        length = _length_of_login(address, guess=guess)
        return MASK + address[length:] if length else address

    return _AFTER_SCHEME.sub(masked, text) if "@" in text else text


def _length_of_login(address: str, *, guess: bool) -> int:
    """Returns how many characters of an address without its scheme are a secret login, which may be none."""
    if "@" not in address:
        return 0
    user = _USER.match(address)
    if user is None or _PORT_THEN_PATH.match(address, user.end()):
        name = address.partition("@")[0]
        is_token = guess and len(name) >= _SHORTEST_TOKEN and name.isalnum() and is_scrambled(name)
        return len(name) if is_token else 0
    end = _end_of_password(address, user.end())
    password = address[user.end() : end]
    is_ssh_path = "@" in user[0] and "/" in password  # As in `ssh://git@host:owner/name@v1`.
    if not password or is_ssh_path or is_placeholder(password):
        return 0
    return end if guess or password.lower() not in _STAND_INS else 0


def _end_of_password(address: str, start: int) -> int:
    """Returns the place of the `@` before the host, or `start` if there is none."""
    host = _CERTAIN_HOST.search(address, start)
    if host and not address[: host.start()].endswith("/@"):
        return host.start()
    return max((match.start() for match in _BEFORE_HOST.finditer(address, start)), default=start)
