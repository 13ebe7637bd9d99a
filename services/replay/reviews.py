"""Keeps the reviews that ai has worked out. Only ai can reach them, and it judges who may."""

from contextlib import suppress

from nats.aio.msg import Msg

from trickhall.api.ai.v1.kept_pb2 import KeptReview, RecallReply, RecallRequest
from trickhall.runtime.bus import BUS_DOWN, KEEP_SUBJECT, RECALL_SUBJECT, Bus
from trickhall.runtime.database import DATABASE_DOWN, Pool


async def keep_reviews(bus: Bus, pool: Pool) -> None:
    async def keep(message: Msg) -> None:
        kept = KeptReview.FromString(message.data)
        with suppress(*DATABASE_DOWN, *BUS_DOWN):
            await pool.execute(
                "INSERT INTO reviews (key, review) VALUES ($1, $2) ON CONFLICT DO NOTHING",
                *(kept.key, kept.review.SerializeToString()),
            )
            await message.respond(b"")

    async def recall(message: Msg) -> None:
        request, reply = RecallRequest.FromString(message.data), RecallReply()
        with suppress(*DATABASE_DOWN, *BUS_DOWN):
            query = "SELECT key, review FROM reviews WHERE key = ANY($1)"
            for key, stored in await pool.fetch(query, list(request.keys)):
                review = reply.reviews.add(key=key).review
                review.ParseFromString(stored)
                if request.brief:
                    review.ClearField("decisions")
            await message.respond(reply.SerializeToString())

    await bus.subscribe(KEEP_SUBJECT, keep, queue="replay")
    await bus.subscribe(RECALL_SUBJECT, recall, queue="replay")
