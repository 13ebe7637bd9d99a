"""`WebhookAdminService`."""

import secrets
from base64 import b64encode
from uuid import UUID

from grpc import StatusCode
from yarl import URL

from trickhall.api.replay.v1 import webhooks_pb2 as pb
from trickhall.runtime.database import Pool
from trickhall.runtime.rpc import Call, rpc
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id, parse_id
from trickhall.wire.refusal import Refusal, bad_request

from .events import POSTED

MOST_WEBHOOKS, LONGEST_URL, PAGE = 20, 2000, 500


class WebhookServicer:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool

    @rpc(Role.OPERATOR)
    async def add_webhook(self, request: pb.AddWebhookRequest, _: Call) -> pb.AddWebhookResponse:
        url = _checked_url(request.url)
        if unknown := [event for event in request.events if event not in POSTED]:
            raise bad_request(f"events: there is no {unknown[0]!r}; there are {', '.join(POSTED)}")
        events = [event for event in POSTED if event in (request.events or POSTED)]
        row = await self._pool.fetchrow(
            """INSERT INTO webhooks (id, url, secret, events, position)
               SELECT $1, $2, $3, $4, (SELECT coalesce(max(number), 0) FROM announcements)
               WHERE (SELECT count(*) FROM webhooks WHERE url <> $2) < $5
               ON CONFLICT (url) DO UPDATE SET events = $4 RETURNING id, secret""",
            *(new_id(), url, f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"),
            *(events, MOST_WEBHOOKS),
        )
        if row is None:
            message = f"there are {MOST_WEBHOOKS} webhooks already; remove one first"
            raise Refusal(StatusCode.FAILED_PRECONDITION, "TOO_MANY_WEBHOOKS", message)
        webhook = pb.Webhook(webhook_id=str(row["id"]), url=url, events=events)
        return pb.AddWebhookResponse(webhook=webhook, secret=row["secret"])

    @rpc(Role.OPERATOR)
    async def list_webhooks(self, _: pb.ListWebhooksRequest, call: Call) -> pb.ListWebhooksResponse:
        rows = await self._pool.fetch(
            """SELECT id::text AS webhook_id, url, events,
                   count(failed_at) FILTER (WHERE due_at IS NOT NULL) AS retrying,
                   count(failed_at) FILTER (WHERE due_at IS NULL) AS given_up
               FROM webhooks LEFT JOIN deliveries ON webhook_id = id GROUP BY id ORDER BY id"""
        )
        return pb.ListWebhooksResponse(webhooks=[pb.Webhook(**row) for row in rows])

    @rpc(Role.OPERATOR)
    async def remove_webhook(
        self, request: pb.RemoveWebhookRequest, _: Call
    ) -> pb.RemoveWebhookResponse:
        webhook_id = parse_id(request.webhook_id, "webhook_id")
        await self._pool.execute("DELETE FROM webhooks WHERE id = $1", webhook_id)
        return pb.RemoveWebhookResponse()

    @rpc(Role.OPERATOR)
    async def list_failures(
        self, request: pb.ListFailuresRequest, _: Call
    ) -> pb.ListFailuresResponse:
        rows = await self._pool.fetch(
            """SELECT number, id AS message_id, attempts, cause, failed_at, due_at AS retry_at
               FROM deliveries JOIN announcements USING (number)
               WHERE webhook_id = $1 AND failed_at IS NOT NULL AND number > $2
               ORDER BY number LIMIT $3""",
            *(await self._known(request.webhook_id), min(request.page_token, 2**63 - 1), PAGE),
        )
        failures = [pb.Failure(**dict(list(row.items())[1:])) for row in rows]
        token = rows[-1]["number"] if len(rows) == PAGE else 0
        return pb.ListFailuresResponse(failures=failures, next_page_token=token)

    @rpc(Role.OPERATOR)
    async def resend(self, request: pb.ResendRequest, _: Call) -> pb.ResendResponse:
        messages = await self._pool.fetchval(
            """WITH again AS (
                   UPDATE deliveries SET due_at = now(), attempts = 0
                   WHERE webhook_id = $1 AND failed_at IS NOT NULL AND (cardinality($2::text[]) = 0
                       OR number IN (SELECT number FROM announcements WHERE id = ANY($2)))
                   RETURNING 1
               ), woken AS (
                   UPDATE webhooks SET left_until = now(), failed_rounds = 0
                   WHERE id = $1 AND failed_rounds > 0)
               SELECT count(*) FROM again""",
            *(await self._known(request.webhook_id), list(request.message_ids)),
        )
        return pb.ResendResponse(messages=messages)

    async def _known(self, text: str) -> UUID:
        webhook_id = parse_id(text, "webhook_id")
        if not await self._pool.fetchval("SELECT true FROM webhooks WHERE id = $1", webhook_id):
            message = f"there is no webhook {webhook_id}"
            raise Refusal(StatusCode.NOT_FOUND, "WEBHOOK_NOT_FOUND", message)
        return webhook_id


def _checked_url(text: str) -> str:
    if len(text) > LONGEST_URL:
        raise bad_request(f"url may have {LONGEST_URL:,} characters")
    try:
        url = URL(text.strip())
    except ValueError as error:
        raise bad_request(f"url cannot be read: {error}") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise bad_request("url must begin with https:// or http://, and name a host")
    return str(url)
