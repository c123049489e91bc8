"""Which web addresses may be fetched. Pure, so that the rules can be tested without a network."""

import re
from collections.abc import Iterable

# Strict on purpose. What two URL parsers could read differently, such as a backslash or a user name, does not match.
_ORIGIN = r"(?P<scheme>https?)://(?P<host>[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?)(?::(?P<port>[0-9]{1,5}))?"
_URL = re.compile(rf"{_ORIGIN}((?:[/?#][^\s\\\x00-\x1f\x7f]*)?)", re.IGNORECASE | re.ASCII)
_PRIVATE_NAME = re.compile(r"(?:^|\.)(?:localhost|local|internal|lan|home|corp|arpa)$")
_TOP_LEVEL_DOMAIN = re.compile(r"\.[a-z][a-z0-9-]+$")
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> tuple[str, str, int] | None:
    """Returns an address's scheme, host and port, or None if it is no plain http or https address."""
    match = _URL.fullmatch(url)
    if match is None:
        return None
    scheme = match["scheme"].lower()
    port = match["port"] or _USUAL_PORTS[scheme]
    return scheme, match["host"].lower(), int(port)


def listed_origin(entry: str) -> str:
    """Checks an entry of `tools.hosts`, and returns it as an address. A bare host means https on its usual port."""
    url = entry if "://" in entry else f"https://{entry}"
    url = url.strip().removesuffix("/")
    if not re.fullmatch(_ORIGIN, url, re.IGNORECASE | re.ASCII):
        raise ValueError(f"{entry!r} is not a host; write it like docs.python.org, with no path and no *")
    return url.lower()


def is_listed(url: str, hosts: Iterable[str]) -> bool:
    """Returns whether an address has the same scheme, host and port as one of `hosts`."""
    origin = origin_of(url)
    if origin is None:
        return False
    return any(origin == origin_of(host) for host in hosts)


def may_follow(url: str, start: str) -> bool:
    """Returns whether a fetch of `start`, an address that the owner chose, may go on to `url`.

    It may stay within its site, or move to https on a public name.
    """
    origin = origin_of(url)
    if origin is None:
        return False
    if origin == origin_of(start):
        return True
    scheme, host, port = origin
    if scheme != "https" or port != _USUAL_PORTS["https"]:
        return False
    return bool(_TOP_LEVEL_DOMAIN.search(host)) and not _PRIVATE_NAME.search(host)
