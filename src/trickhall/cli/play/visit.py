"""One run of the game: the way to a table, the match, any more after it, and the way out."""

import asyncio
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.text import Text

from trickhall.api.game.v1.match_pb2 import (
    CONTEST_KIND_DAILY,
    CONTEST_KIND_TOURNAMENT,
    END_REASON_NOT_JOINED,
    FATE_FINISHED,
    MODE_MATCHMADE,
    MODE_SOLO,
    BotLevel,
)
from trickhall.api.lobby.v1.matchmaking_pb2 import LeaveQueueRequest
from trickhall.api.lobby.v1.room_pb2 import GetRoomRequest, LeaveRoomRequest, RematchRequest
from trickhall.client import Assignment, Client, MatchStream, Refusal, Room, Rules, TableSettings
from trickhall.client.chat import table_id_of
from trickhall.errors import TrickhallError
from trickhall.wire.ids import parse_id

from . import board, duplicate, ranked
from .hall import Hall
from .hints import offer_hints
from .narration import verdict
from .room import WaitingRoom
from .sitting import LAST_TRICK_SECONDS, Sitting
from .summons import Summoned, Summons, can_play, is_timed
from .talk import Talk
from .terminal import Frame, Quit, Terminal, first_of, log_line
from .typed import TypedCommands, as_sentence

COURTESY_PATIENCE = 2.0
"""Seconds to wait for a call that the game can do without."""


@dataclass(frozen=True)
class Wishes:
    """`way` is resume, solo or an option, such as join. `place` is a code or a match's id."""

    way: str
    place: str
    rules: Rules
    settings: TableSettings
    level: BotLevel.ValueType
    public: bool
    decline_bots: bool
    player: str
    moment: tuple[int, int] = (0, 0)
    """The deal and the move to retry, from 0."""


