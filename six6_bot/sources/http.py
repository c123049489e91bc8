"""Plain HTTP, capped in size and time, with each redirect checked."""

from collections.abc import Callable, Iterator, Mapping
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
_MOST_PROBE_BYTES = 5_000_000
_CHUNK_BYTES = 16_384


class Http:
    """The port `Web`. An address can hold a secret, so no error names more of it than its host."""

    def get(self, url: str, allowed: Callable[[str], bool], most: int, seconds: float, *, tail: int = 0) -> Download:
        def send(deadline: Deadline) -> Download:
            hop = url
            for redirects in range(_MOST_REDIRECTS + 1):
                if not allowed(hop):
                    opening = "It redirects to" if redirects else "It is at"
                    raise Six6Error(f"{opening} {_host(hop)}, which may not be fetched")
                with _request("GET", hop, deadline) as response:
                    if not response.is_redirect:
                        return _read_body(response, hop, deadline, most_bytes=most, tail_bytes=tail)
                    hop = urljoin(hop, response.headers["location"])
            raise Six6Error(f"{_host(hop)} redirects more than {_MOST_REDIRECTS} times")

        return _with_time_limit(url, seconds, send)

    def post(self, url: str, key: str, body: dict[str, Any], most: int, seconds: float) -> Download:
        def send(deadline: Deadline) -> Download:
            with _request("POST", url, deadline, {"Authorization": f"Bearer {key}"}, body) as response:
                return _read_body(response, url, deadline, most_bytes=most)

        return _with_time_limit(url, seconds, send)

    def probe(self, url: str, credentials: Mapping[str, str]) -> tuple[int, bytes]:
        """Returns the status of a GET with these headers, and the body if the status is 200. It follows no redirect."""

        def send(deadline: Deadline) -> tuple[int, bytes]:
            with _request("GET", url, deadline, credentials) as response:
                if response.status_code != 200:
                    return response.status_code, b""
                return 200, _read_body(response, url, deadline, most_bytes=_MOST_PROBE_BYTES).body

        return _with_time_limit(url, _PROBE_SECONDS, send)


def _host(url: str) -> str:
    """Returns what an error may say of an address."""
    _scheme, host, _port = origin_of(url) or ("", "that address", 0)
    return host


def _with_time_limit(url: str, seconds: float, send: Callable[[Deadline], T]) -> T:
    try:
        return run_with_timeout(seconds, lambda: send(Deadline(seconds)))
    except TimeoutError:
        raise Six6Error(f"{_host(url)} did not finish within {seconds:.0f} seconds") from None


@contextmanager
def _request(
    method: str, url: str, deadline: Deadline, credentials: Mapping[str, str] | None = None, body: object = None
) -> Iterator["requests.Response"]:
    """Sends one request, and yields the response with its body not yet read."""
    import requests

    headers = {"User-Agent": f"six6-bot/{__version__}", **(credentials or {})}
    try:
        with requests.Session() as session:
            # Straight to the adapter: a session would add what it finds in .netrc, and read a redirect's body whole.
            request = requests.Request(method, url, headers=headers, json=body).prepare()
            options: Any = session.merge_environment_settings(url, proxies={}, stream=True, verify=None, cert=None)
            with session.get_adapter(url).send(request, timeout=deadline.left + 1, **options) as response:
                yield response
    except (requests.RequestException, ValueError) as error:
        raise Six6Error(f"{_host(url)} cannot be reached ({type(error).__name__})") from None


def _read_body(
    response: "requests.Response", url: str, deadline: Deadline, *, most_bytes: int, tail_bytes: int = 0
) -> Download:
    """Reads a successful response until it ends, passes `most_bytes` or meets the deadline."""
    if not 200 <= response.status_code < 300:
        raise Six6Error(f"{_host(url)} answered with status {response.status_code}")
    media_type = response.headers.get("content-type", "")
    body = bytearray()
    bytes_read = 0
    for chunk in response.iter_content(_CHUNK_BYTES):
        body += chunk
        bytes_read += len(chunk)
        if tail_bytes:
            del body[:-tail_bytes]
        if bytes_read > most_bytes or not deadline.left:
            return Download(url, media_type, bytes(body[:most_bytes]), whole=False)
    return Download(url, media_type, bytes(body), whole=True)
