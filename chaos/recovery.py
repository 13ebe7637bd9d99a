"""Tells when everything besides play works again, on every replica, by using it."""

import asyncio
import time
from contextlib import aclosing, suppress

import nats
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from trickhall.api.ai.v1.bot_pb2 import BotRequest
from trickhall.api.lobby.v1.social_pb2 import SetBlockedRequest
from trickhall.api.operations.v1.admin_pb2 import GetStatusRequest
from trickhall.api.operations.v1.admin_pb2_grpc import OperationsAdminServiceStub
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.client import Client, Refusal
from trickhall.client.connection import Connection, FixedToken
from trickhall.runtime.bus import BOT_SUBJECT, BUS_DOWN
from trickhall.runtime.database import has_schema
from trickhall.runtime.feeds import LOG_FEED, RESULTS_FEED
from trickhall.runtime.tokens import Role

GIVE_UP_SECONDS = 60
RETRY_SECONDS = 0.25
BOT_QUESTIONS = 12


async def seconds_to_recover(system, crowd, processes, since):
    """Gives the longest wait among the processes, and what it was for."""
    token = system.token(Role.OPERATOR)
    has_lobby = any("lobby" in process.services for process in processes)

    async def timed(errand, process):
        with suppress(TimeoutError):
            async with (
                asyncio.timeout(GIVE_UP_SECONDS),
                Connection(process.address, FixedToken(token)) as connection,
            ):
                while not await attempt(errand, process, connection):
                    await asyncio.sleep(RETRY_SECONDS)
        return time.monotonic() - since, f"{'+'.join(process.services)} {errand.__name__}"

    async def attempt(errand, process, connection):
        with suppress(Refusal, *BUS_DOWN):
            return await errand(process, connection)

    async def is_ready(_, connection):
        answer = await HealthStub(connection.channel).Check(HealthCheckRequest())
        return answer.status == HealthCheckResponse.SERVING

    async def follows_its_feeds(process, connection):
        """The call is audited, so it also shows that the service can write."""
        for service in filter(has_schema, process.services):
            elapsed = time.monotonic() - since
            operations = OperationsAdminServiceStub(connection.channel)
            for feed in (await operations.GetStatus(GetStatusRequest(service=service))).feeds:
                has_writer = has_lobby or feed.name in (LOG_FEED.name, RESULTS_FEED.name)
                if has_writer and feed.lag_seconds > elapsed:
                    return False
        return True

    async def tells_of_changes(process, _):
        async with Client(process.address) as one, Client(process.address) as other:
            for guest in (one, other):
                await guest.sign_in_as_guest(operator_token=token)
            async with aclosing(one.notifications()) as news:
                while not (await anext(news)).HasField("contacts"):
                    pass
                await one.social.SetBlocked(
                    SetBlockedRequest(player_id=other.player_id, blocked=True)
                )
                while not (await anext(news)).contacts.blocked:
                    pass
        return True

    async def answers_for_bots(*_):
        """Many times, since a member of the queue that has fallen silent gets only its share."""
        updates = (Update.FromString(data) for t in crowd.testimonies for _, data in t.updates)
        view = next(u.view for u in updates if u.snapshot and u.view.turn.legal)
        async with await nats.connect(system.nats.url) as bus:
            for _ in range(BOT_QUESTIONS):
                await bus.request(BOT_SUBJECT, BotRequest(view=view).SerializeToString())
        return True

    errands = [timed(errand, p) for p in processes for errand in (is_ready, follows_its_feeds)]
    errands += [timed(tells_of_changes, p) for p in processes if "lobby" in p.services]
    errands += [timed(answers_for_bots, p) for p in processes if "ai" in p.services]
    return max(await asyncio.gather(*errands))
