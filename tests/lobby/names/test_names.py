"""Names that cannot deceive."""

import asyncio
import random
from functools import partial

import asyncpg
import icu
import pytest

from harness.system import eventually
from tests.lobby.support import refused, unique
from trickhall.api.lobby.v1.account_pb2 import UpdateProfileRequest
from trickhall.api.lobby.v1.admin_pb2 import BanRequest, RenameRequest, UnbanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.voice.v1.admin_pb2 import ChangeWordsRequest
from trickhall.api.voice.v1.admin_pb2_grpc import VoiceAdminServiceStub
from trickhall.client import Refusal
from trickhall.runtime.lookalikes import WordFilter
from trickhall.runtime.tokens import Role
from trickhall.services.lobby.names.forms import name_key, skeletons_of
from trickhall.services.lobby.names.register import BATCH
from trickhall.services.lobby.names.reserved import has_listed_word, is_reserved

REAL_NAMES = [
    *("Олег", "Zoë", "Zoe", "李", "Іван Petrenko", "Иван", "Ivan", "Kit", "Catherine", "Abbot"),
    *("Patrick Hall", "PatrickHall", "Badminton", "Modesta", "Stafford", "Адам", "Ботан"),
    *("Мария", "Марія", "Лена", "Лина", "Нина", "Дина", "Лида", "Аида", "Вера", "Бера", "Галя"),
    *("Евген", "Євген", "محمد", "דוד", "Nguyễn Văn An", "さくら", "민준", "Søren", "Γιώργος"),
    *("O'Brien", "Smooth Operator", "Ann's bot", "Red Fox", "Guest of honour", "Ana L"),
    *("007", "🦊"),
]


@pytest.fixture
def operator(system):
    return system.connect(system.token(Role.OPERATOR)).channel


async def rename(client, name):
    try:
        await client.accounts.UpdateProfile(UpdateProfileRequest(name=name))
    except Refusal as refusal:
        return refusal.reason
    return "OK"


@pytest.mark.parametrize(
    ("name", "likeness"),
    [
        *(("Alec", each) for each in ("Аlec", "AIec", "A1ec", "ALEC", "Ａlec", "Al\u200dec")),
        *(("Орест", each) for each in ("Oрест", "OPECT", "0рест")),
        *(("Ivan", each) for each in ("lvan", "ivan", "іvan", "Ιvan")),
        ("Amy Smith", "Arny Srnith"),
        ("O'Brien", "O’Brien"),
        ("Zoë", "Zoё"),
        ("Федір Гнатюк", "Φедір Γнатюк"),
        ("力", "カ"),
        ("علی", "على"),
    ],
)
def test_names_that_look_alike_share_a_skeleton(name, likeness):
    assert skeletons_of(name) & skeletons_of(likeness)


def test_all_that_the_standard_confuses_shares_a_skeleton():
    standard = icu.SpoofChecker()
    for letter in filter(str.isalnum, map(chr, range(0x3400))):
        likeness = standard.getSkeleton(0, letter)
        assert skeletons_of(f"x{letter}x") & skeletons_of(f"x{likeness}x"), letter


def test_real_names_are_welcome_and_told_apart():
    assert not list(filter(is_reserved, REAL_NAMES))
    skeletons = [each for name in REAL_NAMES for each in skeletons_of(name)]
    assert len(skeletons) == len(set(skeletons))


@pytest.mark.parametrize(
    "name",
    [
        *("Admin", "Moderator", "trickhall", "Bot 2", "Former player", "Fox", "Deleted user"),
        *("Адміністратор", "Администратор", "Модератор", "Бот 3", "Колишній гравець", "Сова"),
        *("Бывший игрок", "Підтримка", "Поддержка", "Трікхол", "Удаленный аккаунт"),
        *("ADMIN_7", "TheAdmin", "a d m i n", "4dmin Admín", "B0t2", "Expert Bot", "[mod]"),
        *("Support Team", "Team Trick Hall", "FormerPlayer", "Guest 12345678", "Guеst l2345678"),
        *("Гість 12345678", "гость 12345678"),
    ],
)
def test_a_name_that_passes_for_staff_a_bot_or_a_deleted_player_is_reserved(name):
    assert is_reserved(name)


def test_no_mixture_of_lookalike_letters_frees_a_name():
    chance = random.Random(7)
    twins = {"a": "аαａ𝐚", "o": "оο0", "e": "е", "i": "іι", "l": "I1", "c": "сϲ", "p": "рρ"}
    for _ in range(300):
        word = chance.choice(["admin", "moderator", "trickhall", "former player", "operator"])
        dressed = "".join(chance.choice(letter + twins.get(letter, "")) for letter in word)
        assert is_reserved(dressed), dressed
        assert skeletons_of(dressed) & skeletons_of(word), dressed


def test_a_filtered_word_is_found_however_a_name_joins_it_on():
    words = WordFilter(["ass", "anal", "дурак*"])
    listed = ["Ass", "BigAss", "ass99", "big_ass", "A S S", "аss", "ДУРАКИ", "дypaк 1"]
    assert [name for name in listed if not has_listed_word(name, words)] == []
    assert [name for name in ("Cassandra", "Ana L", "Bass") if has_listed_word(name, words)] == []


