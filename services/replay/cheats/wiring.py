"""Wires the search for cheats into replay."""

import asyncio
from contextlib import suppress

from trickhall.api.ai.v1.conduct_pb2_grpc import ConductInternalServiceStub
from trickhall.api.lobby.v1.flags_pb2_grpc import FlagInternalServiceStub
from trickhall.runtime.chores import every
from trickhall.runtime.database import DATABASE_DOWN, Pool
from trickhall.runtime.host import Host
from trickhall.runtime.tokens import Role

from ..announcing.gathering import Gatherer
from ..announcing.reading import Announcements
from ..settings import ReplaySettings
from .examiner import Examiner


def start_looking_for_cheats(
    host: Host, pool: Pool, gatherer: Gatherer, announcements: Announcements
) -> None:
    settings = ReplaySettings.load()
    if not (settings.cheat_search_share and host.address_of("ai")):
        return
    ai = ConductInternalServiceStub(host.connect("ai", Role.REPLAY))
    lobby = FlagInternalServiceStub(host.connect("lobby", Role.REPLAY))
    examiner = Examiner(pool, gatherer, announcements, ai, lobby, settings.cheat_search_share)

    async def give_turn_up() -> None:
        with suppress(*DATABASE_DOWN):
            await asyncio.wait_for(examiner.give_turn_up(), 1)

    host.cleanup.push_async_callback(give_turn_up)
    host.spawn(every(settings.cheat_search_seconds, examiner.look_for_cheats))
