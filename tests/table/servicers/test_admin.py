import pytest

from harness.secrecy import cards_named_in
from harness.tables import read_log, start_table, until
from trickhall.api.game.v1.match_pb2 import ENDING_ABORTED
from trickhall.api.table.v1 import admin_pb2 as pb
from trickhall.api.table.v1.admin_pb2_grpc import TableAdminServiceStub
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.refusal import Refusal

PAIR = Rules(Game.TRICK_CALL, 2)


@pytest.fixture
def admin(system):
    return TableAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)


async def open_ids(admin):
    ids = [""]
    while page := (
        await admin.ListOpenMatches(pb.ListOpenMatchesRequest(after_match_id=ids[-1]))
    ).matches:
        ids += [match.setup.match_id for match in page]
    return ids


async def test_an_operator_finds_and_aborts_a_match_without_seeing_a_hand(system, admin):
    table = await start_table(system, PAIR)
    assert table.id in await open_ids(admin)
    inspected = await admin.InspectMatch(pb.InspectMatchRequest(match_id=table.id))
    assert inspected.view.table.setup.match_id == table.id
    assert cards_named_in(inspected) == set()

    async with table.stream(0) as match:
        for _ in range(2):
            await admin.AbortMatch(pb.AbortMatchRequest(match_id=table.id))
        await until(match, lambda view: view.HasField("result"))

    assert match.view.result.ending == ENDING_ABORTED
    assert table.id not in await open_ids(admin)


async def test_only_an_ended_match_is_voided_and_only_once(system, admin):
    table = await start_table(system, PAIR)
    request = pb.VoidMatchRequest(match_id=table.id)
    with pytest.raises(Refusal, match="has not ended"):
        await admin.VoidMatch(request)

    await table.play_out()
    await admin.VoidMatch(request)
    await admin.VoidMatch(request)

    assert [entry.voided.match_id for entry in await read_log(system)].count(table.id) == 1
