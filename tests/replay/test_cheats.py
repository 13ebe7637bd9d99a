"""The search for cheats. `make bench ARGS=cheating` measures how often it is right."""

import time
from functools import partial
from random import Random
from types import SimpleNamespace

import pytest

from harness.past_matches import NEW_YEAR_MS, append_to_log, past_match
from harness.system import eventually
from trickhall.api.ai.v1.conduct_pb2 import Conduct, SeatConduct
from trickhall.api.game.v1.match_pb2 import MODE_CONTEST, MODE_MATCHMADE, MODE_PRIVATE
from trickhall.api.lobby.v1 import flags_pb2 as pb
from trickhall.api.lobby.v1.moderation_pb2 import GetDossierRequest, ListOpenFlagsRequest
from trickhall.api.lobby.v1.moderation_pb2_grpc import ModerationAdminServiceStub
from trickhall.bots import Level
from trickhall.client import Client
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.services.replay.cheats import suspicion
from trickhall.services.replay.cheats.backlog import MOST_GAPS, Backlog
from trickhall.services.replay.cheats.examiner import Examiner
from trickhall.services.replay.cheats.suspicion import Seat, Sitting
from trickhall.wire.ids import new_id
from trickhall.wire.values import encode_rules

FAIR = SeatConduct(close_calls=8, agreed=5, lost=1, stake=9)
COPIED = SeatConduct(close_calls=8, agreed=8, lost=0, stake=9)
CARELESS = SeatConduct(close_calls=8, agreed=2, lost=9, stake=9)


def duel(number, mine=FAIR, rival="rival", theirs=FAIR, *, leaves=False, me="me"):
    seats = [Seat(me, 0, 1, False, mine), Seat(rival, 1, 2, leaves, theirs)]
    return Sitting(f"match {number}", seats)


def found(past, pasts=None):
    evidence = (
        *suspicion.bot_advice("me", past),
        *suspicion.shared_cards("me", past),
        *suspicion.thrown_matches("me", past, pasts or {}),
    )
    return [(each.kind, list(each.player_ids)) for each in evidence]


def test_a_long_honest_past_does_not_hide_a_copier_nor_count_as_evidence():
    honest = [duel(number) for number in range(50)]
    copied = [duel(f"copied {number}", COPIED) for number in range(10)]
    assert found(honest) == found(copied[:5] + honest) == []

    (evidence,) = suspicion.bot_advice("me", copied + honest)
    assert set(evidence.match_ids) == {each.match_id for each in copied}
    assert [each.value for each in evidence.figures] == [1, 80, 10]


def test_nobody_is_flagged_who_agrees_as_often_as_the_best_honest_player():
    chance = Random(1)
    for _ in range(100):
        agreed = (sum(chance.random() < 0.7 for _ in range(8)) for _ in range(suspicion.WINDOW))
        past = [duel(n, SeatConduct(close_calls=8, agreed=k)) for n, k in enumerate(agreed)]
        assert found(past) == []


def test_insight_counts_for_the_one_whose_hand_it_was():
    def knowing(gain):
        return SeatConduct(
            insights=[{"other_seat": 1, "moves": 6, "sum": gain, "sum_of_squares": 1}]
        )

    past = [duel(n, knowing(1.2), "friend") for n in range(25)]
    past += [duel(n, knowing(0.2), "other") for n in range(25, 50)]
    assert found(past) == [(pb.FLAG_KIND_SHARED_CARDS, ["me", "friend"])]


@pytest.mark.parametrize("how", [{"leaves": True}, {"theirs": CARELESS}])
def test_throwing_is_told_from_someone_who_always_gives_up(how):
    past = [duel(number, **how) for number in range(12)]
    assert found(past) == [(pb.FLAG_KIND_THROWN_MATCHES, ["me", "rival"])]
    elsewhere = [duel(number, me=f"stranger {number}", **how) for number in range(12)]
    assert found(past, {"rival": past + elsewhere}) == []

    ring = [duel(number, rival=f"account {number}", **how) for number in range(12)]
    assert found(ring) == [(pb.FLAG_KIND_RING, ["me"])]


def test_the_newest_goes_first_and_none_is_lost_however_far_behind():
    backlog, taken = Backlog(10), []

    def take():
        taken.append(backlog.newest()[1])
        backlog.strike_from(taken[-1])

    heads = range(13, 13 + 3 * 2 * MOST_GAPS, 3)
    for head in heads:
        backlog.extend_to(head)
        take()
    assert (taken, backlog.position) == (list(heads), 10)

    while backlog.newest():
        take()
    assert (set(taken), backlog.position) == (set(range(11, heads[-1] + 1)), heads[-1])


async def test_contests_do_not_push_rated_matches_out_of_the_window(archive_system, monkeypatch):
    monkeypatch.setattr(suspicion, "WINDOW", 2)
    player, sql = str(new_id()), partial(archive_system.sql, "replay")
    entries = [
        past_match(Rules(Game.TRICK_CALL), [player], mode=mode, ended_ms=NEW_YEAR_MS + number)
        for number, mode in enumerate((MODE_MATCHMADE, MODE_CONTEST, MODE_CONTEST))
    ]
    ids = await append_to_log(archive_system, entries)
    await sql("INSERT INTO examined SELECT unnest($1::uuid[]), ''", ids)
    await eventually(lambda: sql("SELECT FROM matches WHERE match_id = $1", ids[-1]))
    examiner = Examiner(SimpleNamespace(fetch=sql), None, None, None, None, share=1)

    past = await examiner._past_of(player, MODE_MATCHMADE)

    assert [each.match_id for each in past] == ids[:1]


@pytest.mark.long
async def test_a_copier_reaches_the_queue_through_a_restart_and_is_not_punished(own_system):
    system = own_system
    server = await system.start(cheat_search_seconds=0.1, cheat_search_share=1)
    clients = [Client(system.address) for _ in range(5)]
    copier, regular, *others = [(await c.sign_in_as_guest()).profile.player_id for c in clients]

    def played(number, people, mode=MODE_MATCHMADE):
        when = {"ended_ms": time.time_ns() // 1_000_000, "number": number, "mode": mode}
        return past_match(Rules(Game.TRICK_CALL), people, first_seat=Level.EXPERT, **when)

    async def examined():
        return await system.sql("replay", "SELECT conduct FROM examined")

    async def has_examined(count):
        return len(await examined()) == count

    await append_to_log(system, [played(n, others, MODE_PRIVATE) for n in range(14)])
    await append_to_log(system, [played(n, [copier, regular]) for n in range(4)])
    await eventually(lambda: has_examined(4), 200)
    await server.stop()
    await server.start()
    ids = await append_to_log(system, [played(n, [copier]) for n in range(4, 14)])
    await eventually(lambda: has_examined(14), 100)

    moderation = ModerationAdminServiceStub(system.connect(system.token(Role.MODERATOR)).channel)

    async def flags():
        raised = (await moderation.GetDossier(GetDossierRequest(player_id=copier))).flags
        return [each for each in raised if ids[-1] in each.evidence.match_ids]

    (flag,) = await eventually(flags)
    assert (flag.evidence.kind, flag.evidence.player_ids) == (pb.FLAG_KIND_BOT_ADVICE, [copier])
    assert len((await moderation.ListOpenFlags(ListOpenFlagsRequest())).flags) == 1
    seats = [Conduct.FromString(conduct).seats for (conduct,) in await examined()]
    assert [[i.other_seat for i in each[1].insights] for each in seats].count([0]) == 2
    assert await clients[0].play_solo(encode_rules(Rules(Game.TRICK_CALL)))
    for client in clients:
        await client.close()