async def test_a_lookalike_is_taken_for_as_long_as_the_original_is(system, connect, guests):
    name, (owner, other) = unique("Alec"), await guests(2)
    likeness = name.replace("Al", "АI")
    assert await rename(owner, name) == "OK"

    assert await rename(other, likeness) == "NAME_TAKEN"
    with refused("NAME_TAKEN"):
        await connect(system).sign_in_as_guest(likeness)
    with refused("NAME_RESERVED"):
        await connect(system).sign_in_as_guest("Bot 2")
    assert await rename(owner, name.upper()) == "OK"

    assert await rename(owner, unique("Alexander")) == "OK"
    assert await rename(other, likeness) == "OK"


async def test_of_lookalikes_asked_for_at_once_one_is_given(guests):
    name = unique("Alec")
    spellings = [name.replace("Ale", each) for each in ("Ale", "Аle", "AIe", "A1e", "Alе")]
    outcomes = await asyncio.gather(*map(rename, await guests(5), spellings))
    assert sorted(outcomes) == ["NAME_TAKEN"] * 4 + ["OK"]


async def test_names_that_the_last_release_allowed_keep_working(system, guests):
    name, (one, twin, staff, late) = unique("Орест"), await guests(4)
    names = {one: name, twin: name.replace("О", "O"), staff: unique("Admin")}
    for client, each in names.items():
        statement = "UPDATE players SET name = $2, name_key = $3 WHERE id = $1"
        await system.sql("lobby", statement, client.player_id, each, name_key(each))

    async def are_recorded():
        query = "SELECT FROM new_names WHERE player_id = ANY($1)"
        return not await system.sql("lobby", query, [client.player_id for client in names])

    await eventually(are_recorded)
    assert await rename(late, name.replace("О", "0")) == "NAME_TAKEN"
    for client, each in names.items():
        request = UpdateProfileRequest(name=each, avatar=7)
        profile = (await client.accounts.UpdateProfile(request)).account.profile
        assert (profile.name, profile.avatar) == (each, 7)


async def test_many_old_names_are_all_recorded_and_one_in_use_holds_no_other_up(own_system):
    lobby, sql = await own_system.start("lobby", "table"), partial(own_system.sql, "lobby")
    await lobby.stop()
    await sql(
        """INSERT INTO players (id, name, name_key, avatar)
           SELECT md5(n::text)::uuid, 'Player ' || n, 'player ' || n, 1
           FROM generate_series(1, $1) n""",
        2 * BATCH + 1,
    )
    holder = await asyncpg.connect(own_system.database_url)
    await holder.transaction().start()
    query = "SELECT id FROM trickhall_lobby.players ORDER BY id LIMIT 1 FOR UPDATE"
    in_use = await holder.fetch(query)

    await lobby.start()
    assert await sql("SELECT player_id AS id FROM new_names") == in_use
    await holder.close()

    async def are_recorded():
        return len(await sql("SELECT DISTINCT player_id FROM name_skeletons")) == 2 * BATCH + 1

    await eventually(are_recorded)


async def test_a_word_that_the_chat_masks_is_refused_as_a_name(guests, operator):
    (player,), voice = await guests(1), VoiceAdminServiceStub(operator)

    async def comes_to(outcome):
        return await rename(player, unique("Big Sсallywag")) == outcome or await asyncio.sleep(0.3)

    await voice.ChangeWords(ChangeWordsRequest(add=["scallywag"]))
    try:
        await eventually(lambda: comes_to("NAME_NOT_ALLOWED"))
    finally:
        await voice.ChangeWords(ChangeWordsRequest(remove=["scallywag"]))
    await eventually(lambda: comes_to("OK"))


async def test_a_name_taken_away_is_refused_to_all_but_an_operator(guests, operator):
    name, (player, friend) = unique("Rude"), await guests(2)
    await rename(player, name)
    lobby, staff_name = LobbyAdminServiceStub(operator), unique("Moderator")
    await lobby.Rename(RenameRequest(player_id=player.player_id, name=staff_name))

    assert await rename(player, name) == "NAME_NOT_ALLOWED"
    assert await rename(friend, name.replace("e ", "е ")) == "NAME_NOT_ALLOWED"
    with refused("NAME_TAKEN"):
        await lobby.Rename(RenameRequest(player_id=friend.player_id, name=staff_name.upper()))
    await lobby.Rename(RenameRequest(player_id=player.player_id, name=name))


@pytest.mark.parametrize(("banned", "days"), [(False, 30), (True, 365)])
async def test_a_deleted_players_name_is_held(system, guests, operator, banned, days):
    name, (player, other) = unique("Gone"), await guests(2)
    player_id = player.player_id
    await rename(player, name)
    if banned:
        await LobbyAdminServiceStub(operator).Ban(BanRequest(player_id=player_id))
    await player.delete_account()

    statement = "UPDATE holds SET until = until - $2 * interval '1 day' WHERE player_id = $1"
    await system.sql("lobby", statement, player_id, days - 1)
    assert await rename(other, name.replace("o", "о")) == "NAME_TAKEN"
    await system.sql("lobby", statement, player_id, 1)
    assert await rename(other, name) == "OK"


async def test_an_operator_can_lift_a_ban_that_outlasts_its_account(system, guests, operator):
    (player,), lobby = await guests(1), LobbyAdminServiceStub(operator)
    player_id = player.player_id
    await lobby.Ban(BanRequest(player_id=player_id))
    await player.delete_account()

    assert (await lobby.Unban(UnbanRequest(player_id=player_id))).profile.deleted
    causes = await system.sql("lobby", "SELECT cause FROM holds WHERE player_id = $1", player_id)
    assert {cause for (cause,) in causes} == {"deleted"}
