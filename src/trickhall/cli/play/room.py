"""Waiting at a table for friends, until its match starts."""

import asyncio
from contextlib import aclosing

from rich.console import Group
from rich.padding import Padding
from rich.text import Text

from trickhall.api.game.v1 import match_pb2
from trickhall.api.lobby.v1 import room_pb2
from trickhall.cli.naming import describe_game, describe_rules
from trickhall.cli.text import printable
from trickhall.client import Assignment, Client, Refusal, Room
from trickhall.client.waiting import own_seat
from trickhall.errors import TrickhallError
from trickhall.wire.setup import DURATIONS
from trickhall.wire.values import decode_rules

from .narration import house_rules
from .terminal import Frame, Terminal, first_of
from .typed import TypedCommands

LEVELS = {
    "easy": match_pb2.BOT_LEVEL_EASY,
    "normal": match_pb2.BOT_LEVEL_NORMAL,
    "expert": match_pb2.BOT_LEVEL_EXPERT,
    "master": match_pb2.BOT_LEVEL_MASTER,
}
_LEVEL_NAMES = {level: name for name, level in LEVELS.items()}
_LAPSES = {
    room_pb2.LAPSE_TERMS_CHANGED: "The host has changed the terms. ",
    room_pb2.LAPSE_SEATED_ELSEWHERE: "Another match took you, so you are no longer ready. ",
}


