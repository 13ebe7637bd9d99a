"""From a report or a flag to a decision, and back."""

import asyncio
import json
import re
from contextlib import aclosing

import pytest

from harness.commands import command_here
from harness.moderation import Moderator, measure, report
from harness.system import eventually
from trickhall.api.lobby.v1 import admin_pb2, flags_pb2
from trickhall.api.lobby.v1 import moderation_pb2 as pb
from trickhall.api.lobby.v1.account_pb2 import MarkRulingsSeenRequest, UpdateProfileRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.flags_pb2_grpc import FlagInternalServiceStub
from trickhall.api.voice.v1.admin_pb2 import BanFromChatRequest, ListChatBansRequest
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.cli.rulings import described
from trickhall.client import Refusal
from trickhall.runtime.tokens import Role
from trickhall.wire.ids import new_id

DAY = 86400


@pytest.fixture
def mod(system):
    return Moderator.of(system, "Ann")


@pytest.fixture
def operator(system):
    return system.connect(system.token(Role.OPERATOR)).channel


async def refusal_of(call):
    with pytest.raises(Refusal) as raised:
        await call
    return raised.value


async def is_banned(client):
    return (await client.get_account()).banned


def rename_own(client, name):
    return client.accounts.UpdateProfile(UpdateProfileRequest(name=name))


def fresh_name():
    return f"Rude {new_id().hex[-12:]}"


async def test_a_report_ends_in_a_warning_that_both_players_hear_of(mod, guests):
    rude, reporter = await guests(2)
    for _ in range(2):
        await report(reporter, rude.player_id)
    numbers = await mod.open_reports(rude.player_id)

    async with aclosing(rude.notifications()) as stream:
        await anext(stream)
        for _retry in range(2):
            asked = {"reason": " Be\nkind\u202e ", "reports": numbers, "request_id": "once"}
            (warning,) = await mod.decide(rude.player_id, measure("warning"), **asked)
        (told,) = (await anext(n async for n in stream if n.HasField("rulings"))).rulings.rulings
        assert (told.sanction, told.sanction.reason) == (warning.sanction, "Be kind")
        await reporter.accounts.MarkRulingsSeen(MarkRulingsSeenRequest(numbers=[told.number]))
        assert [each.seen for each in await rude.rulings()] == [False]
        await rude.accounts.MarkRulingsSeen(MarkRulingsSeenRequest(numbers=[told.number, 2**63]))
        assert [each.seen for each in await rude.rulings()] == [True]

    (thanks,) = await reporter.rulings()
    assert thanks.report_upheld.player_id == rude.player_id
    assert await mod.open_reports(rude.player_id) == []
    assert warning.moderator == "Ann"
    export = await rude.export_data()
    assert "Be kind" in json.dumps(export)
    assert "Ann" not in json.dumps(export)


async def test_of_two_moderators_on_one_report_one_decides(system, mod, guests):
    rude, reporter, other = await guests(3)
    await report(reporter, rude.player_id)
    numbers = await mod.open_reports(rude.player_id)
    wrong = await refusal_of(mod.decide(other.player_id, measure("ban"), reports=numbers))
    assert wrong.reason == "REPORT_NOT_FOUND"

    both = (mod, Moderator.of(system, "Bo"))
    decisions = (each.decide(rude.player_id, measure("warning"), reports=numbers) for each in both)
    outcomes = await asyncio.gather(*decisions, return_exceptions=True)

    (refused,) = (each for each in outcomes if isinstance(each, Refusal))
    (warning,) = (await mod.dossier(rude.player_id)).sanctions
    assert refused.reason == "ALREADY_DECIDED"
    assert warning.moderator in str(refused)
    assert len(await reporter.rulings()) == 1


async def test_a_dismissal_closes_the_report_and_tells_nobody(mod, guests):
    player, reporter = await guests(2)
    await report(reporter, player.player_id)
    await mod.decide(player.player_id, reports=await mod.open_reports(player.player_id), reason="")
    assert await mod.open_reports(player.player_id) == []
    assert [*await player.rulings(), *await reporter.rulings()] == []
    assert [each.upheld for each in (await mod.dossier(player.player_id)).decisions] == [False]


async def test_the_ban_that_ends_last_holds_and_a_timed_one_ends(mod, guests):
    (player,) = await guests(1)
    (long,) = await mod.decide(player.player_id, measure("ban", DAY), reason="long")
    await mod.decide(player.player_id, measure("ban", 1), reason="short")
    until = f"{long.sanction.until.ToDatetime():%Y-%m-%d %H:%M}"
    refusal = await refusal_of(player.matches_in_progress())
    assert str(refusal) == f"this account is banned until {until} UTC: long"

    undone = await mod.undo(long)
    assert await mod.undo(long, "again") == undone
    assert (await player.rulings())[0].sanction.undo_reason == "a mistake"

    async def is_back():
        return not await is_banned(player)

    await eventually(is_back)
    assert len(await player.rulings()) == 3


