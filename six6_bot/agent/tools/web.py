"""`search` and `web-fetch`. Each exists only once the owner has set it up."""

import re
from functools import partial

from pydantic import BaseModel, Field, ValidationError

from six6_bot.agent.tools.memory import Query
from six6_bot.agent.tools.tool import Arguments, Result, Tool, ToolContext
from six6_bot.protocol.addresses import is_listed, origin_of
from six6_bot.protocol.errors import Invalid, needs_extra
from six6_bot.protocol.ports import Web
from six6_bot.text.excerpt import shorten
from six6_bot.text.inert import one_line
from six6_bot.text.pages import as_text

_LARGEST_PAGE = 1_000_000
_SECONDS = 15
_HITS = 5


class Address(Arguments):
    url: str = Field(max_length=500)


class Hit(BaseModel):
    title: str | None = ""
    url: str
    content: str | None = ""


class Hits(BaseModel):
    results: list[Hit]


def tools(tool_context: ToolContext) -> dict[str, Tool]:
    found, web, hosts = {}, tool_context.backends.web, tool_context.settings.tools.hosts
    if web and tool_context.backends.search_key:
        found["search"] = Tool("Search the web.", Query, partial(_search, tool_context, web))
    if web and hosts:
        found["web-fetch"] = Tool(f"Read a page of {', '.join(hosts)}.", Address, partial(_fetch, tool_context, web))
    return found


def _search(tool_context: ToolContext, web: Web, asked: Query) -> Result:
    url = tool_context.settings.tools.search_url.rstrip("/").removesuffix("/search") + "/search"
    body = {"query": asked.query, "max_results": _HITS}
    reply = web.post(
        url, tool_context.backends.search_key, body, _LARGEST_PAGE, min(_SECONDS, tool_context.deadline.left)
    )
    try:
        hits = [hit for hit in Hits.model_validate_json(reply.body).results if origin_of(hit.url)][:_HITS]
    except ValidationError:
        raise Invalid("The search service's reply cannot be read") from None
    sources = [tool_context.source(_label(hit.url), hit.url) for hit in hits]
    lines = [
        f"[{source.label}] {shorten(one_line(f'{hit.title} | {hit.content}'), 500)} {hit.url[:200]}"
        for source, hit in zip(sources, hits, strict=True)
    ]
    return Result("\n".join(lines) or "Nothing found.", sources)


def _fetch(tool_context: ToolContext, web: Web, asked: Address) -> Result:
    allowed = partial(is_listed, hosts=tool_context.settings.tools.hosts)
    page = web.get(asked.url, allowed, _LARGEST_PAGE, min(_SECONDS, tool_context.deadline.left))
    if not re.match(r"text/|application/(?:[\w.-]+\+)?(?:json|xml)|$", page.media_type.lower()):
        raise Invalid("That page is not text")
    try:
        text = as_text(page.text) if "html" in page.media_type.lower() else page.text
    except ImportError:
        raise needs_extra("Reading a web page") from None
    source = tool_context.source(_label(page.url), page.url)
    return Result(f"[{source.label}]\n{text}", [source])


def _label(url: str) -> str:
    return re.sub(r"[^\w./:-]", "", re.split(r"[?#]", url.partition("://")[2])[0])[:60].rstrip("/")
