"""A player's export, what deletion ends and leaves, and which guests expire."""

import asyncio
import json
from types import SimpleNamespace

import asyncpg
import pytest

from harness.commands import command_here
from harness.past_matches import append_to_log, past_match
from harness.system import eventually
from tests.lobby.support import QUICK, TRICK_CALL, befriend, one_deal, play_out, refused, unique
from trickhall.api.game.v1.match_pb2 import MODE_MATCHMADE, MODE_SOLO
from trickhall.api.lobby.v1.admin_pb2 import BanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.client import Credential
from trickhall.rules import Game, Rules
from trickhall.runtime.database import schema_of
from trickhall.runtime.tokens import Role
from trickhall.services.lobby.accounts.ways_in import GAME_CENTER, refuse_if_held
from trickhall.services.lobby.players.export import PAGE_SIZE

DEBERC = Rules(Game.DEBERC, 2)


def ban(system, client):
    operator = system.connect(system.token(Role.OPERATOR)).channel
    return LobbyAdminServiceStub(operator).Ban(BanRequest(player_id=client.player_id))


async def test_an_export_holds_everything_for_a_player_with_many_matches(system, connect, guests):
    ann, name, (bob,) = connect(system), unique('Зоя \u2028"\\'), await guests(1)
    name = (await ann.sign_in_as_guest(name)).profile.name
    await ann.set_password("long enough")
    await befriend(ann, bob)
    await ann.chat(await ann.open_room(TRICK_CALL)).say("good luck")
    modes = [MODE_MATCHMADE] * (PAGE_SIZE + 5) + [MODE_SOLO] * 3
    matches = [past_match(DEBERC, [ann.player_id], mode=mode) for mode in modes]
    match_ids = await append_to_log(system, matches)
    await ban(system, ann)

    async def whole():
        export = json.loads(text := await ann.export_data())
        rated = [row for each in export["ranking"]["rating_histories"] for row in each["matches"]]
        counts = len(rated), len(export["replay"]["matches"])
        return text if counts == (PAGE_SIZE + 5, len(modes)) else await asyncio.sleep(0.5)

    text = await eventually(whole)
    export = json.loads(text)
    assert text == json.dumps(export, indent=2, ensure_ascii=False) + "\n"
    lobby = export["lobby"]
    assert lobby["account"]["profile"]["name"] == name
    assert lobby["account"]["ways_in"]
    assert lobby["contacts"]["friends"][0]["profile"]["player_id"] == bob.player_id
    assert [each["matches"] for each in export["ranking"]["career"]["ratings"]] == [PAGE_SIZE + 5]
    listed = [match["summary"]["setup"]["match_id"] for match in export["replay"]["matches"]]
    assert sorted(listed) == sorted(match_ids)
    assert export["voice"]["messages"][0]["message"]["text"] == "good luck"


async def test_every_device_gets_the_same_export(system, connect, guests):
    (phone,), desk = await guests(1), connect(system)
    await desk.sign_in_with(Credential(code=(await phone.new_link_code()).code))

    assert await phone.export_data() == await desk.export_data()


async def test_deletion_ends_the_players_matches(system, guests):
    (ann,) = await guests(1)
    match_ids = [(await ann.play_solo(TRICK_CALL)).match_id for _ in range(5)]
    await ann.delete_account()

    async def have_ended():
        query = "SELECT FROM matches WHERE match_id = ANY($1)"
        return len(await system.sql("replay", query, match_ids)) == 5

    await eventually(have_ended)


async def test_a_ban_stays_on_the_identities_of_a_deleted_account(system, guests):
    players = await guests(2)
    for player in players:
        statement = "UPDATE players SET game_center_id = 'T:' || id WHERE id = $1"
        await system.sql("lobby", statement, player.player_id)
        await system.sql(
            "lobby",
            """INSERT INTO ways_in (player_id, issuer, subject, name)
               VALUES ($1::uuid, 'https://id.example', $1, 'Example')""",
            player.player_id,
        )
        statement = "UPDATE sessions SET proved_at = now() WHERE player_id = $1"
        await system.sql("lobby", statement, player.player_id)
    banned, innocent = (player.player_id for player in players)
    await ban(system, players[0])
    await asyncio.gather(*(player.delete_account() for player in players))

    settings = {"search_path": schema_of("lobby")}
    async with asyncpg.create_pool(
        system.database_url, min_size=1, server_settings=settings
    ) as pool:
        for issuer, prefix in ((GAME_CENTER, "T:"), ("https://id.example", "")):
            await refuse_if_held(pool, SimpleNamespace(issuer=issuer, subject=prefix + innocent))
            with refused("BANNED"):
                await refuse_if_held(pool, SimpleNamespace(issuer=issuer, subject=prefix + banned))


@pytest.mark.long
async def test_an_export_is_whole_or_refused_and_names_are_filtered_with_voice_away(
    own_system, guests_of, connect
):
    system = own_system
    rest, voice = system.add("lobby", "table", "ranking"), system.add("voice")
    await asyncio.gather(rest.start(), voice.start())
    (ann,) = await guests_of(system, 1)
    assert json.loads(await ann.export_data())["replay"] is None
    assert (await command_here(system, "admin", "words", "--add", "rascal")).returncode == 0
    await eventually(
        lambda: system.sql("lobby", "SELECT FROM word_filter WHERE listing ~~ '%rascal%'")
    )

    await asyncio.gather(voice.kill(), rest.stop())
    await rest.start()
    with refused("TRY_AGAIN") as caught:
        await ann.export_data()
    assert "voice" in str(caught.value)
    with refused("NAME_NOT_ALLOWED"):
        await connect(system).sign_in_as_guest("Rascal")


@pytest.mark.long
async def test_only_guests_with_nothing_to_lose_expire(own_system, guests_of):
    system = own_system
    lobby, table = system.add("lobby"), system.add("table", "ai")
    await asyncio.gather(lobby.start(), table.start())
    everyone = await guests_of(system, 7)
    idle, quitter, recent, finisher, veteran, secured, banned = everyone
    await quitter.play_solo(TRICK_CALL)
    await play_out(finisher, await finisher.play_solo(one_deal(2), settings=QUICK))
    await secured.set_password("long enough")
    await ban(system, banned)
    await asyncio.gather(lobby.stop(), table.stop())
    # As after an upgrade: the lobby has long since passed over this result.
    await append_to_log(system, [past_match(DEBERC, [veteran.player_id], mode=MODE_SOLO)])
    await system.sql("lobby", "UPDATE feed_positions SET sequence = 2 WHERE name = 'results'")
    await system.sql("lobby", "UPDATE players SET created_at = now() - interval '10 years'")
    await system.sql(
        "lobby",
        """UPDATE sessions SET refreshed_at =
           now() - CASE player_id WHEN $1 THEN 89 ELSE 91 END * interval '1 day'""",
        recent.player_id,
    )

    async def remaining():
        return {str(row["id"]) for row in await system.sql("lobby", "SELECT id FROM players")}

    await lobby.start()
    await eventually(lambda: "expire_guests" in lobby.log)
    assert len(await remaining()) == len(everyone), "table could not say who has finished a match"

    await asyncio.gather(lobby.stop(), table.start())
    await lobby.start()
    await eventually(lambda: "guests expired" in lobby.log)
    assert await remaining() == {each.player_id for each in everyone[2:]}
    with refused("SESSION_ENDED"):
        await idle.play_solo(TRICK_CALL)

    async def no_match_is_left():
        return not await system.sql("lobby", "SELECT FROM matches")

    await eventually(no_match_is_left)
