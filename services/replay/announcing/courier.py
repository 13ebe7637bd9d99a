"""Posts announcements to webhooks. Each has a task of its own, and nothing else waits for it."""

import asyncio
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

import aiohttp
import structlog
from standardwebhooks import Webhook

from trickhall.api.replay.v1.results_pb2 import Announcement
from trickhall.runtime.chores import every
from trickhall.runtime.database import DATABASE_DOWN, Pool
from trickhall.runtime.trouble import Trouble
from trickhall.wire.json_text import json_text, timestamp_text
from trickhall.wire.refusal import Refusal

from .gathering import Gatherer
from .reading import Announcements

ANSWER_SECONDS = 15
CLAIM_SECONDS = 3 * ANSWER_SECONDS
AT_ONCE = 16
MOST_WAITING = 1000
"""Beyond these, what a webhook has missed waits among the announcements, and costs nothing."""
SEARCHED_AT_ONCE = 500
RETRY_SECONDS = (5, 30, 300, 1800, 3600, 4 * 3600, 8 * 3600, 12 * 3600)
LONGEST_REST = 300

log = structlog.get_logger()


class Receiver(NamedTuple):
    id: UUID
    url: str
    secret: str


class Courier:
    def __init__(self, pool: Pool, gatherer: Gatherer, announcements: Announcements) -> None:
        self._pool = pool
        self._gatherer = gatherer
        self._announcements = announcements
        self._trouble = Trouble("webhooks must wait")

    async def run(self) -> None:
        timeout, no_cookies = aiohttp.ClientTimeout(ANSWER_SECONDS), aiohttp.DummyCookieJar()
        unlimited = aiohttp.TCPConnector(limit=0)
        async with (
            aiohttp.ClientSession(
                connector=unlimited, timeout=timeout, cookie_jar=no_cookies
            ) as http,
            asyncio.TaskGroup() as tasks,
        ):

            async def send_webhooks() -> None:
                if await self._pool.fetchval("SELECT true FROM webhooks LIMIT 1"):
                    while await self._gatherer.gather():
                        pass
                    for receiver in await self._claim():
                        tasks.create_task(self._serve(http, receiver))

            await every(1, send_webhooks)()

    async def _claim(self, only: UUID | None = None) -> list[Receiver]:
        """Those with something to be sent, which no other replica then takes for a while."""
        rows = await self._pool.fetch(
            f"""UPDATE webhooks SET left_until = now() + interval '{CLAIM_SECONDS} seconds'
                WHERE left_until <= now() AND id = coalesce($1, id) AND (
                    EXISTS (SELECT FROM deliveries WHERE webhook_id = id AND due_at <= now())
                    OR position < (SELECT max(number) FROM announcements) AND {_HAS_ROOM})
                RETURNING id, url, secret""",
            only,
        )
        return [Receiver(*row) for row in rows]

    async def _serve(self, http: aiohttp.ClientSession, receiver: Receiver) -> None:
        try:
            await self._round(http, receiver)
            while await self._claim(receiver.id):
                await self._round(http, receiver)
            self._trouble.end()
        except (Refusal, *DATABASE_DOWN) as error:
            self._trouble.report(error)
        except Exception:
            log.exception("a webhook failed", webhook=str(receiver.id))

    async def _round(self, http: aiohttp.ClientSession, receiver: Receiver) -> None:
        await self._pool.execute(_TAKE_UP, receiver.id)
        rows = await self._pool.fetch(
            """SELECT number FROM deliveries WHERE webhook_id = $1 AND due_at <= now()
               ORDER BY due_at, number LIMIT $2""",
            *(receiver.id, AT_ONCE),
        )
        numbers = [number for (number,) in rows]
        found = await self._announcements.numbered(numbers)
        causes = await asyncio.gather(*(_post(http, receiver, each) for each in found.values()))
        failed = {number: cause for number, cause in zip(found, causes, strict=True) if cause}
        await self._pool.execute(
            _RECORD,
            *(receiver.id, set(numbers) - failed.keys(), list(failed), list(failed.values())),
            RETRY_SECONDS,
        )
        if failed:
            cause = next(iter(failed.values()))
            log.warning("a webhook was not delivered", webhook=str(receiver.id), cause=cause)


_HAS_ROOM = f"""(SELECT count(*) FROM deliveries WHERE webhook_id = webhooks.id
                 AND due_at IS NOT NULL) < {MOST_WAITING}"""
_TAKE_UP = f"""
    WITH hook AS (
        SELECT id, events, added_at, position, (
            SELECT max(number) FROM (SELECT number FROM announcements WHERE number > position
                                     ORDER BY number LIMIT {SEARCHED_AT_ONCE}) AS next) AS last
        FROM webhooks WHERE id = $1 AND {_HAS_ROOM} FOR NO KEY UPDATE
    ), taken AS (
        INSERT INTO deliveries (webhook_id, number)
        SELECT hook.id, number FROM hook JOIN announcements ON number > position AND number <= last
        WHERE event = ANY(events) AND at >= added_at ON CONFLICT DO NOTHING
    )
    UPDATE webhooks SET position = last FROM hook
    WHERE webhooks.id = hook.id AND last IS NOT NULL"""
_RECORD = f"""
    WITH delivered AS (
        DELETE FROM deliveries WHERE webhook_id = $1 AND number = ANY($2::bigint[])
    ), failed AS (
        UPDATE deliveries SET attempts = attempts + 1, failed_at = now(), cause = news.cause,
            due_at = now() + make_interval(secs => ($5::integer[])[attempts + 1])
        FROM unnest($3::bigint[], $4::text[]) AS news (number, cause)
        WHERE webhook_id = $1 AND deliveries.number = news.number
    ), round (is_lost) AS (SELECT cardinality($2) = 0 AND cardinality($3) > 0)
    UPDATE webhooks SET
        failed_rounds = CASE WHEN cardinality($2) > 0 THEN 0 ELSE failed_rounds + is_lost::int END,
        left_until = now() + make_interval(
            secs => is_lost::int * least(2 ^ least(failed_rounds, 10), {LONGEST_REST}))
    FROM round WHERE id = $1"""


async def _post(http: aiohttp.ClientSession, receiver: Receiver, message: Announcement) -> str:
    """Why it failed, or nothing. The cause never quotes the URL, which may hold a credential."""
    body, now = _body(message), datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": message.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(receiver.secret).sign(message.id, now, body),
    }
    try:
        async with http.post(
            receiver.url, data=body, headers=headers, allow_redirects=False
        ) as answer:
            return "" if answer.status // 100 == 2 else f"HTTP {answer.status}"
    except TimeoutError:
        return f"no answer in {ANSWER_SECONDS} seconds"
    except aiohttp.ClientConnectorError as error:
        return f"cannot connect: {error.os_error}"
    except (aiohttp.ClientError, ValueError) as error:
        return type(error).__name__


def _body(message: Announcement) -> bytes:
    field = message.WhichOneof("kind") or ""
    event, at, data = field.replace("_", "."), timestamp_text(message.at), getattr(message, field)
    return f'{{"type":"{event}","timestamp":"{at}","data":{json_text(data)}}}'.encode()
