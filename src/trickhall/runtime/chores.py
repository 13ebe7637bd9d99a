"""Background work that is repeated for as long as a service runs."""

import asyncio
from collections.abc import Awaitable, Callable

import structlog

from trickhall.wire.refusal import Refusal

from .database import DATABASE_DOWN
from .trouble import Trouble

log = structlog.get_logger()


def every(seconds: float, chore: Callable[[], Awaitable[object]]) -> Callable[[], Awaitable[None]]:
    async def repeat() -> None:
        trouble = Trouble("a chore must wait", chore=chore.__name__)
        while True:
            try:
                await chore()
                trouble.end()
            except (Refusal, *DATABASE_DOWN) as error:
                trouble.report(error)
                await asyncio.sleep(1)
            except Exception:
                log.exception("a chore failed", chore=chore.__name__)
                await asyncio.sleep(1)
            await asyncio.sleep(seconds)

    return repeat
