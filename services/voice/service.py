"""Wires voice together."""

from contextlib import suppress

from nats.aio.msg import Msg

from trickhall.api.lobby.v1.seating_pb2_grpc import SeatingInternalServiceStub
from trickhall.api.voice.v1 import admin_pb2, call_pb2, chat_pb2, internal_pb2
from trickhall.runtime.chores import every
from trickhall.runtime.database import DATABASE_DOWN, patiently
from trickhall.runtime.following import follow_accounts
from trickhall.runtime.host import Host
from trickhall.runtime.tokens import Role

from .admin import AdminServicer
from .call import CallServicer
from .chat import ChatServicer
from .internal import InternalServicer
from .reports import Reports
from .restrictions import REVISED_SUBJECT, Restrictions
from .settings import VoiceSettings
from .store import Store
from .tables import NEWS_SUBJECT, Tables
from .turn import Turn

READERS = 3


async def start(host: Host) -> None:
    settings = VoiceSettings.load()
    turn = Turn(settings)
    pool = await host.database("voice")
    bus = await host.bus()
    store = Store(pool, settings)
    reports = Reports(pool, settings)
    restrictions = Restrictions(pool, bus)
    lobby = SeatingInternalServiceStub(host.connect("lobby", Role.VOICE))
    tables = Tables(store, restrictions, lobby, bus, can_relay=turn.can_relay)
    calls = CallServicer(tables, store, turn, host.revocations, settings.call_grace_seconds)

    async def on_revised(_: Msg) -> None:
        with suppress(*DATABASE_DOWN):
            await tables.revise(wait_for_writer=True)

    await patiently(tables.revise)
    await follow_accounts(host, Role.VOICE, restrictions, pool)
    await bus.subscribe(f"{NEWS_SUBJECT}.*", tables.on_news)
    await bus.subscribe(REVISED_SUBJECT, on_revised)
    host.spawn(every(0, tables.follow_lobby))
    host.spawn(every(0, tables.renew_seatings))
    for _ in range(READERS):
        host.spawn(every(0, tables.renew_facts))
    host.spawn(every(1, tables.check))
    host.spawn(every(settings.call_grace_seconds / 5, calls.take_attendance))
    host.spawn(every(min(60, settings.chat_keep_hours * 3600), store.expire))
    host.spawn(every(3600, reports.expire))

    for contract, servicer in (
        (chat_pb2, ChatServicer(tables, store, restrictions, reports)),
        (call_pb2, calls),
        (admin_pb2, AdminServicer(tables, restrictions, reports)),
        (internal_pb2, InternalServicer(restrictions, reports)),
    ):
        host.add_contract(contract, servicer)
