"""Which web addresses may be fetched. Pure, so that the rules can be tested without a network."""

import re
from collections.abc import Iterable

# Strict on purpose. What two URL parsers could read differently, such as a backslash or a user name, does not match.
_ORIGIN = r"(https?)://([a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?)(?::([0-9]{1,5}))?"
_URL = re.compile(rf"{_ORIGIN}((?:[/?#][^\s\\\x00-\x1f\x7f]*)?)", re.IGNORECASE | re.ASCII)
_PRIVATE_NAME = re.compile(r"(?:^|\.)(?:localhost|local|internal|lan|home|corp|arpa)$")


def origin_of(url: str) -> tuple[str, str, int] | None:
    """Scheme, host and port."""
    found = _URL.fullmatch(url)
    if found is None:
        return None
    scheme = found[1].lower()
    return scheme, found[2].lower(), int(found[3] or (443 if scheme == "https" else 80))


def listed_origin(entry: str) -> str:
    """A bare host means https on its usual port. Anything else must be spelled out."""
    url = (entry if "://" in entry else f"https://{entry}").strip().removesuffix("/")
    if not re.fullmatch(_ORIGIN, url, re.IGNORECASE | re.ASCII):
        raise ValueError(f"{entry!r} is not a host; write it like docs.python.org, with no path and no *")
    return url.lower()


def is_listed(url: str, hosts: Iterable[str]) -> bool:
    return origin_of(url) is not None and origin_of(url) in map(origin_of, hosts)


def may_follow(url: str, start: str) -> bool:
    """For an address that the owner chose: it may move within its site, or to https on a public name."""
    origin = origin_of(url)
    if origin is None or origin == origin_of(start):
        return origin is not None
    scheme, host, port = origin
    is_public_name = re.search(r"\.[a-z][a-z0-9-]+$", host) and not _PRIVATE_NAME.search(host)
    return (scheme, port) == ("https", 443) and bool(is_public_name)
