"""Reads a listing that belongs to one thread or run, and so is short enough to be read in one go."""

from collections.abc import Callable
from typing import TypeVar

from six6_bot.protocol.forge import Page

T = TypeVar("T")


def first_pages(fetch: Callable[[str], Page[T]], most: int, before_request: Callable[[], object]) -> list[T]:
    """Returns the items of up to `most` pages. `fetch` takes a page's link, which is empty for the first."""
    items: list[T] = []
    link = ""
    for _ in range(most):
        before_request()
        page = fetch(link)
        items += page.items
        link = page.next
        if not link:
            break
    return items