class WaitingRoom:
    """`level` is that of the bots who fill the empty seats."""

    def __init__(
        self, client: Client, terminal: Terminal, room: Room, level: match_pb2.BotLevel.ValueType
    ) -> None:
        self._client = client
        self._terminal = terminal
        self._room = room
        self._level = level
        self._seats: list[str] = []
        self._status_told = ""
        self._shown = asyncio.Event()
        self._is_starting = False
        self.commands = TypedCommands(terminal, "leave the table")
        self.commands.add("start", "begin, with bots in the empty seats (host)", self._start)
        self.commands.add("ready", "agree to play on the terms shown", self._agree, "again", "yes")
        self.commands.add("rules", "tell this table's house rules", self._tell_rules)
        self.commands.add("sit SEAT", "move to an empty seat", self._sit, "seat")
        self.commands.add(
            "bot SEAT [LEVEL]", "seat an easy, normal, expert or master bot (host)", self._bot
        )
        self.commands.add("kick SEAT", "empty a seat of its bot or person (host)", self._kick)

    async def wait(self, after: str = "") -> Assignment:
        """Returns our place in the room's match, other than the one with the id `after`."""
        self._terminal.draw = self._frame
        if not self._terminal.has_screen:
            self._terminal.say(self._invitation())
            self._terminal.say(f"Terms: {_describe_terms(self._room)}.")
        try:
            return await first_of(self._follow(after), self._listen())
        except Refusal as refusal:
            if refusal.reason == "ROOM_NOT_FOUND":
                raise TrickhallError("the table has closed, or its host has removed you") from None
            raise

    @property
    def _is_host(self) -> bool:
        return self._room.host_id == self._client.player_id

    @property
    def _match_is_settled(self) -> bool:
        """From then on, being ready is about the match after it."""
        return self._room.state == room_pb2.ROOM_STATE_STARTING

    async def _follow(self, after: str) -> Assignment:
        async with aclosing(self._client.watch_room(self._room.room_id)) as rooms:
            while (room := await anext(rooms)).assignment.match_id in ("", after):
                people = await self._client.get_profiles(s.occupant.player_id for s in room.seats)
                if room.terms != self._room.terms:
                    self._terminal.say(f"New terms: {_describe_terms(room)}.", "bold yellow")
                self._room = room
                self._seats = [
                    f"{number}) {self._describe(seat, {k: v.name for k, v in people.items()})}"
                    for number, seat in enumerate(room.seats, 1)
                ]
                status = f"Seats: {'  '.join(self._seats)}. {self._status()}"
                if status != self._status_told and not self._terminal.has_screen:
                    self._terminal.say(status)
                self._status_told = status
                self._terminal.refresh()
                self._shown.set()
            return room.assignment

    def _describe(self, seat: room_pb2.RoomSeat, names: dict[str, str]) -> str:
        player_id = seat.occupant.player_id
        if not player_id:
            return f"{_LEVEL_NAMES[seat.occupant.bot]} bot" if seat.occupant.bot else "empty"
        notes = ["you"] * (player_id == self._client.player_id)
        notes += ["host"] * (player_id == self._room.host_id)
        notes += ["not ready"] * (not (seat.ready or self._match_is_settled))
        notes += ["called to another match"] * (seat.lapse == room_pb2.LAPSE_SEATED_ELSEWHERE)
        return printable(names[player_id]) + (f" ({', '.join(notes)})" if notes else "")

    async def _listen(self) -> Assignment:
        await self._shown.wait()
        # What a script has to say after `start`, or in place of a command, is meant for the match.
        while not (self._terminal.is_scripted and self._is_starting):
            line = await self._terminal.read()
            if not line or await self.commands.obey(line):
                continue
            if self._terminal.is_scripted:
                self._terminal.put_back(line)
                break
            self._terminal.say(f"The match has not begun. {self._status()}", "yellow")
        return await asyncio.Future[Assignment]()

    def _invitation(self) -> Text:
        code = printable(self._room.code)
        return Text.assemble(
            "Table code: ",
            (code, "bold green"),
            f". Friends join with: trickhall play --join {code}",
        )

    def _status(self) -> str:
        if self._match_is_settled:
            return "The match is starting."
        mine = own_seat(self._room, self._client.player_id)
        others = [seat for seat in self._room.seats if seat.occupant.player_id and seat != mine]
        others_are_ready = all(seat.ready for seat in others)
        if mine.lapse or not (mine.ready or (self._is_host and others_are_ready)):
            return f"{_LAPSES.get(mine.lapse, '')}Type ready to play here."
        if not others_are_ready:
            return "Waiting for the others to be ready."
        if not self._is_host:
            return "Waiting for the host to start."
        if all(seat.HasField("occupant") for seat in self._room.seats):
            return "Type start to begin."
        return f"Type start to begin, with {_LEVEL_NAMES[self._level]} bots in the empty seats."

    def _frame(self, width: int, typed: str) -> Frame:
        rules = decode_rules(self._room.rules)
        lines = [self._invitation(), Text(f"Terms: {_describe_terms(self._room)}."), Text()]
        lines += [Text(f"  {seat}") for seat in self._seats]
        if rules.sides < rules.seats:
            lines += [Text(), Text("Seats 1 and 3 play against seats 2 and 4.", "dim")]
        return Frame(
            Text(describe_game(rules), "bold"),
            Padding(Group(*lines), 1),
            Text(f" {self._status()}"),
            "start · bot SEAT · kick SEAT · " * self._is_host + "sit SEAT · help · quit",
        )

    def _seat_numbered(self, text: str) -> int:
        numbers = [str(seat + 1) for seat in range(len(self._room.seats))]
        if text not in numbers:
            raise TrickhallError(f"name a seat from 1 to {numbers[-1]}")
        return numbers.index(text)

    async def _start(self, _: str) -> None:
        await self._client.start_room(self._room.room_id, fill_with_bots=self._level)
        self._is_starting = True

    async def _agree(self, _: str) -> None:
        await self._client.agree(self._room)

    async def _tell_rules(self, _: str) -> None:
        for line in house_rules(decode_rules(self._room.rules)):
            self._terminal.say(line)

    async def _sit(self, seat: str) -> None:
        request = room_pb2.TakeSeatRequest(
            room_id=self._room.room_id, seat=self._seat_numbered(seat)
        )
        await self._client.rooms.TakeSeat(request)

    async def _bot(self, words: str) -> None:
        number, _, name = words.lower().partition(" ")
        seat, level = self._seat_numbered(number), LEVELS.get(name.strip()) if name else self._level
        if level is None:
            raise TrickhallError(f"the levels are {', '.join(LEVELS)}")
        request = room_pb2.SetBotRequest(room_id=self._room.room_id, seat=seat, level=level)
        await self._client.rooms.SetBot(request)

    async def _kick(self, number: str) -> None:
        room_id, seat = self._room.room_id, self._seat_numbered(number)
        if player_id := self._room.seats[seat].occupant.player_id:
            await self._client.rooms.Kick(
                room_pb2.KickRequest(room_id=room_id, player_id=player_id)
            )
        else:
            await self._client.rooms.SetBot(room_pb2.SetBotRequest(room_id=room_id, seat=seat))


def _describe_terms(room: Room) -> str:
    rules, settings = decode_rules(room.rules), room.settings
    parts = [describe_rules(rules), f"{rules.seats} seats"]
    parts.append(f"{settings.turn_clock.ToMilliseconds() / 1000:g} s a move")
    for name, what in (("seven_window", "for the seven"), ("bot_pace", "for a bot")):
        if (milliseconds := getattr(settings, name).ToMilliseconds()) != DURATIONS[name][1]:
            parts.append(f"{milliseconds / 1000:g} s {what}")
    parts += ["open to spectators"] * settings.allow_spectators + ["listed in public"] * room.public
    return ", ".join(parts)
