"""Bugs to plant, each a context manager, to show that the simulator finds them."""

import asyncio
from unittest.mock import patch

from trickhall.api.table.v1.view_pb2 import Update
from trickhall.matches import results
from trickhall.services.table import refusals
from trickhall.services.table.cluster.owner import Owner
from trickhall.services.table.cluster.relay_channel import Channel
from trickhall.services.table.log.writer import Writer
from trickhall.services.table.match import absences, audience, machine
from trickhall.services.table.match.clock import Clock
from trickhall.wire.values import encode_cards


def confirm_before_commit():
    append = Writer.append

    def hasty(self, write):
        asyncio.get_running_loop().call_soon(write.done, True)
        append(self, write._replace(done=lambda stored: None))

    return patch.object(Writer, "append", hasty)


def call_a_retry_stale():
    def forgetful(*_):
        raise refusals.stale_turn()

    return patch.object(machine, "first_answer", forgetful)


def trust_a_deposed_owners_memory():
    return patch.object(Owner, "_match_reaching", lambda self, match_id, _: self._match(match_id))


def show_a_neighbours_hand():
    private_part = audience.private_part

    def too_much(before, after, seat, **options):
        more = Update(view={"hand": encode_cards(after.game.hands[seat - 1])})
        return private_part(before, after, seat, **options) + more.SerializeToString()

    return patch.object(audience, "private_part", too_much)


def give_no_time_to_reconnect():
    return patch.object(Clock, "expect", lambda self, seat, now: None)


def overlook_a_lost_batch():
    accepts = Channel.accepts

    def careless(self, batch):
        self._received = max(self._received, batch.number - 1)
        return accepts(self, batch)

    return patch.object(Channel, "accepts", careless)


def let_a_leaver_keep_their_place():
    return patch.object(
        results, "_places", lambda state, *_: state.game.places or [1] * state.game.rules.seats
    )


def wait_for_ever_at_an_empty_table():
    return patch.object(absences, "end_grace", lambda state, seat: ())


SABOTAGES = {
    sabotage.__name__: sabotage
    for sabotage in (
        confirm_before_commit,
        call_a_retry_stale,
        trust_a_deposed_owners_memory,
        show_a_neighbours_hand,
        give_no_time_to_reconnect,
        overlook_a_lost_batch,
        let_a_leaver_keep_their_place,
        wait_for_ever_at_an_empty_table,
    )
}
