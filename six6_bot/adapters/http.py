"""Plain HTTP, capped in size and time, with each redirect checked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urljoin

from six6_bot import __version__
from six6_bot.protocol.addresses import origin_of
from six6_bot.protocol.errors import Six6Error
from six6_bot.protocol.ports import Deadline, Download, run_with_timeout

if TYPE_CHECKING:
    import requests

T = TypeVar("T")
_MOST_REDIRECTS = 5
_PROBE_SECONDS = 15
_CHUNK = 16_384


class Http:
    """An address can hold a secret, so no message names more of it than its host."""

    def get(self, url: str, allowed: Callable[[str], bool], most: int, seconds: float, *, tail: int = 0) -> Download:
        deadline = Deadline(seconds)
        return _in_time(url, seconds, lambda: _follow(url, allowed, most, tail, deadline))

    def post(self, url: str, key: str, body: dict[str, Any], most: int, seconds: float) -> Download:
        """Follows no redirect, since the key must reach this address alone."""
        deadline = Deadline(seconds)

        def send() -> Download:
            with _request("POST", url, deadline, key, body) as response:
                return _read(response, url, most, 0, deadline)

        return _in_time(url, seconds, send)

    def probe(self, url: str, key: str) -> tuple[int, bytes]:
        """The status of an address that takes a key, and its body if it is a success."""
        deadline = Deadline(_PROBE_SECONDS)

        def send() -> tuple[int, bytes]:
            with _request("GET", url, deadline, key) as response:
                is_success = response.status_code == 200
                return response.status_code, _read(response, url, 5_000_000, 0, deadline).body if is_success else b""

        return _in_time(url, _PROBE_SECONDS, send)


def _host(url: str) -> str:
    return origin[1] if (origin := origin_of(url)) else "that address"


def _in_time(url: str, seconds: float, work: Callable[[], T]) -> T:
    try:
        return run_with_timeout(seconds, work)
    except TimeoutError:
        raise Six6Error(f"{_host(url)} did not finish within {seconds:.0f} seconds") from None


def _follow(url: str, allowed: Callable[[str], bool], most: int, tail: int, deadline: Deadline) -> Download:
    for hop in range(_MOST_REDIRECTS + 1):
        if not allowed(url):
            raise Six6Error(f"{'It redirects to' if hop else 'It is at'} {_host(url)}, which may not be fetched")
        with _request("GET", url, deadline) as response:
            if not response.is_redirect:
                return _read(response, url, most, tail, deadline)
            url = urljoin(url, response.headers["location"])
    raise Six6Error(f"{_host(url)} redirects more than {_MOST_REDIRECTS} times")


@contextmanager
def _request(
    method: str, url: str, deadline: Deadline, key: str = "", body: object = None
) -> Iterator["requests.Response"]:
    import requests

    headers = {"User-Agent": f"six6-bot/{__version__}"} | ({"Authorization": f"Bearer {key}"} if key else {})
    try:
        with requests.Session() as session:
            # Straight to the adapter: a session would add what it finds in .netrc, and read a redirect's body whole.
            request = requests.Request(method, url, headers=headers, json=body).prepare()
            options: Any = session.merge_environment_settings(url, {}, True, None, None)
            with session.get_adapter(url).send(request, timeout=deadline.left + 1, **options) as response:
                yield response
    except (requests.RequestException, ValueError) as error:
        raise Six6Error(f"{_host(url)} cannot be reached ({type(error).__name__})") from None


def _read(response: "requests.Response", url: str, most: int, tail: int, deadline: Deadline) -> Download:
    if not 200 <= response.status_code < 300:
        raise Six6Error(f"{_host(url)} answered with status {response.status_code}")
    body, size = bytearray(), 0
    for chunk in response.iter_content(_CHUNK):
        body += chunk
        size += len(chunk)
        if tail:
            del body[:-tail]
        if size > most or not deadline.left:
            return Download(url, response.headers.get("content-type", ""), bytes(body[:most]), whole=False)
    return Download(url, response.headers.get("content-type", ""), bytes(body), whole=True)
