"""The audit trail: every call of an `*AdminService`, and any other that the console makes.

It is kept in the schema of the service called.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from copy import copy

import structlog
from google.protobuf import text_format
from google.protobuf.message import Message

from trickhall.api.operations.v1.admin_pb2 import AuditRecord
from trickhall.wire.refusal import Refusal

from .database import DATABASE_DOWN, Pool

READING_VERBS = ("Get", "List", "Inspect")
MAX_REQUEST_TEXT = 2000
MATCHES_A_RECORD = 30
"""So many ids fit in a record, from which a restore repeats a voiding."""
PAGE = 200

log = structlog.get_logger()


@asynccontextmanager
async def audited(pool: Pool, operator: str, action: str, request: Message) -> AsyncIterator[None]:
    """Records a call before it runs, so one that cannot be recorded does not happen."""
    text = _as_recorded(request)
    only_reads = action.startswith(READING_VERBS)
    number = await pool.fetchval(
        """INSERT INTO audit_trail (operator, action, request, only_reads)
           VALUES ($1, $2, $3, $4) RETURNING number""",
        *(operator, action, text, only_reads),
    )
    if not only_reads:
        # A second copy, which a restore of the database does not take back.
        log.info("audit", operator=operator, action=action, request=text)

    async def close(outcome: str) -> None:
        with suppress(*DATABASE_DOWN):
            query = "UPDATE audit_trail SET outcome = $2 WHERE number = $1"
            await pool.execute(query, number, outcome)

    try:
        yield
    except Exception as error:
        await close(error.reason or error.code.name if isinstance(error, Refusal) else "INTERNAL")
        raise
    await close("OK")


def _as_recorded(request: Message) -> str:
    """The trail and the log outlast accounts, so names, words about a person and cards stay out."""
    kept = copy(request)
    for field in request.DESCRIPTOR.fields:
        if field.GetOptions().debug_redact:
            kept.ClearField(field.name)
    return text_format.MessageToString(kept, as_one_line=True, as_utf8=True)[:MAX_REQUEST_TEXT]


async def read_trail(pool: Pool, before: int, *, with_reads: bool) -> list[AuditRecord]:
    rows = await pool.fetch(
        f"""SELECT number, at, operator, action, request, outcome FROM audit_trail
            WHERE number < $1 {"" if with_reads else "AND NOT only_reads"}
            ORDER BY number DESC LIMIT {PAGE}""",
        before if 0 < before < 2**63 else 2**63 - 1,
    )
    return [AuditRecord(**row) for row in rows]
