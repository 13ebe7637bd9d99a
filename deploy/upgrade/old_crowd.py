"""People who use the last release's SDK. That release's Python runs this, so it imports only that.

Each line of standard input is a method of `Crowd` and its arguments, and is answered in JSON. Any
refusal that a player would notice ends the program with a traceback.
"""

import asyncio
import json
import random
import sys
from collections import Counter, defaultdict
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial

from trickhall import client as sdk
from trickhall.api.ai.v1.advice_pb2 import HintRequest, ReviewRequest
from trickhall.api.lobby.v1.account_pb2 import GetAccountRequest
from trickhall.api.lobby.v1.admin_pb2 import BanRequest
from trickhall.api.lobby.v1.admin_pb2_grpc import LobbyAdminServiceStub
from trickhall.api.lobby.v1.social_pb2 import AddFriendRequest, GetContactsRequest
from trickhall.api.ranking.v1 import ranking_pb2
from trickhall.api.replay.v1 import replay_pb2
from trickhall.api.voice.v1.chat_pb2 import ExportChatRequest
from trickhall.client.connection import FixedToken

THINK = 0.03
PASSWORD = "a stored password"
QUICK = {"bot_pace": timedelta(0), "seven_window": timedelta(milliseconds=10)}
ONE_DEAL = sdk.Rules(game=sdk.GAME_DEBERC, seats=2, target=sdk.TARGET_SINGLE_DEAL)
WITH_A_BOT = sdk.Rules(game=sdk.GAME_DEBERC, seats=3, target=sdk.TARGET_SINGLE_DEAL)
TO_501 = sdk.Rules(game=sdk.GAME_DEBERC, seats=2, target=sdk.TARGET_501)
TO_1001 = sdk.Rules(game=sdk.GAME_DEBERC, seats=2, target=sdk.TARGET_1001)
TRICK_CALL = sdk.Rules(game=sdk.GAME_TRICK_CALL, seats=2)

chance = random.Random(1)


@dataclass
class Person:
    """With all that they should find again."""

    name: str
    store: sdk.LoginStore = field(default_factory=sdk.LoginStore)
    has_password: bool = False
    friends: set = field(default_factory=set)
    said: list = field(default_factory=list)
    ended: set = field(default_factory=set)
    ratings: dict = field(default_factory=dict)
    """What a match did to their rating: by match before any upgrade, then by match and release."""