async def test_a_ban_written_as_the_last_release_does_is_for_good(system, mod, operator, guests):
    (player,) = await guests(1)
    await mod.decide(player.player_id, measure("ban", DAY))
    query = "UPDATE players SET ban_reason = $2 WHERE id = $1"
    await system.sql("lobby", query, player.player_id, "by hand")
    await mod.decide(player.player_id, measure("ban", 60))
    dossier = await mod.dossier(player.player_id)
    assert (dossier.banned, dossier.HasField("banned_until")) == (True, False)
    assert [each.moderator for each in dossier.sanctions] == ["Ann", "", "Ann"]

    await LobbyAdminServiceStub(operator).Unban(admin_pb2.UnbanRequest(player_id=player.player_id))
    dossier = await mod.dossier(player.player_id)
    assert not dossier.banned
    assert all(each.sanction.HasField("undone_at") for each in dossier.sanctions)


async def test_a_mute_reaches_voice_and_never_cuts_an_operators_short(mod, operator, guests):
    (player,) = await guests(1)

    async def reasons():
        request = ListChatBansRequest(player_id=player.player_id)
        return [ban.reason for ban in (await mod.voice.ListChatBans(request)).bans]

    (short,) = await mod.decide(player.player_id, measure("mute", 600), reason="short")
    (long,) = await mod.decide(player.player_id, measure("mute"), reason="long")
    assert await reasons() == ["long"]
    await mod.undo(long)
    assert await reasons() == ["short"]
    await mod.undo(short)
    assert await reasons() == []

    theirs = BanFromChatRequest(player_id=player.player_id, reason="theirs")
    await VoiceAdminServiceStub(operator).BanFromChat(theirs)
    await mod.undo(*await mod.decide(player.player_id, measure("mute", 600)))
    assert await reasons() == ["theirs"]


async def test_a_decision_takes_effect_though_the_players_errand_is_put_off_or_under_way(
    system, mod, guests
):
    (player,) = await guests(1)

    def sql(query):
        return system.sql("lobby", query, player.player_id)

    await sql("INSERT INTO moderation_errands VALUES ($1, 'voice', 1, 'infinity', NULL)")
    (mute,) = await mod.decide(player.player_id, measure("mute"))
    assert not mute.pending

    await sql("INSERT INTO moderation_errands VALUES ($1, 'voice', 1, 'infinity', 'infinity')")
    undoing = asyncio.create_task(mod.undo(mute))
    await eventually(
        lambda: sql("SELECT FROM moderation_errands WHERE player_id = $1 AND revision > 1")
    )
    await sql("UPDATE moderation_errands SET taken_at = NULL WHERE player_id = $1")
    assert not (await undoing).pending


async def test_the_terminal_says_a_ruling_once_and_lists_it_after(system, mod):
    async def profile(*words):
        return (await command_here(system, "profile", "--as", name, *words)).stdout

    name = fresh_name()
    player_id = re.search(r"id ([\w-]+)", await profile())[1]
    await mod.decide(player_id, measure("ban"), reason="[red]no\x1b[2J")

    assert "Banned for good: [red]no[2J\n" in await profile()
    assert "moderators" not in await profile()
    assert "Banned for good" in await profile("rulings")


async def test_the_operators_commands_tell_the_player_as_the_console_does(system, mod, guests):
    (player,) = await guests(1)
    await rename_own(player, fresh_name())

    async def told(command, *words):
        done = await command_here(system, "admin", command, player.player_id, *words)
        assert done.returncode == 0, done.stderr
        return (await described(player, await player.rulings()))[-1].partition(" UTC. ")[2]

    assert await told("rename", "--reason=rude") == "Name taken away: rude"
    assert await told("chat-ban", "--reason=spam") == "Muted for good: spam"
    assert await told("chat-ban", "--lift") == "Undone (Muted for good)."
    await mod.decide(player.player_id, measure("ban", DAY))
    assert await told("ban") == "Banned for good."
    assert (await told("unban", "--reason=appeal")).endswith("): appeal")
    assert not await is_banned(player)

    await told("rename", fresh_name())
    assert len(await player.rulings()) == 7


@pytest.mark.parametrize("command", ["ban", "chat-ban", "rename"])
async def test_a_command_that_upholds_a_report_tells_its_maker(system, mod, guests, command):
    rude, reporter = await guests(2)
    await rename_own(rude, fresh_name())
    await report(reporter, rude.player_id)
    (number,) = await mod.open_reports(rude.player_id)

    done = await command_here(system, "admin", command, rude.player_id, f"--uphold={number}")

    assert done.returncode == 0, done.stderr
    assert [each.report_upheld.player_id for each in await reporter.rulings()] == [rude.player_id]
    assert await mod.open_reports(rude.player_id) == []


