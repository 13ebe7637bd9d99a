import asyncio
import random
from contextlib import AsyncExitStack

import pytest

from harness.system import eventually
from tests.lobby.support import TRICK_CALL, abandon, block, one_deal, refused
from tests.voice.support import Caller, reading, room_of
from trickhall.api.lobby.v1 import room_pb2
from trickhall.api.voice.v1 import chat_pb2 as pb
from trickhall.client import GAME_DEBERC, TARGET_1001, Rules


async def test_four_players_on_two_replicas_read_the_same_messages_in_order(spread_guests):
    clients = await spread_guests(4)
    room = await room_of(clients)
    chance = random.Random(8)

    async def chatter(number, client):
        sent = []
        for count in range(8):
            await asyncio.sleep(chance.random() / 200)
            sent.append(await client.chat(room).say(f"{number} says {count}"))
        return sent

    async with AsyncExitStack() as stack:
        readers = [await stack.enter_async_context(reading(client, room)) for client in clients]
        sent = await asyncio.gather(*(chatter(*pair) for pair in enumerate(clients)))
        ordered = sorted((m for each in sent for m in each), key=lambda message: message.number)
        for reader in readers:
            await reader.reads(*(message.text for message in ordered))
            assert reader.items == ordered


async def test_a_retry_is_one_message_whichever_replica_gets_it(replicated, spread_guests):
    (ann,) = await spread_guests(1)
    room = await room_of([ann])
    request = pb.SendMessageRequest(request_id="once", table_id=room.room_id, text="hi")
    stubs = [
        type(ann.chats)(replicated.connect(ann.login.access_token, replica.address).channel)
        for replica in replicated.replicas
    ]
    async with reading(ann, room) as reader:
        answers = await asyncio.gather(*(stub.SendMessage(request) for stub in stubs * 8))
        await ann.chat(room).say("bye")
        await reader.reads("hi", "bye")
    assert all(answer.message == reader.items[0] for answer in answers)


async def test_chat_outlives_a_replica_and_nats_and_the_lobby(replicated, spread_guests):
    ann, bob = await spread_guests(2)
    room = await room_of([ann, bob])
    async with reading(ann, room) as anns, reading(bob, room) as bobs:
        await ann.chat(room).say("one")
        await replicated.nats.stop()
        try:
            await ann.chat(room).say("two")
            await bobs.reads("one", "two")
        finally:
            await replicated.nats.start()
        await replicated.replicas[0].kill()
        await bob.chat(room).say("three")
        await anns.reads("one", "two", "three")
        await replicated.processes[0].kill()
        await ann.chat(room).say("four")
        for reader in (anns, bobs):
            await reader.reads("one", "two", "three", "four")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("Вдалої гри! 好牌 نیم\u200cفاصله 👨\u200d👩\u200d👧 🇺🇦", None),
        ("<b>x</b> '; DROP TABLE messages; -- [red]", None),
        ("😀" * 500, None),
        ("\ufeff  cafe\u0301\r\n\tau\u00a0lait ", "café au lait"),
        ("\x1b[2Ja\x07\x9b\u202eb", "[2Jab"),
    ],
    ids=["scripts", "markup", "longest", "pasted", "controls"],
)
async def test_text_arrives_as_one_clean_line(guests, typed, shown):
    (ann,) = await guests(1)
    room = await room_of([ann])
    await ann.chat(room).say(typed)
    async with reading(ann, room) as reader:
        await reader.reads(shown or typed)


async def test_bad_messages_and_floods_are_refused(guests):
    (ann,) = await guests(1)
    chat = ann.chat(await room_of([ann]))
    for reason, content in (
        ("MESSAGE_EMPTY", {"text": " \u200b\n"}),
        ("MESSAGE_TOO_LONG", {"text": "x" * 501}),
        ("MESSAGE_TOO_LONG", {"text": "e" + "\u0301\u0316" * 15_000}),
        ("BAD_REQUEST", {}),
        ("BAD_REQUEST", {"phrase": 0}),
        ("BAD_REQUEST", {"emote": 99}),
    ):
        with refused(reason):
            await chat.say(**content)
    with refused("BAD_REQUEST"):
        await ann.chat("the table").say("hi")

    ann.connection.patience = 0
    outcomes = await asyncio.gather(*(chat.say("hi") for _ in range(14)), return_exceptions=True)
    refusals = [outcome for outcome in outcomes if isinstance(outcome, Exception)]
    assert [refusal.reason for refusal in refusals] == ["RATE_LIMITED"] * 4
    assert "10 messages in 10 seconds" in str(refusals[0])
    assert 0 < refusals[0].retry_after < 20


async def test_a_player_reads_only_what_is_said_while_they_are_in_the_room(guests):
    ann, bob, outsider = await guests(3)
    room = await room_of([ann])
    await ann.chat(room).say("before")
    await bob.join_room(room.code)
    await ann.chat(room).say(phrase=pb.PHRASE_HELLO)
    await bob.rooms.TakeSeat(room_pb2.TakeSeatRequest(room_id=room.room_id, seat=3))
    async with reading(bob, room) as bobs, reading(outsider, room) as outsiders:
        await bob.chat(room).say(emote=pb.EMOTE_SMILE)
        await bobs.reads("Hello!", "🙂")
        await outsiders.ends_with("NOT_SEATED")
        await ann.rooms.Kick(room_pb2.KickRequest(room_id=room.room_id, player_id=bob.player_id))
        await bobs.ends_with("NOT_SEATED")
    for client in (bob, outsider):
        with refused("NOT_SEATED"):
            await client.chat(room).say("let me in")
    async with reading(ann, room) as anns:
        await anns.reads("before", "Hello!", "🙂")


