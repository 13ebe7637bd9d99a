"""Voids and their undoing, and decisions that outlast an outage. The log here is made up."""

import asyncio
from datetime import timedelta

import pytest

from harness import results
from harness.commands import command_here
from harness.moderation import Moderator, measure
from harness.system import empty_system, eventually
from trickhall.api.game.v1.match_pb2 import BOT_LEVEL_EXPERT, CONTEST_KIND_DAILY, MODE_CONTEST
from trickhall.api.lobby.v1.moderation_pb2 import GetActivityRequest
from trickhall.api.ranking.v1.admin_pb2 import RebuildRequest
from trickhall.api.ranking.v1.admin_pb2_grpc import RankingAdminServiceStub
from trickhall.api.ranking.v1.ranking_pb2 import GetCareerRequest
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.api.voice.v1.admin_pb2 import ListChatBansRequest
from trickhall.client import Refusal
from trickhall.rules import Game, Rules
from trickhall.runtime.tokens import Role
from trickhall.wire.values import encode_rules

DUEL = Rules(Game.DEBERC, 2)


@pytest.fixture(scope="module")
async def system(postgres, tmp_path_factory):
    """Voice has an address, and is not started."""
    async with empty_system(tmp_path_factory.mktemp("voids"), postgres) as system:
        main, _voice = system.add("table", "lobby", "ranking"), system.add("voice")
        await main.start()
        yield system


async def beat(system, winner, loser, count=1):
    seats = [winner.player_id, loser.player_id]
    entries = [results.ended(DUEL, seats, [1, 2]) for _ in range(count)]
    await results.append(system, entries)
    return [entry.ended.setup.match_id for entry in entries]


async def reaches(mod, player_id, matches):
    """Waits until so many rated matches count, and gives the rating."""

    async def ratings():
        request = GetCareerRequest(player_id=player_id)
        career = (await RankingServiceStub(mod.channel).GetCareer(request)).career
        return [each.rating for each in career.ratings if each.matches == matches]

    return (await eventually(ratings))[0]


async def test_a_cheats_victim_gets_the_rating_back_until_the_void_is_undone(system, guests):
    cheat, victim, other = await guests(3)
    mod = Moderator.of(system)
    honest = await beat(system, victim, other)
    earned = await reaches(mod, victim.player_id, 1)
    unfair = await beat(system, cheat, victim, 32)
    robbed = await reaches(mod, victim.player_id, 33)
    assert robbed < earned

    (void,) = await mod.decide(cheat.player_id, measure("void", match_ids=unfair + honest))

    assert (list(void.sanction.match_ids), void.pending) == (unfair, False)
    assert await reaches(mod, victim.player_id, 1) == earned
    (told,) = await victim.rulings()
    assert list(told.correction.match_ids) == unfair
    assert [(each.before, each.after) for each in told.correction.ratings] == [(robbed, earned)]
    assert not await other.rulings()
    with pytest.raises(Refusal) as again:
        await mod.decide(cheat.player_id, measure("void", match_ids=unfair))
    assert again.value.reason == "ALREADY_DECIDED"

    await mod.undo(void)
    assert await reaches(mod, victim.player_id, 33) == robbed
    assert [each.correction.undone for each in await victim.rulings()] == [True, False]

    # The cheat's leaving does not keep the rating from its owner.
    cheat_id = cheat.player_id
    await cheat.delete_account()
    (void,) = await mod.decide(cheat_id, measure("void", match_ids=unfair))
    assert await reaches(mod, victim.player_id, 1) == earned
    operator = system.connect(system.token(Role.OPERATOR)).channel
    await RankingAdminServiceStub(operator).Rebuild(RebuildRequest())
    assert await reaches(mod, victim.player_id, 1) == earned
    assert void.sanction.reason == ""


async def test_a_moderator_can_void_a_daily_match_though_it_earned_nothing(system, guests):
    cheat, other = await guests(2)
    entry = results.ended(DUEL, [cheat.player_id, BOT_LEVEL_EXPERT], mode=MODE_CONTEST)
    entry.ended.setup.contest.kind = CONTEST_KIND_DAILY
    await results.append(system, [entry])
    mod, match_ids = Moderator.of(system), [entry.ended.setup.match_id]
    await beat(system, cheat, other)
    await reaches(mod, cheat.player_id, 1)

    (void,) = await mod.decide(cheat.player_id, measure("void", match_ids=match_ids))

    assert (list(void.sanction.match_ids), void.pending) == (match_ids, False)


