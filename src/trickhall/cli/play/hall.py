"""Waiting for a tournament's next round, with its standings in view."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import aclosing

from rich.padding import Padding
from rich.text import Text

from trickhall.api.lobby.v1 import tournament_pb2 as pb
from trickhall.cli import tournament_words as words
from trickhall.cli.players import find_player
from trickhall.client import Assignment, Client
from trickhall.client.tournament import OVER, takes_check_ins
from trickhall.errors import TrickhallError

from .terminal import Frame, Quit, Terminal, first_of
from .typed import TypedCommands

SIDES_SHOWN = 8
_OUT = {
    pb.ENTRY_STATE_UNSPECIFIED: "You are not in it.",
    pb.ENTRY_STATE_WITHDRAWN: "You have withdrawn.",
    pb.ENTRY_STATE_REMOVED: "You have been removed.",
}


class Hall:
    def __init__(
        self,
        client: Client,
        terminal: Terminal,
        code: str,
        names_of: Callable[[Sequence[str]], Awaitable[dict[str, str]]],
    ) -> None:
        self._client = client
        self._terminal = terminal
        self._tournament = client.tournament(code)
        self._names_of = names_of
        self._names: dict[str, str] = {}
        self._news = pb.Tournament()
        self._due_at = 0.0
        self.parting_words: list[str] = []
        """What should stay in the terminal if the player goes now."""
        self.commands = TypedCommands(terminal, "leave, and stay entered")
        self.commands.add("standings", "list the standings", self._list)
        self.commands.add(
            "ready", "check in for the next round", lambda _: self._tournament.enter()
        )
        self.commands.add("partner NAME", "ask a player to be your partner", self._ask)
        self.commands.add("withdraw", "leave the tournament", lambda _: self._tournament.withdraw())
        self.commands.add(
            "start", "for the organiser: begin now", lambda _: self._tournament.start()
        )

    async def enter(self) -> None:
        """Someone who is playing already, or comes for the last round, only takes their seat."""
        news = await self._tournament.get()
        is_open = news.heading.state not in OVER and news.heading.round < news.heading.plan.rounds
        if is_open and not news.HasField("assignment"):
            await self._tournament.enter()

    async def wait(self, after: str = "") -> Assignment:
        """Raises `Quit` once the tournament is over for the player."""
        return await first_of(self._watch(after), self._listen())

    async def _watch(self, after: str) -> Assignment:
        terminal, told = self._terminal, ""
        async with aclosing(self._tournament.watch()) as stream:
            while True:
                news = await anext(stream)
                if news.assignment.match_id not in ("", after):
                    terminal.say(f"Round {news.heading.round} begins.", "bold green")
                    return news.assignment
                await self._hear(news)
                terminal.draw = self._frame
                terminal.refresh()
                if (
                    told != (told := f"{self._title}. {self._outlook}".strip())
                    and not terminal.has_screen
                ):
                    terminal.say(told)
                    if news.heading.state == pb.TOURNAMENT_STATE_PAUSE:
                        await self._list("", SIDES_SHOWN)
                if news.heading.state in OVER or news.entry in _OUT:
                    standings = words.standings(news, self._names, SIDES_SHOWN)
                    heading = [told] if terminal.has_screen else []
                    self.parting_words = [*heading, *standings, *words.podium(news, self._names)]
                    raise Quit
                # After an absence they must say so themselves, as they may have walked away.
                if news.entry == pb.ENTRY_STATE_ENTERED and takes_check_ins(news.heading):
                    await self._tournament.enter()

    async def _hear(self, news: pb.Tournament) -> None:
        strangers = set(words.players_in(news)) - self._names.keys()
        self._names |= await self._names_of(list(strangers))
        for asker in set(news.asked_by) - {news.partner_id, *self._news.asked_by}:
            name = self._names.get(asker, asker)
            self._terminal.say(f"{name} asks to be your partner. Type partner {name} to accept.")
        self._news = news
        left_ms = news.heading.next_at.ToMilliseconds() - news.now.ToMilliseconds()
        self._due_at = time.monotonic() + left_ms / 1000
        way_back = f"`trickhall play --tournament {news.heading.code}`"
        self.parting_words = [f"You are still entered. Come back with {way_back} to be seated."]

    async def _listen(self) -> Assignment:
        while True:
            line = await self._terminal.read()
            if line and not await self.commands.obey(line) and self._terminal.is_scripted:
                self._terminal.put_back(line)
                return await asyncio.Future[Assignment]()

    async def _list(self, _: str, most: int | None = None) -> None:
        for line in words.standings(self._news, self._names, most):
            self._terminal.say(line)

    async def _ask(self, name: str) -> None:
        if not name:
            raise TrickhallError("type partner and a player's name")
        partner = await find_player(self._client.connection, name)
        await self._tournament.enter(partner.player_id)
        self._terminal.say(f"You and {partner.name} are partners once each has named the other.")

    @property
    def _title(self) -> str:
        return f"{words.name_of(self._news.heading)}: {words.state_of(self._news.heading)}"

    @property
    def _outlook(self) -> str:
        news, heading = self._news, self._news.heading
        if heading.state in OVER:
            return ""
        if news.entry in _OUT:
            return _OUT[news.entry]
        if heading.state == pb.TOURNAMENT_STATE_PLAYING and not takes_check_ins(heading):
            return "The standings are final when its last table ends."
        if news.entry == pb.ENTRY_STATE_ABSENT:
            return "You missed a match. Type ready to play the next round."
        if news.entry == pb.ENTRY_STATE_ENTERED:
            return "You have entered. Stay here, and you will be checked in."
        has_bye = news.own.rounds and news.own.rounds[-1].outcome == pb.ROUND_OUTCOME_BYE
        if has_bye and heading.state == pb.TOURNAMENT_STATE_PLAYING:
            return "You have a bye this round."
        return "You are checked in, and will be taken to your table."

    def _frame(self, width: int, typed: str) -> Frame:
        news, left = self._news, max(0, round(self._due_at - time.monotonic()))
        clock = f"{left // 3600}:{left // 60 % 60:02}:{left % 60:02}".removeprefix("0:")
        if news.heading.state == pb.TOURNAMENT_STATE_PLAYING:
            countdown = f"Tables still playing: {news.tables_playing}. Time left: {clock}."
        else:
            countdown = f"Round {news.heading.round + 1} begins in {clock}."
        body = Text(no_wrap=True, overflow="ellipsis")
        body.append(f"{words.describe_plan(news.heading.plan)}\n", "dim")
        body.append(f"{countdown}\n", "bold")
        body.append(
            "\n".join([self._outlook, "", *words.standings(news, self._names, SIDES_SHOWN)])
        )
        title = Text(f"{self._title} · {news.heading.code}", "bold")
        return Frame(title, Padding(body, 1), keys="standings · withdraw · help · quit")
