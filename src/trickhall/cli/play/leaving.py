"""A seated player's ways out of a match with other people, and back, and what each costs."""

from collections.abc import Callable

from trickhall.client.match_stream import MatchStream
from trickhall.errors import TrickhallError

from .position import Position
from .terminal import Quit, Terminal
from .typed import TypedCommands


class Leaving:
    def __init__(self, terminal: Terminal, match: MatchStream, now: Callable[[], Position]) -> None:
        self._terminal = terminal
        self._match = match
        self._now = now
        self._was_warned = self._means_it = False

    def offer(self, commands: TypedCommands) -> None:
        commands.add("back", "take your seat back from a bot", lambda _: self._match.reclaim())
        if self._now().away_grace:
            commands.add("quit", "leave for good, and lose the match", self._quit, "q", "exit")
            commands.add("win", "take the win, once every opponent has left", self._take_win)

    def tell_changes(self, before: Position | None) -> None:
        now = self._now()
        if now.has_left and not (before and before.has_left):
            self._terminal.say("You have left this match for good. Type quit to go.", "bold yellow")
        elif before and now.is_away and not before.is_away:
            limit = f" within {now.away_grace:g} seconds, or you lose" if now.away_grace else ""
            self._terminal.say(f"Type back to take your seat again{limit}.", "bold yellow")
        if now.has_won and not (before and before.has_won):
            choice = "Type win to end the match now, or play on against the bots."
            self._terminal.say(f"Your opponents have left, so you have won. {choice}", "bold green")

    async def step_away(self) -> None:
        """Keeps nobody waiting, but a closed terminal does not give up a rated match."""
        now = self._now()
        if not now.away_grace or now.has_won or self._means_it:
            await self._match.leave()

    def parting_words(self, way_back: str) -> str:
        now = self._now()
        if now.has_won:
            return "You won the match, since your opponents had left."
        if now.has_left or self._means_it:
            return "You left the match, and so lost it."
        if now.away_grace:
            return f"Your clock is running. Come back at once with `{way_back}`, or you lose."
        return f"A bot holds your seat. `{way_back}` takes you back to it."

    async def _quit(self, _: str) -> None:
        now = self._now()
        if self._was_warned or now.has_won or now.has_left:
            self._means_it = True
            raise Quit
        self._was_warned = True
        raise TrickhallError("leaving a rated match loses it, for good. Type quit again to leave")

    async def _take_win(self, _: str) -> None:
        if not self._now().has_won:
            raise TrickhallError("an opponent is still playing, or may come back")
        await self._match.leave()
