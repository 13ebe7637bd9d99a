"""Tells a player who is doing something else that a timed match of theirs has begun, and what
the moderators have decided."""

from contextlib import aclosing, suppress
from functools import partial

from trickhall.api.table.v1.table_pb2 import GetViewRequest
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.cli.naming import describe_rules
from trickhall.cli.rulings import tell
from trickhall.client import Assignment, Client, Refusal
from trickhall.wire.setup import has_clock
from trickhall.wire.values import decode_rules

from .terminal import Terminal
from .typed import TypedCommands


class Summoned(Exception):
    """The player has chosen to go to this match."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment = assignment


class Summons:
    def __init__(self, client: Client, terminal: Terminal) -> None:
        self._client = client
        self._terminal = terminal
        self._timed: Assignment | None = None
        self._commands: TypedCommands | None = None
        self._here = self._announced = ""

    def offer(self, commands: TypedCommands, here: str) -> None:
        """Begins a stage of the game. `here` is the id of its match or room."""
        self._commands, self._here, self._announced = commands, here, ""
        self._announce()

    def hush(self) -> None:
        """For while the player is on the way to a match, which is then no news."""
        self._commands = self._timed = None

    async def run(self) -> None:
        """Ends if the lobby will say no more, which is no reason to stop playing."""
        with suppress(Refusal):
            async with aclosing(self._client.notifications()) as notifications:
                async for news in notifications:
                    if news.HasField("matches"):
                        self._timed = await self._timed_among(list(news.matches.assignments))
                        self._announce()
                    elif news.HasField("rulings"):
                        say = partial(self._terminal.say, style="bold yellow")
                        await tell(self._client, news.rulings.rulings, say)

    async def _timed_among(self, assignments: list[Assignment]) -> Assignment | None:
        for each in assignments:
            if is_timed(each) and each.match_id != self._here:
                with suppress(Refusal):
                    if await can_play(self._client, each):
                        return each
        return None

    def _announce(self) -> None:
        timed = self._timed
        if timed is None or self._commands is None:
            return
        if {timed.match_id, timed.room_id} & ({self._here, self._announced} - {""}):
            return
        self._announced = timed.match_id
        self._commands.add("go", "take your seat in the match that has begun", self._go)
        game = describe_rules(decode_rules(timed.setup.rules))
        news = f"Your match has begun ({game}), and its clock is running. Type go to play it."
        self._terminal.say(news, "bold reverse yellow")

    async def _go(self, _: str) -> None:
        if self._timed:
            raise Summoned(self._timed)
        self._terminal.say("That match is over.", "yellow")


def is_timed(assignment: Assignment) -> bool:
    return has_clock(assignment.setup)


async def can_play(client: Client, assignment: Assignment) -> bool:
    """The lobby lists a match for a moment after its end, and one that its player has left."""
    table = TableServiceStub(client.connection.channel)
    view = (await table.GetView(GetViewRequest(match_id=assignment.match_id))).update.view
    return not view.HasField("result") and assignment.seat not in view.absent.gone_seats