class Visit:
    def __init__(self, client: Client, terminal: Terminal, wishes: Wishes) -> None:
        self._client = client
        self._terminal = terminal
        self._wishes = wishes
        self._room_id = ""
        self._is_watching = wishes.way == "watch"
        self._sitting: Sitting | None = None
        self._outcome: list[Text] = []
        self._invitation: list[str] = []
        self._talk = Talk(client, terminal, self._names)
        self._summons = Summons(client, terminal)
        self._is_sent_back = False
        self._hall: Hall | None = None

    async def play(self) -> None:
        async def play_and_say_goodbye() -> None:
            try:
                await self._play()
            except Quit:
                await self._talk.finish(COURTESY_PATIENCE)
                raise

        async def listen_for_summons() -> None:
            await self._summons.run()
            await asyncio.Future()

        await first_of(play_and_say_goodbye(), self._talk.run(), listen_for_summons())

    async def _play(self) -> None:
        assignment = None
        while True:
            try:
                assignment = await (self._play_one(assignment) if assignment else self._arrive())
            except Summoned as summoned:
                assignment, self._is_watching = summoned.assignment, False

    async def _arrive(self) -> Assignment:
        if not self._is_watching:
            return await self._first_match()
        match_id = parse_id(self._wishes.place, "the id after --watch")
        await self._sit_through(self._client.watch(str(match_id)))
        await self._linger(may_play_again=False)
        raise Quit

    async def _play_one(self, assignment: Assignment) -> Assignment:
        """Returns the next match, if the player wants one."""
        self._room_id, self._hall = assignment.room_id, None
        if duplicate.is_duplicate(assignment.setup):
            return await self._play_duplicate(assignment)
        is_alone = assignment.setup.mode == MODE_SOLO
        self._talk.sit_at("" if is_alone else table_id_of(assignment))
        await self._sit_through(match := self._client.play(assignment))
        if assignment.setup.contest.kind == CONTEST_KIND_TOURNAMENT:
            return await self._wait_for_round(assignment.setup.contest.id, assignment.match_id)
        result = match.view.result
        has_come = result.outcomes and result.outcomes[assignment.seat].fate == FATE_FINISHED
        is_sent_back = result.reason == END_REASON_NOT_JOINED and has_come
        if not is_sent_back:
            await self._linger(may_play_again=True)
        self._sitting = None
        self._summons.hush()
        return await (self._go_back_to_queue if is_sent_back else self._next_match)(assignment)

    async def _play_duplicate(self, assignment: Assignment) -> Assignment:
        """A daily contest goes on from match to match. It has no rematch, nor has a challenge."""
        client, setup = self._client, assignment.setup
        self._talk.sit_at("")
        if setup.contest.kind == CONTEST_KIND_DAILY:
            self._terminal.say(
                f"The daily contest of {setup.contest.id}, from its deal {setup.contest.deal}.",
                "green",
            )
        await self._sit_through(client.play(assignment))
        lines, has_more = await duplicate.aftermath(client, setup)
        self._outcome += [log_line(line, "") for line in lines]
        for line in lines:
            self._terminal.say(line)
        if not has_more:
            await self._linger(may_play_again=False)
        elif not self._terminal.is_scripted:
            await self._linger(may_play_again=False, goes_on=True)
        self._sitting = None
        return await client.play_daily(setup.rules.game, setup.contest.id, setup.settings)

    async def go_home(self) -> list[RenderableType]:
        """Keeps nobody waiting for us, and returns what should stay in the terminal."""
        sitting = self._sitting
        is_playing = sitting and not sitting.position.is_over and not self._is_watching
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(COURTESY_PATIENCE):
                if self._is_sent_back:
                    await self._client.matchmaking.LeaveQueue(LeaveQueueRequest())
                elif sitting and is_playing and not sitting.position.is_solo:
                    await sitting.leaving.step_away()
                elif self._room_id and not is_playing:
                    await self._client.rooms.LeaveRoom(LeaveRoomRequest(room_id=self._room_id))
        if self._hall:
            return [log_line(line, "") for line in self._hall.parting_words]
        if sitting and is_playing:
            player = self._wishes.player
            command = "trickhall play" + f" --as {shlex.quote(player)}" * bool(player)
            if sitting.position.is_solo:
                return [log_line(f"The match is put aside. `{command}` takes you back to it.", "")]
            return [log_line(sitting.leaving.parting_words(command), "")]
        if sitting and sitting.position.is_over and self._terminal.has_screen:
            return [board.sheet(sitting.position), *self._outcome, *map(Text, self._invitation)]
        return []

    async def _first_match(self) -> Assignment:
        client, wishes = self._client, self._wishes
        match wishes.way:
            case "open":
                room = await client.open_room(wishes.rules, wishes.settings, public=wishes.public)
                return await self._wait_in(room)
            case "join":
                return await self._wait_in(await client.join_room(wishes.place, look_first=True))
            case "daily":
                return await client.play_daily(wishes.rules.game, settings=wishes.settings)
            case "challenge":
                return await client.play_challenge(wishes.place, wishes.settings)
            case "tournament":
                return await self._wait_for_round(wishes.place)
            case "retry":
                return await self._retry()
            case "ranked" | "resume":
                if assignment := await self._match_in_progress():
                    self._terminal.say("Resuming your match.", "green")
                    return assignment
        if wishes.way == "ranked":
            return await ranked.queue(client, self._terminal, wishes.rules, wishes.decline_bots)
        return await client.play_solo(wishes.rules, wishes.level, wishes.settings)

    async def _retry(self) -> Assignment:
        match_id = str(parse_id(self._wishes.place, "the id after --retry"))
        deal, move = self._wishes.moment
        try:
            return await self._client.retry(match_id, deal, move, self._wishes.settings)
        except Refusal as refusal:
            if refusal.reason != "BAD_REQUEST":
                raise
            raise TrickhallError(f"that match has no move {move + 1} in deal {deal + 1}") from None

    async def _match_in_progress(self) -> Assignment | None:
        """The newest, but a timed match comes before any other, which can wait."""
        listed = await self._client.matches_in_progress()
        for assignment in sorted(listed, key=is_timed, reverse=True):
            is_wanted = self._wishes.way != "ranked" or assignment.setup.mode == MODE_MATCHMADE
            if is_wanted and await can_play(self._client, assignment):
                return assignment
        return None

    async def _next_match(self, played: Assignment) -> Assignment:
        client, setup = self._client, played.setup
        if played.room_id:
            return await self._wait_in(await self._ask_for_rematch(played), played.match_id)
        if setup.mode == MODE_MATCHMADE:
            return await ranked.queue(
                client, self._terminal, setup.rules, self._wishes.decline_bots
            )
        level = max(seat.bot for seat in setup.seats)
        return await client.play_solo(setup.rules, level, setup.settings)

    async def _ask_for_rematch(self, played: Assignment) -> Room:
        """If the table will not have it as it is, its waiting room says why."""
        rooms = self._client.rooms
        try:
            request = RematchRequest(room_id=played.room_id, match_id=played.match_id)
            return (await rooms.Rematch(request)).room
        except Refusal as refusal:
            if refusal.reason not in ("TERMS_CHANGED", "ALREADY_PLAYING", "PLAYER_BUSY"):
                raise
            self._terminal.say(as_sentence(refusal), "yellow")
            return (await rooms.GetRoom(GetRoomRequest(room_id=played.room_id))).room

    async def _go_back_to_queue(self, called_off: Assignment) -> Assignment:
        self._is_sent_back = True
        self._talk.sit_at("")
        client, terminal, rules = self._client, self._terminal, called_off.setup.rules
        assignment = await ranked.queue(
            client, terminal, rules, self._wishes.decline_bots, called_off.match_id
        )
        self._is_sent_back = False
        return assignment

    async def _wait_for_round(self, code: str, after: str = "") -> Assignment:
        self._sitting = None
        self._summons.hush()
        hall = self._hall = Hall(self._client, self._terminal, code, self._names)
        if after:
            self._talk.offer(hall.commands)
        else:
            await hall.enter()
        return await hall.wait(after)

    async def _wait_in(self, room: Room, after: str = "") -> Assignment:
        self._room_id = room.room_id
        waiting_room = WaitingRoom(self._client, self._terminal, room, self._wishes.level)
        self._talk.sit_at(room.room_id)
        self._talk.offer(waiting_room.commands)
        self._summons.offer(waiting_room.commands, room.room_id)
        return await waiting_room.wait(after)

    async def _sit_through(self, match: MatchStream) -> None:
        terminal = self._terminal
        async with match:
            sitting = self._sitting = await Sitting.begin(terminal, match, self._talk.meet)
            self._talk.offer(sitting.commands)
            self._summons.offer(sitting.commands, match.match_id)
            offer_hints(self._client, sitting)
            await sitting.play()
        self._outcome = [verdict(sitting.position)]
        if terminal.has_screen:
            terminal.draw = lambda width, _: Frame(
                board.headline(sitting.position), board.table_and_scores(sitting.position, width)
            )
        else:
            terminal.show(sitting.sheet_page)
        terminal.say(self._outcome[0])
        last_trick_seen = asyncio.create_task(
            asyncio.sleep(LAST_TRICK_SECONDS * terminal.has_screen)
        )
        earns = not duplicate.is_duplicate(match.view.table.setup)
        if sitting.position.seat is not None and match.view.result.places and earns:
            for line in await ranked.earnings(self._client, match.match_id):
                self._outcome.append(log_line(line, ""))
                terminal.say(line)
        await last_trick_seen

    async def _linger(self, *, may_play_again: bool, goes_on: bool = False) -> None:
        """Shows the final sheet. Returns if the player wants another match, or raises `Quit`."""
        terminal, sitting = self._terminal, self._sitting
        if terminal.is_scripted or sitting is None:
            raise Quit
        offer = "Type again for another match, or press Enter to leave."
        ask = offer if may_play_again else "Press Enter to leave."
        if goes_on:
            ask = "Press Enter to go on, or type quit and come back with `trickhall play --daily`."
        if not terminal.has_screen:
            terminal.say(ask)
        terminal.draw = lambda width, _: Frame(
            board.headline(sitting.position),
            Group(sitting.sheet_page(width, 14), Text()),
            Text(f" {ask}", "bold"),
            "Tab whole score sheet · PgUp log",
        )
        commands = TypedCommands(terminal, "leave")
        sitting.offer_scores(commands)
        setup = sitting.position.view.table.setup
        if may_play_again and setup.mode == MODE_SOLO and not setup.HasField("contest"):
            terminal.say("Type challenge to have a friend play the same cards.", "dim")
            self._invitation.clear()
            duplicate.offer_challenge(
                self._client, terminal, commands, setup.match_id, self._invitation
            )
        self._talk.offer(commands)
        self._summons.offer(commands, sitting.match.match_id)
        terminal.refresh()
        while line := await terminal.read():
            if may_play_again and line.casefold() in ("again", "rematch", "y", "yes"):
                return
            if not await commands.obey(line):
                terminal.say(ask, "yellow")
        if not goes_on:
            raise Quit

    async def _names(self, player_ids: Sequence[str]) -> dict[str, str]:
        """Names are a nicety: the match goes on without them while the lobby is away."""
        with suppress(Refusal, TimeoutError):
            async with asyncio.timeout(COURTESY_PATIENCE):
                profiles = await self._client.get_profiles(player_ids)
                return {player_id: profile.name for player_id, profile in profiles.items()}
        return {}
