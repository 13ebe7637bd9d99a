"""Reads a list that the API gives a page at a time."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Protocol, TypeVar


class PageRequest(Protocol):
    page_token: Any


class Page(Protocol):
    next_page_token: Any


R = TypeVar("R", bound=PageRequest)
P = TypeVar("P", bound=Page)


async def pages(read: Callable[[R], Awaitable[P]], request: R) -> AsyncIterator[P]:
    """Every page from the request's on. The request is changed on the way."""
    while True:
        page = await read(request)
        yield page
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