class Crowd:
    def __init__(self, routes, operator_token, tasks):
        self._routes, self._operator_token, self._tasks = routes, operator_token, tasks
        self._people, self._held, self._loops = [], [], []
        self._shut_out = []
        """(a saved login, the reason for which it must be refused)"""
        self._rounds = Counter()
        self._confirmed = defaultdict(list)
        self._results = {}
        self._queues = defaultdict(asyncio.Lock)
        self._resume, self._stopping = asyncio.Event(), False

    # What the test asks for.

    async def begin(self):
        self._challenger = await self._newcomer()
        pastimes = [self._ranked, self._walkout, self._room, self._solo, self._accounts]
        self._loops = [self._tasks.create_task(self._repeat(each)) for each in pastimes]

    async def rounds(self):
        """How often each pastime has been gone through."""
        return self._rounds

    async def hold(self):
        """Begins matches that stay unfinished until `resume`."""
        self._resume = asyncio.Event()
        begun = [asyncio.Event() for _ in range(3)]
        holders = (self._held_solo, self._held_room, self._held_ranked)
        self._held = [self._tasks.create_task(h(b)) for h, b in zip(holders, begun, strict=True)]
        for event in begun:
            await event.wait()

    async def resume(self):
        self._resume.set()
        await asyncio.gather(*self._held)

    async def lose_to_a_leavers_bot(self):
        """A rated match that one player leaves, and the other plays to its end."""
        leaver, stayer = await self._newcomer(), await self._newcomer()
        async with self._visit(leaver) as one, self._visit(stayer) as other:
            seats = await self._match(ONE_DEAL, one, other)
            await asyncio.gather(
                self._play(one, seats[0], 6, leave=True), self._play(other, seats[1])
            )
            await self._note_end(leaver, one, seats[0])
            await self._note_end(stayer, other, seats[1])

    async def look_around(self, release, step):
        """One person in so many looks for all that they had."""
        looks = iter(
            [partial(self._solo, patience=None)]
            + [partial(self._look_for, person, release) for person in self._people[::step]]
            + [partial(self._knock, *each) for each in self._shut_out]
        )

        async def work():
            for look in looks:
                await look()

        await asyncio.gather(*(work() for _ in range(8)))

    async def stop(self):
        self._stopping = True
        await asyncio.gather(*self._loops)
        return {"confirmed": self._confirmed, "results": self._results, "people": len(self._people)}

    # Pastimes.

    async def _repeat(self, pastime):
        name = pastime.__name__.strip("_")
        self._rounds[name] = 0
        while not self._stopping:
            await pastime()
            self._rounds[name] += 1
            await asyncio.sleep(0.5)

    async def _ranked(self):
        """Each plays twice, so that every rating depends on the order of those before it."""
        people = self._challenger, await self._newcomer()
        self._challenger = people[1]
        async with self._visit(people[0]) as one, self._visit(people[1]) as other:
            seats = await self._match(ONE_DEAL, one, other)
            await asyncio.gather(self._play(one, seats[0]), self._play(other, seats[1]))
            for each in zip(people, (one, other), seats, strict=True):
                await self._note_end(*each)
            await one.ranking.GetLeaderboard(
                ranking_pb2.GetLeaderboardRequest(ladder={"game": sdk.GAME_DEBERC, "seats": 2})
            )

    async def _walkout(self):
        """One leaves a rated match, and the other will not play a bot to the end."""
        people = await self._newcomer(), await self._newcomer()
        async with self._visit(people[0]) as one, self._visit(people[1]) as other:
            seats = await self._match(TO_501, one, other)
            await asyncio.gather(
                self._play(one, seats[0], 1, leave=True), self._play(other, seats[1], 2, leave=True)
            )
            for each in zip(people, (one, other), seats, strict=True):
                await self._note_end(*each)

    async def _room(self):
        people = await self._newcomer(), await self._newcomer()
        async with self._visit(people[0]) as host, self._visit(people[1]) as guest:
            room, seats = await self._seat_friends(host, guest, WITH_A_BOT)
            line = f"Good luck, {people[1].name}"
            await host.chat(room).say(line)
            people[0].said.append(line)
            async for message in guest.chat(room).messages():
                assert message.text == line
                break
            await asyncio.gather(self._play(host, seats[0]), self._play(guest, seats[1]))
            for each in zip(people, (host, guest), seats, strict=True):
                await self._note_end(*each)

    async def _solo(self, patience=1):
        """This code's ai gives no advice while the lobby or table is the last release's."""
        person = await self._newcomer()
        async with self._visit(person) as client:
            seat = await client.play_solo(ONE_DEAL, settings=sdk.TableSettings(**QUICK))
            await self._play(client, seat, 0)
            with suppress(TimeoutError):
                hint = client.advice.Hint(HintRequest(match_id=seat.match_id))
                await asyncio.wait_for(hint, patience)
            await self._play(client, seat)
            await self._note_end(person, client, seat)
            await client.replay.GetReplay(replay_pb2.GetReplayRequest(match_id=seat.match_id))
            if patience is None:
                await client.advice.Review(ReviewRequest(match_id=seat.match_id))

    async def _accounts(self):
        person, friend = await self._newcomer(), await self._newcomer()
        async with self._visit(person) as one, self._visit(friend) as other:
            await one.set_password(PASSWORD)
            person.has_password = True
            await one.social.AddFriend(AddFriendRequest(player_id=other.player_id))
            await other.social.AddFriend(AddFriendRequest(player_id=one.player_id))
            person.friends.add(friend.name)
        async with self._client() as device:
            await device.sign_in(person.name, PASSWORD)
            copy = sdk.LoginStore(device.login)
            await device.sign_out()
            self._shut_out.append((copy, "SESSION_ENDED"))
        async with self._client() as client:
            await client.sign_in_as_guest()
            copy = sdk.LoginStore(client.login)
            if self._rounds["accounts"] % 2:
                await client.delete_account()
                self._shut_out.append((copy, "SESSION_ENDED"))
            else:
                as_operator = client.connection.channel_as(FixedToken(self._operator_token))
                await LobbyAdminServiceStub(as_operator).Ban(BanRequest(player_id=client.player_id))
                self._shut_out.append((copy, "BANNED"))
        await asyncio.sleep(1.5)

    # Matches that span an upgrade.

    async def _held_solo(self, begun):
        person = await self._newcomer()
        async with self._visit(person) as client:
            seat = await client.play_solo(TRICK_CALL, settings=sdk.TableSettings(**QUICK))
            before = await self._play(client, seat, 30)
        begun.set()
        await self._resume.wait()
        async with self._visit(person) as client:
            (seat,) = await client.matches_in_progress()
            after = await self._play(client, seat, 0)
            # Either may have come from a later release, with fields that this one cannot read.
            for view in (before, after):
                view.DiscardUnknownFields()
            assert (after.deal, after.sheet) == (before.deal, before.sheet)
            await self._play(client, seat)
            await self._note_end(person, client, seat)

    async def _held_room(self, begun):
        """The guest leaves under one release, and takes the seat back under the other."""
        people = await self._newcomer(), await self._newcomer()
        async with self._visit(people[0]) as host, self._visit(people[1]) as guest:
            _, seats = await self._seat_friends(host, guest, WITH_A_BOT)
            await asyncio.gather(self._play(host, seats[0], 0), guest.play(seats[1]).leave())
            begun.set()
            await self._resume.wait()
            await guest.play(seats[1]).reclaim()
            await asyncio.gather(self._play(host, seats[0]), self._play(guest, seats[1]))
            for each in zip(people, (host, guest), seats, strict=True):
                await self._note_end(*each)

    async def _held_ranked(self, begun):
        """One leaves under one release; the other plays on slowly, and leaves under the other."""
        people = await self._newcomer(), await self._newcomer()
        async with self._visit(people[0]) as one, self._visit(people[1]) as other:
            seats = await self._match(TO_1001, one, other)
            staying = asyncio.ensure_future(
                self._play(other, seats[1], leave=True, until=self._resume)
            )
            await self._play(one, seats[0], 1, leave=True)
            begun.set()
            await staying
            for each in zip(people, (one, other), seats, strict=True):
                await self._note_end(*each)

    # Steps.

    def _client(self, store=None):
        """Its own order of the replicas, so that both releases get their share."""
        routes = {
            service: "ipv4:" + ",".join(chance.sample(addresses, len(addresses)))
            for service, addresses in self._routes.items()
        }
        return sdk.Client(routes["lobby"], store, routes=routes)

    @asynccontextmanager
    async def _visit(self, person):
        """Comes back with a saved login whose access token has run out."""
        async with self._client(person.store) as client:
            assert await client.connection.credentials.renew(client.login.access_token)
            yield client

    async def _newcomer(self):
        person = Person(f"Player {chance.randrange(10**9)}")
        async with self._client(person.store) as client:
            await client.sign_in_as_guest(person.name)
        self._people.append(person)
        return person

    async def _match(self, rules, *clients):
        async with self._queues[rules.target]:
            return await asyncio.gather(*(c.find_match(rules, decline_bots=True) for c in clients))

    async def _seat_friends(self, host, guest, rules):
        settings = sdk.TableSettings(turn_clock=timedelta(minutes=10), **QUICK)
        room = await host.open_room(rules, settings)
        await guest.join_room(room.code)
        mine = await host.start_room(room.room_id, fill_with_bots=sdk.BOT_LEVEL_NORMAL)
        return room, (mine, await guest.wait_for_start(room.room_id))

    async def _play(self, client, seat, moves=-1, *, leave=False, until=None):
        """Stops at the turn after so many moves. With `until`, plays slowly until then."""
        async with client.play(seat) as match:
            async for _ in match:
                if not (legal := match.view.turn.legal):
                    continue
                if until and not until.is_set():
                    await asyncio.wait([asyncio.ensure_future(until.wait())], timeout=2)
                if moves == 0 or (until and until.is_set()):
                    break
                await asyncio.sleep(THINK)
                move, moves = chance.choice(legal), moves - 1
                try:
                    version = await match.act(move)
                except sdk.Refusal as refusal:
                    # The seven's window may close first, and a new owner tells of a turn again,
                    # even the last. The test looks for timeouts in the log.
                    if refusal.reason not in ("STALE_TURN", "MATCH_OVER"):
                        raise
                    continue
                self._confirmed[seat.match_id].append([version, seat.seat, sdk.move_text(move)])
            if leave:
                await match.leave()
            assert not match.lost_moves
        return match.view

    async def _note_end(self, person, client, seat):
        # Watching, since to play would be to take the seat back.
        async with client.watch(seat.match_id) as match:
            async for _ in match:
                pass
        self._results[seat.match_id] = list(match.view.totals)
        report = await self._report(client, seat.match_id)
        if not self._held:
            person.ratings[seat.match_id] = report.rating.before, report.rating.after
        await client.replay.GetMatch(replay_pb2.GetMatchRequest(match_id=seat.match_id))
        person.ended.add(seat.match_id)

    async def _report(self, client, match_id):
        request = ranking_pb2.GetMatchReportRequest(match_id=match_id)
        return (await client.ranking.GetMatchReport(request)).report

    async def _look_for(self, person, release):
        friends, said, ended = set(person.friends), list(person.said), set(person.ended)
        async with self._visit(person) as client:
            account = (await client.accounts.GetAccount(GetAccountRequest())).account
            assert account.profile.name == person.name
            if friends:
                contacts = (await client.social.GetContacts(GetContactsRequest())).contacts
                assert {friend.profile.name for friend in contacts.friends} == friends
            if said:
                chat = await client.chats.ExportChat(ExportChatRequest())
                assert [each.message.text for each in chat.messages] == said
            if ended:
                mine = replay_pb2.ListMatchesRequest(
                    filter={"player_id": client.player_id}, page_size=200
                )
                listed = (await client.replay.ListMatches(mine)).matches
                assert ended <= {match.summary.setup.match_id for match in listed}
            for match_id in ended:
                rating = (await self._report(client, match_id)).rating
                now = rating.before, rating.after
                # Each release rates by its own rules, but never changes what was earned before it.
                earned = person.ratings.setdefault((match_id, release), now)
                assert now == earned == person.ratings.get(match_id, now), (
                    match_id,
                    person.ratings,
                )
        if person.has_password:
            async with self._client() as device:
                account = await device.sign_in(person.name, PASSWORD)
                assert account.profile.name == person.name
                await device.sign_out()

    async def _knock(self, store, reason):
        with _refused(reason):
            async with self._visit(Person("", store)) as client:
                await client.social.GetContacts(GetContactsRequest())


@contextmanager
def _refused(reason):
    try:
        yield
    except sdk.Refusal as refusal:
        if refusal.reason != reason:
            raise
    else:
        raise AssertionError(f"a login works that should get {reason}")


async def main():
    requests = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(requests)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)
    async with asyncio.TaskGroup() as tasks:
        crowd = Crowd(*json.loads(await requests.readline()), tasks)
        async for line in requests:
            method, *arguments = json.loads(line)
            print(json.dumps(await getattr(crowd, method)(*arguments)), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