async def test_only_its_players_talk_during_a_match(guests):
    ann, bob, latecomer, spectator = await guests(4)
    room = await room_of([ann, bob], one_deal(2))
    await ann.start_room(room.room_id)
    seats = [await client.wait_for_start(room.room_id) for client in (ann, bob)]
    await bob.rooms.LeaveRoom(room_pb2.LeaveRoomRequest(room_id=room.room_id))
    await latecomer.join_room(room.code)

    async with reading(ann, seats[0]) as anns, reading(latecomer, room) as latecomers:
        assert latecomers.state.phrases == pb.RESTRICTION_NOT_PLAYING
        with refused("NOT_PLAYING"):
            await latecomer.chat(room).say("she has the ace")
        with refused("NOT_SEATED"):
            await spectator.chat(seats[0].match_id).say("she has the ace")
        await bob.chat(seats[1].match_id).say("still playing")
        await abandon([ann, bob], seats)
        await eventually(lambda: not latecomers.state.text)
        await latecomer.chat(room).say("my turn")
        await anns.reads("still playing", "my turn")


async def test_rated_partners_have_only_phrases_until_the_end_and_chat_for_a_while_after(
    replicated, spread_guests
):
    clients = await spread_guests(4)
    rules = Rules(game=GAME_DEBERC, target=TARGET_1001)
    seats = await asyncio.gather(*(c.find_match(rules, decline_bots=True) for c in clients))
    chat = clients[0].chat(seats[0])
    async with reading(clients[1], seats[1]) as reader:
        assert reader.state == pb.ChatState(
            text=pb.RESTRICTION_RATED_PARTNERS, voice=pb.RESTRICTION_RATED_PARTNERS
        )
        for content in ({"text": "lead hearts"}, {"emote": pb.EMOTE_HEART}):
            with refused("RATED_PARTNERS"):
                await chat.say(**content)
        async with Caller(clients[0], room_pb2.Room(room_id=chat.table_id)).joined() as call:
            await call.ends_with("RATED_PARTNERS")
        await chat.say(phrase=pb.PHRASE_GOOD_LUCK)

        await abandon(clients, seats)
        await eventually(lambda: reader.state == pb.ChatState())
        await chat.say("why not hearts?")
        await reader.reads("Good luck!", "why not hearts?")


@pytest.mark.parametrize("rules", [TRICK_CALL, Rules(game=GAME_DEBERC, seats=2)])
async def test_other_rated_tables_may_talk(spread_guests, rules):
    clients = await spread_guests(rules.seats or 4)
    seats = await asyncio.gather(*(c.find_match(rules, decline_bots=True) for c in clients))
    async with reading(clients[0], seats[0]) as reader:
        assert reader.state == pb.ChatState()
    await abandon(clients, seats)


async def test_a_block_stops_text_both_ways_and_after_a_reconnect(spread_guests):
    ann, bob, cat = clients = await spread_guests(3)
    room = await room_of(clients)
    async with reading(ann, room) as anns, reading(bob, room) as bobs:
        await block(ann, bob)
        await eventually(lambda: anns.state.hidden_player_ids == [bob.player_id])
        async with Caller(ann, room).joined(), Caller(cat, room).joined():
            # Once Bob's replica knows of Cat's joining, it knows of all that came before.
            await eventually(lambda: bobs.state.calling_player_ids == [cat.player_id])
        for client, text in ((ann, "ann"), (bob, "bob"), (cat, "cat")):
            await client.chat(room).say(text)
        await anns.reads("ann", "cat")
        await bobs.reads("bob", "cat")
        assert not bobs.state.hidden_player_ids
    for client, texts in ((ann, "ann cat"), (bob, "bob cat"), (cat, "ann bob cat")):
        async with reading(client, room) as reader:
            await reader.reads(*texts.split())


async def test_a_deleted_accounts_words_go_with_it(system, guests):
    ann, bob, cat = clients = await guests(3)
    room, bob_id = await room_of(clients), bob.player_id
    await bob.chat(room).say("forget me")
    await cat.chat(room).say("keep me")
    await ann.chat(room).report(cat.player_id)
    async with reading(ann, room) as reader:
        await bob.delete_account()
        await eventually(lambda: reader.state.hidden_player_ids == [bob_id])
    for table in ("messages", "reported_messages"):
        query = f"SELECT typed FROM {table} WHERE table_id = $1"
        assert [row["typed"] for row in await system.sql("voice", query, room.room_id)] == [
            "keep me"
        ]


async def test_messages_expire(replicated, spread_guests):
    (ann,) = await spread_guests(1)
    room = await room_of([ann])
    await ann.chat(room).say("old")
    await replicated.sql("voice", "UPDATE messages SET sent_at = now() - interval '25 hours'")
    await replicated.sql(
        "lobby",
        "UPDATE rooms SET arrivals = ARRAY[now() - interval '2 days'] WHERE id = $1",
        room.room_id,
    )
    await ann.chat(room).say("new")
    await replicated.replicas[0].stop()
    await replicated.replicas[0].start()
    async with reading(ann, room) as reader:
        await reader.reads("new")

    async def only_the_new_one_is_left():
        return [row[0] for row in await replicated.sql("voice", "SELECT typed FROM messages")] == [
            "new"
        ]

    await eventually(only_the_new_one_is_left)


async def test_a_match_without_a_room_keeps_its_chat_for_ten_minutes(system, guests):
    (ann,) = await guests(1)
    seat = await ann.play_solo(TRICK_CALL)
    await abandon([ann], [seat])
    aging = (
        "UPDATE ended_matches SET ended_at = now() - interval '601 s' WHERE id = $1 RETURNING id"
    )
    await eventually(lambda: system.sql("lobby", aging, seat.match_id))
    with refused("NOT_SEATED"):
        await ann.chat(seat).say("anyone?")