async def test_a_name_is_taken_found_and_given_back(mod, guests):
    player, other = await guests(2)
    await rename_own(player, name := fresh_name())
    (rename,) = await mod.decide(player.player_id, measure("rename"))

    assert (await player.get_account()).profile.name.startswith("Guest ")
    assert (await refusal_of(rename_own(other, name))).reason == "NAME_NOT_ALLOWED"
    (found,) = (await mod.api.ListPlayers(pb.ListPlayersRequest(query=name[3:].upper()))).players
    assert (found.profile.player_id, found.former_name) == (player.player_id, name)
    assert [each.name for each in (await mod.dossier(player.player_id)).former_names] == [name]

    await mod.undo(rename)
    assert (await player.get_account()).profile.name == name
    (rename,) = await mod.decide(player.player_id, measure("rename"))
    await rename_own(player, chosen := fresh_name())
    await mod.undo(rename)
    assert (await player.get_account()).profile.name == chosen
    await rename_own(player, name)


async def test_a_deleted_account_takes_its_sanctions_and_a_timed_ban_stays_timed(
    system, mod, guests
):
    player, reporter = await guests(2)
    player_id = player.player_id
    await rename_own(player, fresh_name())
    await report(reporter, player_id)
    (ban,) = await mod.decide(player_id, measure("ban", DAY))
    await player.delete_account()

    dossier = await mod.dossier(player_id)
    assert (dossier.profile.deleted, [*dossier.sanctions, *dossier.former_names]) == (True, [])
    query = "SELECT DISTINCT until FROM holds WHERE player_id = $1 AND cause = 'banned'"
    ((until,),) = await system.sql("lobby", query, player_id)
    assert until.replace(tzinfo=None) == ban.sanction.until.ToDatetime()
    numbers = await mod.open_reports(player_id)
    refusal = await refusal_of(mod.decide(player_id, measure("warning"), reports=numbers))
    assert refusal.reason == "PLAYER_NOT_FOUND"
    await mod.decide(player_id, reports=numbers)
    assert await mod.open_reports(player_id) == []


async def test_a_flag_waits_for_each_player_and_returns_only_with_new_evidence(system, mod, guests):
    one, two = ids = [each.player_id for each in await guests(2)]
    flags = FlagInternalServiceStub(system.connect(system.token(Role.REPLAY)).channel)
    matches = [str(new_id()) for _ in range(7)]

    async def raised(players, match_ids):
        evidence = flags_pb2.Evidence(
            kind="FLAG_KIND_SHARED_CARDS", player_ids=players, match_ids=match_ids
        )
        evidence.figures.add(label="Lucky leads", value=0.9, usual=0.4, share=True)
        return await flags.RaiseFlag(flags_pb2.RaiseFlagRequest(evidence=evidence))

    async def waiting():
        listed = (await mod.api.ListOpenFlags(pb.ListOpenFlagsRequest())).flags
        return sorted(each.player_id for each in listed if each.player_id in ids)

    flag = await raised([one, two], matches[:2])
    assert await raised([two.upper(), one], matches[:3]) == flag
    assert await waiting() == sorted(ids)
    dossier = await mod.dossier(one)
    assert [len(each.evidence.match_ids) for each in dossier.flags] == [3]
    assert not dossier.sanctions

    await mod.decide(one, flag_ids=[flag.flag_id])
    assert (await refusal_of(mod.decide(one, flag_ids=[flag.flag_id]))).reason == "ALREADY_DECIDED"
    await raised(ids, matches[:6])
    assert await waiting() == [two]
    await raised(ids, matches)
    assert await waiting() == sorted(ids)
    assert not (await raised([str(new_id())], [])).open


@pytest.mark.parametrize(
    ("measures", "reason", "field"),
    [
        ([], "why", "measures"),
        ([measure("ban")], " \n", "reason"),
        ([measure("ban")], "x" * 201, "reason"),
        ([measure("ban"), measure("ban", 5)], "why", "one of each kind"),
        ([measure("ban", -5)], "why", "duration"),
        ([measure("mute", 3651 * DAY)], "why", "duration"),
        ([measure("warning", 5)], "why", "duration"),
        ([measure("void")], "why", "match_ids"),
        ([measure("void", match_ids=["x"])], "why", "match_ids"),
        ([measure("unspecified")], "why", "kind"),
    ],
)
async def test_a_malformed_decision_is_refused_by_its_field(mod, measures, reason, field):
    refusal = await refusal_of(mod.decide(str(new_id()), *measures, reason=reason))
    assert refusal.reason == "BAD_REQUEST"
    assert field in str(refusal)
