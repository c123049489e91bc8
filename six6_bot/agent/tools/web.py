"""The tools `search` and `web-fetch`. Each exists only once the owner has set it up."""

import re
from functools import partial

from pydantic import BaseModel, Field, ValidationError

from six6_bot.agent.tools.tool import Arguments, SearchArguments, Tool, ToolContext, ToolResult
from six6_bot.protocol.addresses import is_listed, origin_of
from six6_bot.protocol.errors import Invalid, needs_extra
from six6_bot.protocol.ports import Web
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import outside_line, outside_text
from six6_bot.text.pages import as_text

_LARGEST_PAGE_BYTES = 1_000_000
_SECONDS = 15
_MOST_HITS = 5
_LONGEST_SUMMARY = 500
_LONGEST_URL = 200
_LONGEST_LABEL = 60
_TEXT_OR_NO_MEDIA_TYPE = re.compile(r"text/|application/(?:[\w.-]+\+)?(?:json|xml)|$")


class WebFetchArguments(Arguments):
    url: str = Field(max_length=500)


class WebSearchHit(BaseModel, defer_build=True):
    """One page that the search service found."""

    title: str | None = ""
    url: str
    content: str | None = ""


class WebSearchResponse(BaseModel, defer_build=True):
    """The body of the search service's response."""

    results: list[WebSearchHit]


def tools(context: ToolContext) -> dict[str, Tool]:
    """Returns `search` if there is a key for it, and `web-fetch` if the settings list hosts."""
    web = context.backends.web
    if not web:
        return {}
    available = {}
    if context.backends.search_key:
        available["search"] = Tool("Search the web.", SearchArguments, partial(_search, context, web))
    if hosts := context.settings.tools.hosts:
        help_text = f"Read a page of {', '.join(hosts)}."
        available["web-fetch"] = Tool(help_text, WebFetchArguments, partial(_fetch, context, web))
    return available


def _search(context: ToolContext, web: Web, arguments: SearchArguments) -> ToolResult:
    """Returns a line for each page that the search service finds."""
    base_url = context.settings.tools.search_url.rstrip("/").removesuffix("/search")
    body = {"query": arguments.query, "max_results": _MOST_HITS}
    seconds = min(_SECONDS, context.deadline.left)
    download = web.post(f"{base_url}/search", context.backends.search_key, body, _LARGEST_PAGE_BYTES, seconds)
    try:
        hits = WebSearchResponse.model_validate_json(download.body).results
    except ValidationError:
        raise Invalid("The search service's reply cannot be read") from None
    lines = []
    sources = []
    for hit in [each for each in hits if origin_of(each.url)][:_MOST_HITS]:
        source = context.source(_label(hit.url), hit.url)
        summary = shorten(outside_line(f"{hit.title} | {hit.content}"), _LONGEST_SUMMARY)
        lines.append(f"[{source.label}] {summary} {hit.url[:_LONGEST_URL]}")
        sources.append(source)
    return ToolResult("\n".join(lines) or "Nothing found.", sources)


def _fetch(context: ToolContext, web: Web, arguments: WebFetchArguments) -> ToolResult:
    """Returns the text of a page on one of the listed hosts."""
    is_allowed = partial(is_listed, hosts=context.settings.tools.hosts)
    seconds = min(_SECONDS, context.deadline.left)
    page = web.get(arguments.url, is_allowed, _LARGEST_PAGE_BYTES, seconds)
    media_type = page.media_type.lower()
    if not _TEXT_OR_NO_MEDIA_TYPE.match(media_type):
        raise Invalid("That page is not text")
    try:
        text = as_text(page.text) if "html" in media_type else page.text
    except ImportError:
        raise needs_extra("Reading a web page") from None
    source = context.source(_label(page.url), page.url)
    return ToolResult(f"[{source.label}]\n{outside_text(text)}", [source])


def _label(url: str) -> str:
    """Returns the label by which a model cites a page: its host and path, in safe characters."""
    _, _, without_scheme = url.partition("://")
    host_and_path = re.split(r"[?#]", without_scheme)[0]
    safe = re.sub(r"[^\w./:-]", "", host_and_path)
    return safe[:_LONGEST_LABEL].rstrip("/")
