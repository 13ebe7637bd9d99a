import argparse
import asyncio
import json
import stat

import pytest

from harness.commands import command_here
from harness.system import ROOT
from tests.lobby.support import QUICK, TRICK_CALL, befriend, one_deal, play_out, unique
from trickhall.api.lobby.v1.account_pb2 import RefreshRequest
from trickhall.api.ranking.v1.ranking_pb2 import GetMatchReportRequest
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.api.voice.v1.chat_pb2 import SendMessageRequest
from trickhall.cli.login import LoginFile, signed_in
from trickhall.errors import TrickhallError
from trickhall.runtime.tokens import Role


@pytest.fixture
def as_player(system, monkeypatch):
    monkeypatch.setenv("TRICKHALL_DATA", str(system.folder))
    return lambda name: argparse.Namespace(address=None, player=name)


@pytest.fixture
def trickhall(system):
    async def run(*words, stdin="", status=0):
        done = await command_here(system, *words, stdin=stdin)
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run


async def test_commands_at_once_share_one_guest_and_its_refreshes(system, as_player):
    args = as_player(unique("Ann"))

    async def command():
        async with signed_in(args) as client:
            for _ in range(3):
                await client.connection.credentials.renew(client.login.access_token)
                await client.matches_in_progress()
            return client.player_id

    assert len(set(await asyncio.gather(command(), command(), command()))) == 1
    assert stat.S_IMODE(LoginFile.chosen_by(args).path.stat().st_mode) == 0o600


async def test_a_login_survives_a_lost_refresh_and_a_new_port(system, as_player):
    args = as_player(unique("Ann"))
    async with signed_in(args) as client:
        login = client.login
        await client.accounts.Refresh(RefreshRequest(refresh_token=login.refresh_token))
    login.access_token = system.token(Role.PLAYER, login.player_id, lifetime=-1)
    LoginFile.chosen_by(args).save(login)
    async with signed_in(args) as client:
        assert client.player_id == login.player_id

    system.data.record_address("127.0.0.1:1")
    try:
        assert LoginFile.chosen_by(args).load().player_id == login.player_id
    finally:
        system.data.record_address(system.address)
    elsewhere = argparse.Namespace(address="cards.invalid:7420", player=args.player)
    assert LoginFile.chosen_by(elsewhere).load() is None


async def test_an_ended_login_is_not_silently_replaced(system, as_player):
    args = as_player("../" + unique("Ann"))
    async with signed_in(args) as client:
        assert LoginFile.chosen_by(args).path.parent == system.folder / "logins"
        await system.sql("lobby", "DELETE FROM players WHERE id = $1", client.player_id)
    with pytest.raises(TrickhallError, match="sign-in"):
        async with signed_in(args):
            pass


async def test_an_account_from_first_match_to_deletion(as_player, trickhall):
    home, away, name = unique("home"), unique("away"), unique("Олег")
    async with signed_in(as_player(home)) as client:
        assignment = await client.play_solo(one_deal(2), settings=QUICK)
        await client.chats.SendMessage(
            SendMessageRequest(table_id=assignment.match_id, text="good luck")
        )
        await play_out(client, assignment)
        # Each of these waits until its service has heard of the result.
        await client.ranking.GetMatchReport(GetMatchReportRequest(match_id=assignment.match_id))
        await client.replay.GetMatch(GetMatchRequest(match_id=assignment.match_id))
    changed = await trickhall("profile", "--as", home, "set", "--name", name, "--avatar", 7)
    guarded = await trickhall("profile", "sign-out", "--as", home, status=1)
    assert f"{name}  (avatar 7" in changed
    assert "lost for good" in guarded
    await trickhall("profile", "password", "--as", home, stdin="long enough\r\n")
    await trickhall("profile", "sign-in", name, "--as", away, stdin="long enough")

    shown = await trickhall("profile", "--as", away)
    exported = await trickhall("profile", "export", "--as", away)
    assert name in shown
    assert "Level 1" in shown
    export = json.loads(exported)
    assert export["lobby"]["account"]["profile"]["name"] == name
    assert export["ranking"]["career"]["level"]["experience"] > 0
    assert export["replay"]["matches"][0]["summary"]["setup"]["match_id"] == assignment.match_id
    assert "good luck" in str(export["voice"])

    await trickhall("profile", "delete", "--yes", "--as", away, stdin="long enough\n")
    assert LoginFile.chosen_by(as_player(away)).load() is None


async def test_an_export_replaces_no_file(trickhall, tmp_path):
    export, out = ("profile", "export", "--as", unique("Ann")), tmp_path / "mine.json"
    await trickhall(*export, out)
    assert list(json.loads(out.read_text())) == ["lobby", "ranking", "replay", "voice"]
    out.write_text("precious")
    for taken in (out, "."):
        assert "exists" in await trickhall(*export, taken, status=1)
    assert out.read_text() == "precious"


async def test_a_newcomer_sees_anothers_career(as_player, trickhall):
    name = unique("Ann")
    async with signed_in(as_player(name)):
        assert "Level 1" in await trickhall("profile", "show", name, "--as", unique("Bob"))


async def test_friends_and_an_operator_use_names(as_player, trickhall):
    ann, bob, renamed = unique("Ann"), unique("Bob"), unique("Robert")
    async with signed_in(as_player(bob)):
        assert "Asked" in await trickhall("friends", "add", *bob.lower().split(), "--as", ann)
    await trickhall("admin", "rename", bob, renamed)
    listed = await trickhall("friends", "--as", bob)
    banned = await trickhall("admin", "ban", ann, "--reason", "spam")
    assert f"Asking to be your friend\n  {ann}" in listed
    assert banned.startswith(f"banned {ann}")
    assert "banned: spam" in await trickhall("friends", "add", renamed, "--as", ann, status=1)


async def test_an_invitation_is_declined_and_its_sender_reads_that_once(as_player, trickhall):
    ann, bob = unique("Ann"), unique("Bob")
    async with signed_in(as_player(ann)) as host, signed_in(as_player(bob)) as friend:
        await befriend(host, friend)
        await host.open_room(TRICK_CALL)
    await trickhall("friends", "invite", bob, "--as", ann)
    assert "Declined" in await trickhall("friends", "decline", ann, "--as", bob)
    assert f"{bob} declined your invitation" in await trickhall("friends", "--as", ann)
    assert "declined" not in await trickhall("friends", "--as", ann)


async def test_the_audit_trail_and_the_log_hold_no_name_reason_or_card(
    system, as_player, trickhall
):
    name, renamed, reason = unique("Ann"), unique("Anna"), unique("rude")
    async with signed_in(as_player(name)) as client:
        player_id = client.player_id
    await trickhall("admin", "stage", ROOT / "examples/records/bella.json", name, "--moves", 1)
    await trickhall("admin", "rename", name, renamed)
    await trickhall("admin", "ban", renamed, "--reason", reason)
    assert f"no player named {name}" in await trickhall("admin", "unban", name, status=1)

    query = "SELECT action, request FROM audit_trail WHERE strpos(request, $1) > 0 ORDER BY number"
    trail = dict(await system.sql("lobby", query, player_id))
    assert list(trail) == ["StageMatch", "Rename", "Decide"]
    kept = " ".join([*trail.values(), system.processes[0].log])
    for secret in (name, renamed, reason, "staged_deals", "staged_moves"):
        assert secret not in kept
