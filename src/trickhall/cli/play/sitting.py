"""One player's time at one match: follows it, shows it, and sends the moves that they type."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from trickhall.api.game.v1.game_pb2 import ScoreLine
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.cli.naming import describe_game, differences
from trickhall.client.match_stream import MatchStream
from trickhall.errors import TrickhallError
from trickhall.rules import Move
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import decode_trick, encode_move

from . import board, prompts
from .cards import cards_text
from .leaving import Leaving
from .narration import deal_told, house_rules, narrate
from .position import Position
from .reading import NotUnderstood, as_typed, menu, read_move
from .terminal import Frame, Terminal, first_of
from .typed import TypedCommands

LAST_TRICK_SECONDS, SUMMARY_SECONDS, REMARK_SECONDS = 1.5, 4.0, 1.5
HURRY_SECONDS = 5
HOW_TO_MOVE = """\
Type a move and press Enter: a card (qh, 10♥, ace of spades), a bid (2), take, \
pass, a suit, swap or keep, or the number of a choice. Runs and bella are called \
for you, unless you add “quiet”, “no runs” or “no bella” to the card.
"""


class Sitting:
    """To add a feature, give `commands.add` a word and write to the log with `terminal.say`."""

    def __init__(self, terminal: Terminal, match: MatchStream, people: Mapping[str, str]) -> None:
        self.terminal = terminal
        self.match = match
        self.position = Position(match.view, people)
        self._people = people
        self._deadline: float | None = None
        self._answered_turn = self._asked_turn = 0
        self._typed_moves: asyncio.Queue[tuple[Move, Position]] = asyncio.Queue()
        self._my_turn = asyncio.Event()
        self._connected = True
        self.leaving = Leaving(terminal, match, lambda: self.position)

        seated = self.position.seat is not None
        quitting = "put the match aside" if self.position.is_solo else "let a bot hold your seat"
        self.commands = TypedCommands(
            terminal, quitting if seated else "stop watching", HOW_TO_MOVE * seated
        )
        self.offer_scores(self.commands)
        self.commands.add("rules", "tell this table's house rules", self._tell_rules)
        self.commands.add("last", "tell the last trick", self._tell_last_trick)
        self.commands.add(
            "look", "tell the hand, the trick and whose turn it is", self._look, "hand"
        )
        if seated and self.position.is_solo:
            self.commands.add("abandon", "end the match unfinished, for good", self._abandon)
        elif seated:
            self.leaving.offer(self.commands)

    @classmethod
    async def begin(
        cls,
        terminal: Terminal,
        match: MatchStream,
        names_of: Callable[[Sequence[str]], Awaitable[Mapping[str, str]]],
    ) -> "Sitting":
        snapshot, received_at = await anext(match), time.monotonic()
        ids = [seat.player_id for seat in match.view.table.setup.seats if seat.player_id]
        sitting = cls(terminal, match, await names_of(ids))
        terminal.draw = sitting._frame
        position = sitting.position
        sides = ", ".join(position.side_names)
        terminal.say(f"{describe_game(position.rules)}: {sides}. Type help for help.", "dim")
        if unusual := differences(position.rules):
            terminal.say(f"House rules: {', '.join(unusual)}.", "yellow")
        if position.view.table.setup.settings.allow_spectators and position.seat is not None:
            terminal.say(f"To watch: trickhall play --watch {match.match_id}", "dim")
        if not terminal.has_screen:
            if position.sheet:
                await sitting._show_sheet()
            deal = position.deal
            terminal.say(
                f"{position.deal_title(deal.number)}. {position.names[deal.dealer]} dealt."
            )
        sitting._take(snapshot, received_at)
        return sitting

    async def play(self) -> None:
        """Returns when the match is over, or raises `Quit`."""
        await first_of(self._follow(), self._listen(), self._send_moves(), self._watch_connection())

    @property
    def _is_my_turn(self) -> bool:
        return bool(self.position.legal) and self.position.view.turn.id != self._answered_turn

    async def _follow(self) -> None:
        async for update in self.match:
            # A stream that is open again always begins with an update.
            if not self._connected:
                self._connected = True
                self.terminal.say("Connected again.", "green")
            self._take(update, time.monotonic())

    def _take(self, update: Update, received_at: float) -> None:
        before, turn = self.position, update.view.turn
        self.position = Position(self.match.view, self._people)
        has_deadline = turn.HasField("deadline_in_ms")
        self._deadline = received_at + turn.deadline_in_ms / 1000 if has_deadline else None
        for line in narrate(update, self.position, every_card=not self.terminal.has_screen):
            self.terminal.say(line)
        if not self.position.is_over:
            if any(event.HasField("deal_scored") for event in update.events):
                self._dwell_on_deal(before, update)
            self.leaving.tell_changes(None if update.snapshot else before)
        self._turn_changed()

    def _turn_changed(self) -> None:
        if not self._is_my_turn:
            self._my_turn.clear()
        else:
            self._my_turn.set()
            if not self.terminal.has_screen and self._asked_turn != self.position.view.turn.id:
                self._tell_situation()
            self._asked_turn = self.position.view.turn.id
        self.terminal.refresh()

    def _dwell_on_deal(self, before: Position, update: Update) -> None:
        """The next deal comes with a deal's last card, which would otherwise never be seen."""
        tricks = [decode_trick(e.trick_won) for e in update.events if e.HasField("trick_won")]
        if tricks and self.terminal.has_screen:
            ended = copy(before)
            ended.deal = before.deal._replace(
                turn=None, trick=(), tricks=(*before.deal.tricks, *tricks)
            )
            self.terminal.show(lambda w, _: board.table_and_scores(ended, w), LAST_TRICK_SECONDS)
            line = update.view.sheet[-1]
            seconds = SUMMARY_SECONDS + REMARK_SECONDS * len(line.remarks)
            self.terminal.show(lambda width, _: self._deal_page(line), seconds)
        elif tricks:
            self.terminal.show(self.sheet_page)

    async def _listen(self) -> None:
        while True:
            while self.terminal.is_scripted and self.position.seat is not None:
                await self._my_turn.wait()
                if self._is_my_turn:
                    break
            line = await self.terminal.read()
            if line and not await self.commands.obey(line):
                self._try_move(line)

    def _try_move(self, line: str) -> None:
        if self.position.seat is None:
            self.terminal.say("You are watching. Type help for what you can do.", "yellow")
        elif not self._is_my_turn:
            self.terminal.say("It is not your turn.", "yellow")
        else:
            try:
                move = read_move(line, self.position)
            except NotUnderstood as error:
                self._ask_again(str(error))
            else:
                self._answered_turn = self.position.view.turn.id
                self._typed_moves.put_nowait((move, self.position))
                self._turn_changed()

    async def _send_moves(self) -> None:
        """Apart from `_listen`, so that commands still work while a move waits out an outage."""
        while True:
            move, position = await self._typed_moves.get()
            if position.view.turn.id != self.match.view.turn.id:
                self.terminal.say("Too late: that turn has passed.", "yellow")
                continue
            try:
                await self.match.act(encode_move(move))
            except Refusal as refusal:
                if self._answered_turn == position.view.turn.id and refusal.reason != "STALE_TURN":
                    self._answered_turn = 0
                self._ask_again(prompts.explain(refusal, move, position))
                self._turn_changed()

    def _ask_again(self, why: str) -> None:
        self.terminal.say(why, "yellow")
        if self._is_my_turn and not self.terminal.has_screen:
            self.terminal.say(self._status())

    async def _watch_connection(self) -> None:
        while True:
            await asyncio.sleep(0.25)
            if self._connected and not self.match.connected and not self.position.is_over:
                self._connected = False
                self.terminal.say("The connection is lost. Reconnecting…", "yellow")

    def _frame(self, width: int, typed: str) -> Frame:
        position, chosen = self.position, None
        offered = menu(position) if self._is_my_turn else []
        with suppress(NotUnderstood):
            chosen = read_move(typed, position) if offered else None
        below: list[RenderableType] = []
        if advice := prompts.advice(position):
            below.append(Text.assemble(" ", advice, style="bold magenta"))
        if position.seat is not None:
            below.append(board.hand(position, offered, chosen))
        return Frame(
            board.headline(position),
            board.table_and_scores(position, width),
            Group(*below, Text.assemble(" ", self._status())),
            "← → choose · " * bool(offered) + "Tab score sheet · PgUp log · help · quit",
            [as_typed(move) for move in offered],
        )

    def _status(self) -> Text:
        if not self._connected and self.terminal.has_screen:
            return Text(
                "Reconnecting… The match is safe, and goes on when the server is back.",
                "bold yellow",
            )
        if self._is_my_turn:
            question = prompts.question(self.position, list_cards=not self.terminal.has_screen)
            status = Text.assemble(("Your turn.", "bold green"), " ", question)
        else:
            status = Text(prompts.waiting_for(self.position), "dim")
        if self._deadline is None:
            return status
        left = max(0, math.ceil(self._deadline - time.monotonic()))
        return Text.assemble(
            status, (f"  {left} s", "bold red" if left <= HURRY_SECONDS else "bold")
        )

    def _tell_situation(self) -> None:
        for line in (*prompts.situation(self.position), prompts.advice(self.position)):
            if line:
                self.terminal.say(line)
        self.terminal.say(self._status())

    def offer_scores(self, commands: TypedCommands) -> None:
        commands.add("sheet", "show the score sheet", self._show_sheet, "score", "scores")
        commands.add("deal [N]", "show what a deal's score was made of", self._show_deal)

    def sheet_page(self, width: int, height: int | None) -> RenderableType:
        return Padding(board.sheet(self.position, height), (0, 1), expand=False)

    async def _show_sheet(self, _: str = "") -> None:
        self.terminal.show(self.sheet_page)

    async def _look(self, _: str) -> None:
        self._tell_situation()

    async def _show_deal(self, typed: str) -> None:
        lines = {str(line.number + 1): line for line in self.position.view.sheet}
        if not lines:
            raise TrickhallError("no deal has been scored yet")
        if (line := lines.get(typed or str(len(lines)))) is None:
            raise TrickhallError(f"type deal and a number from 1 to {len(lines)}")
        self.terminal.show(lambda width, _: self._deal_page(line))

    def _deal_page(self, line: ScoreLine) -> RenderableType:
        title = Text(self.position.deal_title(line.number), "bold")
        return Padding(Group(title, *deal_told(line, self.position)), (0, 1), expand=False)

    async def _tell_rules(self, _: str) -> None:
        for line in house_rules(self.position.rules):
            self.terminal.say(line)

    async def _tell_last_trick(self, _: str) -> None:
        if not self.position.deal.tricks:
            raise TrickhallError("no trick has been taken in this deal")
        trick, names = self.position.deal.tricks[-1], self.position.names
        led, took = f"{names[trick.leader]} led: ", f". {names[trick.winner]} took it."
        self.terminal.say(Text.assemble(led, cards_text(trick.cards), took))

    async def _abandon(self, _: str) -> None:
        self._answered_turn = self.position.view.turn.id
        self._turn_changed()
        await self.match.leave()