async def test_an_operator_undoes_a_void_from_the_terminal(system, guests):
    winner, loser = await guests(2)
    mod, (_, match_id) = Moderator.of(system), await beat(system, winner, loser, 2)
    rating = await reaches(mod, winner.player_id, 2)
    await command_here(system, "admin", "void", match_id)
    assert await reaches(mod, winner.player_id, 1) < rating

    undoings = [await command_here(system, "admin", "void", match_id, "--undo") for _ in range(2)]

    assert [each.returncode for each in undoings] == [0, 1]
    assert await reaches(mod, winner.player_id, 2) == rating


async def test_an_operators_void_can_be_a_sanction_that_both_sides_hear_of(system, guests):
    cheat, victim = await guests(2)
    match_ids = await beat(system, cheat, victim, 2)
    await reaches(Moderator.of(system), cheat.player_id, 2)

    done = await command_here(
        system, "admin", "void", "--player", cheat.player_id, "--sanction=bot"
    )

    assert done.stdout.endswith("Voided 2 matches.\n")
    (told,), (corrected,) = await cheat.rulings(), await victim.rulings()
    assert (told.sanction.reason, list(corrected.correction.match_ids)) == ("bot", match_ids)


async def test_activity_counts_matches_and_leavers(system, guests):
    async def sums():
        request = GetActivityRequest(step=timedelta(hours=1), steps=3)
        steps = (await Moderator.of(system).api.GetActivity(request)).steps
        assert [step.HasField("players") for step in steps][::2] == [False, True]
        return [sum(getattr(s, name) for s in steps) for name in ("matches", "seats", "leavers")]

    seats = [each.player_id for each in await guests(2)]
    before = await sums()
    await results.append(system, [results.forfeited(DUEL, seats, [1]), results.ended(DUEL, seats)])
    assert [now - was for now, was in zip(await sums(), before, strict=True)] == [2, 4, 1]

    await asyncio.gather(*(each.find_match(encode_rules(DUEL)) for each in await guests(2)))
    request = GetActivityRequest(step=timedelta(days=1), steps=2)
    now = await Moderator.of(system).api.GetActivity(request)
    assert 0 < max(step.wait_seconds for step in now.steps) < 60
    assert now.online >= 2


async def test_a_void_does_not_wait_for_a_mute_that_is_stuck(system, guests):
    cheat, victim = await guests(2)
    mod, match_ids = Moderator.of(system), await beat(system, cheat, victim)
    await reaches(mod, cheat.player_id, 1)
    # As while some replica is calling a voice that does not answer.
    query = "INSERT INTO moderation_errands VALUES ($1, 'voice', 1, 'infinity', '-infinity')"
    await system.sql("lobby", query, cheat.player_id)

    measures = measure("mute"), measure("void", match_ids=match_ids)
    void, mute = await mod.decide(cheat.player_id, *measures)

    assert (void.pending, mute.pending) == (False, True)
    assert not (await mod.undo(void)).pending
    await mod.undo(mute)


async def test_a_mute_waits_for_voice_and_a_ban_ends_while_the_lobby_is_down(system, guests):
    (player,) = await guests(1)
    (main, voice), mod = system.processes, Moderator.of(system)
    ban, mute = await mod.decide(player.player_id, measure("ban", 3600), measure("mute", 600))
    assert (ban.pending, mute.pending) == (False, True)

    await main.stop()
    await system.sql(
        "lobby",
        """WITH lapsed AS (UPDATE sanctions SET until = now() WHERE kind = 4)
           UPDATE players SET ban_until = now() WHERE ban_until IS NOT NULL""",
    )
    await system.sql("lobby", "UPDATE moderation_errands SET retry_at = now()")
    await main.start()
    await voice.start()

    async def is_settled():
        dossier = await mod.dossier(player.player_id)
        return not (dossier.banned or any(each.pending for each in dossier.sanctions))

    await eventually(is_settled, 60)
    (in_voice,) = (await mod.voice.ListChatBans(ListChatBansRequest())).bans
    assert abs(in_voice.until.seconds - mute.sanction.until.seconds) <= 5
