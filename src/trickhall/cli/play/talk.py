"""Chat with the other people at the table. The game never waits for it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import aclosing, suppress
from functools import partial

from rich.text import Text

from trickhall.api.lobby.v1.social_pb2 import SetBlockedRequest
from trickhall.api.voice.v1 import chat_pb2 as pb
from trickhall.client import Chat, Client, Refusal, message_text
from trickhall.client.chat import EMOTES, PHRASES
from trickhall.errors import TrickhallError

from .terminal import Terminal, first_of
from .typed import TypedCommands, as_sentence

SENDING_PATIENCE = 10.0
_ONLY_PHRASES = "Rated partners have only quick phrases until the match ends: type phrase."


class Talk:
    def __init__(
        self,
        client: Client,
        terminal: Terminal,
        names_of: Callable[[Sequence[str]], Awaitable[Mapping[str, str]]],
    ) -> None:
        self._client = client
        self._terminal = terminal
        self._names_of = names_of
        self._chat: Chat | None = None
        self._moved = asyncio.Event()
        self._errands: asyncio.Queue[Callable[[], Awaitable[object]]] = asyncio.Queue()
        self._company: dict[str, str] = {}
        """The names of the others who have sat or spoken here."""
        self._muted: set[str] = set()

    def sit_at(self, table_id: str) -> None:
        """A room's chat goes on through its matches. An empty id is for playing alone."""
        if table_id != (self._chat.table_id if self._chat else ""):
            self._chat = self._client.chat(table_id) if table_id else None
            self._company = {}
            self._moved.set()

    async def meet(self, player_ids: Sequence[str]) -> Mapping[str, str]:
        """Looks up names, and remembers them for the commands that take one."""
        names = await self._names_of(player_ids)
        self._company |= names
        return names

    def offer(self, commands: TypedCommands) -> None:
        if self._chat:
            commands.add("say TEXT", "write to the table", self._say, "chat")
            commands.add("phrase [NUMBER]", "list the quick phrases, or send one", self._phrase)
            commands.add("mute NAME", "hide someone's messages, or show them again", self._mute)
            commands.add("block NAME", "never hear or meet someone again", self._block)
            commands.add("report NAME [WHY]", "tell the operators about someone", self._report)

    async def run(self) -> None:
        await first_of(self._follow_tables(), self._run_errands())

    async def finish(self, seconds: float) -> None:
        """Gives a last goodbye the time to be sent."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._errands.join(), seconds)

    async def _follow_tables(self) -> None:
        async def until_moved() -> None:
            await self._moved.wait()

        while True:
            self._moved.clear()
            if self._chat:
                await first_of(self._follow(self._chat), until_moved())
            await until_moved()

    async def _follow(self, chat: Chat) -> None:
        """Ends quietly if the server has no chat, or we are no longer at the table."""
        restriction = pb.RESTRICTION_UNSPECIFIED
        with suppress(Refusal):
            async with aclosing(chat.news()) as news:
                async for item in news:
                    if isinstance(item, pb.ChatMessage):
                        await self._show(item)
                    elif restriction != (restriction := item.text) == pb.RESTRICTION_RATED_PARTNERS:
                        self._terminal.say(_ONLY_PHRASES, "dim")

    async def _show(self, message: pb.ChatMessage) -> None:
        sender = message.sender_id
        if sender in self._muted:
            return
        if sender not in self._company:
            await self.meet([sender])
        name = "You" if sender == self._client.player_id else self._company.get(sender) or "Someone"
        # The mark keeps a message from passing for a line of the game.
        self._terminal.say(
            Text.assemble(("» ", "cyan"), (f"{name}: ", "bold cyan"), message_text(message))
        )

    async def _run_errands(self) -> None:
        while True:
            errand = await self._errands.get()
            try:
                async with asyncio.timeout(SENDING_PATIENCE):
                    await errand()
            except TimeoutError:
                self._terminal.say("Chat is not answering. That may not have been sent.", "yellow")
            except Refusal as refusal:
                self._terminal.say(as_sentence(refusal), "yellow")
            self._errands.task_done()

    async def _say(self, text: str) -> None:
        assert self._chat
        # A terminal that is not in UTF-8 can give half a character.
        self._errands.put_nowait(partial(self._chat.say, text.encode(errors="replace").decode()))

    async def _phrase(self, number: str) -> None:
        assert self._chat
        choices = {text: partial(self._chat.say, phrase=key) for key, text in PHRASES.items()}
        choices |= {text: partial(self._chat.say, emote=key) for key, text in EMOTES.items()}
        numbered = {str(place): text for place, text in enumerate(choices, 1)}
        if number in numbered:
            self._errands.put_nowait(choices[numbered[number]])
        else:
            offers = [f"{place}) {text}" for place, text in numbered.items()]
            for row in (offers[:5], offers[5 : len(PHRASES)], offers[len(PHRASES) :]):
                self._terminal.say("  ".join(row))

    async def _mute(self, words: str) -> None:
        player_id, name, _ = self._named(words)
        self._muted ^= {player_id}
        self._terminal.say(f"{name} is {'muted' if player_id in self._muted else 'heard again'}.")

    async def _block(self, words: str) -> None:
        player_id, name, _ = self._named(words)

        async def block() -> None:
            request = SetBlockedRequest(player_id=player_id, blocked=True)
            await self._client.social.SetBlocked(request)
            self._terminal.say(f"{name} is blocked. `trickhall friends unblock` undoes it.")

        self._errands.put_nowait(block)

    async def _report(self, words: str) -> None:
        chat, (player_id, name, why) = self._chat, self._named(words)

        async def report() -> None:
            assert chat
            await chat.report(player_id, comment=why.encode(errors="replace").decode())
            self._terminal.say(f"{name} is reported, with the latest messages.")

        self._errands.put_nowait(report)

    def _named(self, words: str) -> tuple[str, str, str]:
        """The player whose name the words begin with, that name, and the rest."""
        others = {key: name for key, name in self._company.items() if key != self._client.player_id}
        typed = words.split()
        for player_id, name in sorted(others.items(), key=lambda other: -len(other[1])):
            parts = name.casefold().split()
            if parts and [word.casefold() for word in typed[: len(parts)]] == parts:
                return player_id, name, " ".join(typed[len(parts) :])
        if not others:
            raise TrickhallError("nobody else has spoken or played here")
        raise TrickhallError(f"name one of these: {', '.join(others.values())}")
