"""Sends requests to GitHub's API through PyGithub's requester, and reads the replies into our payloads.

PyGithub's own objects fetch lazily, with one request for each attribute, so they are not used.
"""

import logging
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple, TypeVar

import requests
from github import Auth, Github, GithubException
from github.Requester import Requester
from pydantic import ValidationError
from urllib3.util import Retry

from six6_bot.github.errors import as_forge_error
from six6_bot.protocol.base import describe_errors
from six6_bot.protocol.errors import ForgeError, Gone
from six6_bot.protocol.forge import Page, Payload

P = TypeVar("P", bound=Payload)
_TIMEOUT_SECONDS = 20


class Response(NamedTuple):
    headers: dict[str, Any]
    data: Any

    @property
    def next_page(self) -> str:
        """The address of a listing's next page, or nothing on its last."""
        links = requests.utils.parse_header_links(self.headers.get("link", ""))
        return next((link["url"] for link in links if link.get("rel") == "next"), "")


class GitHubClient:
    def __init__(self, api_url: str, auth: Auth.Auth | None) -> None:
        # Only reads are retried: a repeated POST files a duplicate. A long Retry-After would outlast the job.
        retry_reads = Retry(
            total=2,
            backoff_factor=0.3,
            allowed_methods={"GET"},
            status_forcelist={500, 502, 503, 504},
            respect_retry_after_header=False,
            raise_on_status=False,
        )
        connect = partial(
            Github,
            auth=auth,
            base_url=api_url.rstrip("/"),
            timeout=_TIMEOUT_SECONDS,
            retry=retry_reads,
            seconds_between_requests=None,
            api_version="2022-11-28",
        )
        # GitHub allows 80 creations a minute. A server on this machine is not GitHub.
        self._requester = connect(seconds_between_writes=None if api_url.startswith("http://") else 1.0).requester
        # A query is a POST that creates nothing, and it has a rate limit of its own.
        self._query_requester = connect(seconds_between_writes=None).requester
        logging.getLogger("github").setLevel(logging.ERROR)

    def data(self, path: str, /, **query: str) -> Any:
        """Returns the JSON at a path."""
        return self.request("GET", path, query or None).data

    def get(self, payload_type: type[P], path: str, /, **query: str) -> P:
        return _read_payload(payload_type, self.data(path, **query))

    def post(self, payload_type: type[P], path: str, /, **body: object) -> P:
        """Creates something, in exactly one attempt, and returns it."""
        return _read_payload(payload_type, self.request("POST", path, **body).data)

    def query(self, query: str, **variables: str | None) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """Sends a GraphQL query, and returns its data and its errors. What GitHub would not answer is null."""
        requester = self._query_requester
        reply = _send(requester, "POST", requester.graphql_url, None, {"query": query, "variables": variables}).data
        if not isinstance(reply, dict):
            return {}, []
        return reply.get("data") or {}, reply.get("errors") or []

    def pages(self, path: str, /, **query: str) -> Iterator[Any]:
        """Yields the JSON of each page of a listing, and fetches a page only when it is reached."""
        response = self._fetch_page(path, "", query)
        yield response.data
        while response.next_page:
            response = self.request("GET", response.next_page)
            yield response.data

    def every(self, payload_type: type[P], path: str, **query: str) -> Iterator[P]:
        return (_read_payload(payload_type, entry) for page in self.pages(path, **query) for entry in page or [])

    def page(self, payload_type: type[P], path: str, page: str, key: str = "", /, **query: str) -> Page[P]:
        """Returns one page of a listing. `key` names the array, where GitHub wraps it in an object."""
        response = self._fetch_page(path, page, query)
        entries = response.data[key] if key else response.data or []
        return Page([_read_payload(payload_type, entry) for entry in entries], response.next_page)

    def _fetch_page(self, path: str, page: str, query: dict[str, str]) -> Response:
        """Fetches the first page of a listing, or else `page`, whose address holds the query already."""
        if page:
            return self.request("GET", page)
        return self.request("GET", path, {"per_page": "100", **query})

    def request(self, method: str, path: str, query: dict[str, str] | None = None, /, **body: object) -> Response:
        """Sends one request. Every failure becomes a `ForgeError` that says what to do about it."""
        return _send(self._requester, method, path, query, body)


def _send(
    requester: Requester, method: str, path: str, query: dict[str, str] | None, body: dict[str, object]
) -> Response:
    try:
        headers, data = requester.requestJsonAndCheck(method, path, query, input=body or None)
    except GithubException as error:
        raise as_forge_error(error, method, path.partition("?")[0]) from None
    # PyGithub raises the last three on a foreign redirect, a foreign link and a body that is not JSON.
    except (requests.RequestException, RuntimeError, AssertionError, ValueError) as error:
        raise ForgeError(
            f"GitHub gave no usable answer ({type(error).__name__})",
            "The next run tries again. If this lasts, check GITHUB_API_URL and the network.",
        ) from None
    # PyGithub takes a 307 for a success, but a write that was redirected has not happened.
    is_redirect = "location" in headers and isinstance(data, dict) and "message" in data
    if is_redirect and method != "GET":
        raise Gone(f"{path} has moved", "If the repository was renamed, set GITHUB_REPOSITORY to its new name.")
    return Response(headers, data)


def _read_payload(payload_type: type[P], data: object) -> P:
    try:
        return payload_type.model_validate(data)
    except ValidationError as error:
        name = payload_type.__name__.lower()
        raise ForgeError(f"GitHub sent a {name} that cannot be read ({describe_errors(error)})") from None
