"""Waiting in the queue for a rated table, and what a match has earned."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime

from rich.padding import Padding
from rich.text import Text

from trickhall.api.lobby.v1 import matchmaking_pb2 as pb
from trickhall.api.ranking.v1.ranking_pb2 import GetMatchReportRequest
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.cli.match_report import describe_report
from trickhall.cli.naming import describe_rules
from trickhall.client import Assignment, Client, Refusal, Rules
from trickhall.errors import TrickhallError
from trickhall.wire.queueing import describe_wait
from trickhall.wire.values import decode_rules

from .terminal import Frame, Terminal, first_of
from .typed import TypedCommands

REPORT_PATIENCE = 5.0
SEATED_ELSEWHERE = (
    "you have left the queue, because another match of yours has begun: "
    "`trickhall play` takes you to it"
)
CALLED_OFF = "Someone did not come to your match, so you are back at the front of the queue."


async def queue(
    client: Client, terminal: Terminal, rules: Rules, decline_bots: bool, called_off: str = ""
) -> Assignment:
    """With the id of a match that was `called_off`, it waits on the ticket that came back."""
    title, began = f"Rated {describe_rules(decode_rules(rules))}", time.monotonic()
    commands = TypedCommands(terminal, "leave the queue")
    outlook = CALLED_OFF if called_off else ""

    def hear(status: pb.QueueStatus) -> None:
        nonlocal outlook
        if status.seated_elsewhere:
            raise TrickhallError(SEATED_ELSEWHERE)
        if status.state == pb.QUEUE_STATE_NOT_QUEUED:
            return
        before, outlook = outlook, _outlook(status)
        if outlook != before and not terminal.has_screen:
            terminal.say(f"{title}. {outlook}")
        terminal.refresh()

    def frame(width: int, typed: str) -> Frame:
        minutes, seconds = divmod(int(time.monotonic() - began), 60)
        waited = Text(f"{outlook}\n\nYou have waited {minutes}:{seconds:02}.")
        return Frame(Text(title, "bold"), Padding(waited, 1), keys="help · quit")

    async def listen() -> Assignment:
        while True:
            line = await terminal.read()
            if line and not await commands.obey(line) and terminal.is_scripted:
                terminal.put_back(line)
                return await asyncio.Future[Assignment]()

    terminal.draw = frame
    if called_off:
        return await first_of(client.wait_for_match(hear, after=called_off), listen())
    return await first_of(_find(client, rules, decline_bots, hear), listen())


async def _find(
    client: Client, rules: Rules, decline_bots: bool, hear: Callable[[pb.QueueStatus], None]
) -> Assignment:
    try:
        return await client.find_match(rules, decline_bots=decline_bots, on_status=hear)
    except Refusal as refusal:
        if refusal.reason != "MUST_WAIT":
            raise
        # The server's words are in its own time zone.
        strikes = (await client.matchmaking.GetQueue(pb.GetQueueRequest())).status.strikes
        if not strikes.HasField("wait_until"):
            raise
        raise TrickhallError(describe_wait(strikes, datetime.now().astimezone())) from None


def _outlook(status: pb.QueueStatus) -> str:
    if status.wait_reason == pb.WAIT_REASON_SERVER_FULL:
        return "The server is full, so you are waiting for a table to come free."
    parts = [CALLED_OFF] if status.called_off_match_id else []
    parts.append("Looking for players near your rating.")
    if status.HasField("bots_at") and status.called_off_match_id:
        parts.append("Bots fill the table if nobody comes.")
    elif status.HasField("bots_at"):
        wait = status.bots_at.ToSeconds() - status.queued_at.ToSeconds()
        parts.append(f"Bots fill the table after {wait} s.")
    if status.HasField("strikes"):
        minutes = status.strikes.next_wait.ToSeconds() // 60
        parts.append(f"If you leave or miss another match, you must wait {minutes} min to queue.")
    return " ".join(parts)


async def earnings(client: Client, match_id: str) -> list[Text]:
    """The rating, experience and achievements that a match brought."""
    try:
        async with asyncio.timeout(REPORT_PATIENCE):
            request = GetMatchReportRequest(match_id=match_id)
            answer = await RankingServiceStub(client.connection.channel).GetMatchReport(request)
    except (Refusal, TimeoutError):
        return [Text("The result is not counted yet; `trickhall profile` will show it.", "dim")]
    return list(describe_report(answer.report))
