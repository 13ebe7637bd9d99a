"""Reports, chat bans and the word filter, as players and an operator use them."""

import asyncio
import json
import secrets
from datetime import timedelta
from types import SimpleNamespace

from harness.commands import command_here
from harness.system import eventually
from tests.lobby.support import refused
from tests.voice.support import Caller, operator_of, reading, room_of
from trickhall.api.lobby.v1 import room_pb2
from trickhall.api.lobby.v1.admin_pb2 import BanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.voice.v1 import admin_pb2, chat_pb2
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.runtime.tokens import Role


async def admin(system, *words):
    done = await command_here(system, "admin", *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


async def reports_about(system, client):
    request, found = admin_pb2.ListReportsRequest(), []
    while page := (await operator_of(system).ListReports(request)).reports:
        request.after_number = page[-1].number
        found += [report for report in page if report.player_id == client.player_id]
    return found


async def test_a_filtered_word_is_hidden_at_the_table_and_shown_in_a_report(
    system, guests, tmp_path
):
    word = f"ёж{secrets.token_hex(3)}"
    listed = tmp_path / "words.txt"
    listed.write_bytes(f"\ufeff {word.upper()}* \r\n\r\n".encode())
    await admin(system, "words", "--add-from", listed)

    ann, bob = clients = await guests(2)
    room = await room_of(clients)
    typed = f"you {word.replace('ё', 'Е')}!"
    assert (await bob.chat(room).say(typed)).text == "you ********!"
    await ann.chat(room).say(phrase=chat_pb2.PHRASE_GOODBYE)
    await ann.rooms.LeaveRoom(room_pb2.LeaveRoomRequest(room_id=room.room_id))
    await ann.chat(room).report(bob.player_id, chat_pb2.REPORT_REASON_ABUSE, "rude\x1b[2J")

    shown, words = await admin(system, "reports"), await admin(system, "words")
    assert f"{word}*" in words.splitlines()
    for part in (f"({bob.player_id})", "Reason   abuse", "Comment  rude[2J", typed, ": Goodbye!"):
        assert part in shown
    (report,) = await reports_about(system, bob)
    with refused("REPORT_NOT_FOUND"):
        request = admin_pb2.CloseReportsRequest(numbers=[report.number, 2**32 - 1])
        await operator_of(system).CloseReports(request)
    assert await reports_about(system, bob) == [report]

    await admin(system, "reports", "--close", report.number)
    await admin(system, "words", "--remove", f"{word}*")
    assert await reports_about(system, bob) == []
    assert (await bob.chat(room).say(typed)).text == typed


async def test_a_report_outlasts_the_account_that_it_is_about(system, guests):
    ann, bob = clients = await guests(2)
    room, bob_id = await room_of(clients), bob.player_id
    await bob.chat(room).say("the insult")
    await ann.chat(room).report(bob_id)
    async with reading(ann, room) as reader:
        await bob.delete_account()
        await eventually(lambda: reader.state.hidden_player_ids == [bob_id])

    (report,) = await reports_about(system, SimpleNamespace(player_id=bob_id))
    assert [message.text for message in report.messages] == ["the insult"]
    assert f"(deleted) ({bob_id})" in await admin(system, "reports")


async def test_chatter_does_not_bury_what_is_reported(system, guests):
    ann, bob = clients = await guests(2)
    room = await room_of(clients)
    await bob.chat(room).say("the insult")
    await system.sql(
        "voice",
        """INSERT INTO messages (table_id, number, sender_id, sent_at, phrase)
           SELECT $1, next_number($1), $2, now(), 1 FROM generate_series(1, 80)""",
        *(room.room_id, bob.player_id),
    )
    await ann.chat(room).report(bob.player_id)
    (report,) = await reports_about(system, bob)
    assert [message.text for message in report.messages] == ["the insult", *[""] * 50]


async def test_a_report_counts_once_and_their_number_is_limited(system, guests):
    ann, bob = await guests(2)
    request = chat_pb2.ReportPlayerRequest(request_id="once", player_id=bob.player_id)
    await asyncio.gather(*(ann.chats.ReportPlayer(request) for _ in range(3)))
    assert len(await reports_about(system, bob)) == 1
    for _ in range(9):
        await ann.chat("").report(bob.player_id)
    with refused("RATE_LIMITED"):
        await ann.chat("").report(bob.player_id)
    await ann.chats.ReportPlayer(request)
    assert len(await reports_about(system, bob)) == 10
    with refused("BAD_REQUEST"):
        await bob.chat("").report(bob.player_id)
    with refused("ROLE_NOT_ALLOWED"):
        await VoiceAdminServiceStub(bob.connection.channel).ListReports(
            admin_pb2.ListReportsRequest()
        )


async def test_a_chat_ban_ends_the_call_and_the_talk_but_not_the_reading(system, guests):
    ann, bob = clients = await guests(2)
    room = await room_of(clients)
    name = (await ann.get_profiles([bob.player_id]))[bob.player_id].name
    async with reading(bob, room) as bobs, Caller(bob, room).joined() as call:
        await admin(system, "chat-ban", name.upper(), "--hours", 2, "--reason", "spam")
        await call.ends_with("CHAT_BANNED")
        with refused("CHAT_BANNED") as caught:
            await bob.chat(room).say(phrase=chat_pb2.PHRASE_SORRY)
        assert str(caught.value).endswith(" UTC: spam")
        await ann.chat(room).say("quiet now")
        await bobs.reads("quiet now")
        assert bobs.state.text == chat_pb2.RESTRICTION_CHAT_BANNED
        assert not bobs.state.calling_player_ids
        assert name in await admin(system, "chat-ban")

        await admin(system, "chat-ban", bob.player_id, "--lift")
        await bob.chat(room).say("sorry")

        brief = admin_pb2.BanFromChatRequest(player_id=bob.player_id, duration=timedelta(hours=1))
        await operator_of(system).BanFromChat(brief)
        await eventually(lambda: bobs.state.text)
        brief.duration.FromMilliseconds(300)
        await operator_of(system).BanFromChat(brief)
        await eventually(lambda: not bobs.state.text)


async def test_a_banned_player_is_cut_off_and_can_still_export_their_words(system, connect, guests):
    name = f"mouthy {secrets.token_hex(3)}"
    assert (await command_here(system, "profile", "--as", name)).returncode == 0
    login = json.loads((await command_here(system, "profile", "export", "--as", name)).stdout)
    player_id = login["lobby"]["account"]["profile"]["player_id"]
    bob = connect(system)
    bob.connection.credentials = system.connect(system.token(Role.PLAYER, player_id)).credentials
    (ann,) = await guests(1)
    room = await room_of([ann, bob])
    await bob.chat(room).say("my words")
    await ann.chat(room).say("her words")
    await bob.chat(room).report(ann.player_id, comment="my complaint")

    async with Caller(ann, room).joined() as anns, Caller(bob, room).joined() as bobs:
        await eventually(lambda: anns.state.peers)
        lobby = LobbyAdminServiceStub(system.connect(system.token(Role.OPERATOR)).channel)
        await lobby.Ban(BanRequest(player_id=player_id))
        assert (await eventually(lambda: bobs.refusal)).reason in ("BANNED", "NOT_SEATED")
        await eventually(lambda: not anns.state.peers)

    async def is_barred_everywhere():
        outcome = await asyncio.gather(bob.chat("").say(""), return_exceptions=True)
        return outcome[0].reason == "BANNED"

    await eventually(is_barred_everywhere)
    done = await command_here(system, "profile", "export", "--as", name)
    assert done.returncode == 0, done.stderr
    exported = json.loads(done.stdout)["voice"]
    assert [said["message"]["text"] for said in exported["messages"]] == ["my words"]
    assert [report["comment"] for report in exported["reports"]] == ["my complaint"]


async def test_a_login_that_ends_loses_its_place_in_the_call_with_no_grace(system, guests):
    ann, bob = clients = await guests(2)
    room = await room_of(clients)
    async with Caller(ann, room).joined() as anns, Caller(bob, room).joined() as bobs:
        await eventually(lambda: anns.state and anns.state.peers and bobs.state)
        bob_id = bob.player_id
        await bob.sign_out()
        await bobs.ends_with("SESSION_ENDED")
        query = "SELECT has_left FROM peers WHERE player_id = $1"
        assert [row["has_left"] for row in await system.sql("voice", query, bob_id)] == [True]
        await eventually(lambda: not anns.state.peers)
