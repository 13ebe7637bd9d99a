"""Waiting in the queue for a rated table, and what a match has earned."""

import asyncio
import time
from collections.abc import Iterator

from rich.padding import Padding
from rich.text import Text

from trickhall.api.lobby.v1.matchmaking_pb2 import WAIT_REASON_SERVER_FULL, QueueStatus
from trickhall.api.ranking.v1.ranking_pb2 import (
    UNRATED_NOT_MATCHMADE,
    GetMatchReportRequest,
    MatchReport,
)
from trickhall.api.ranking.v1.ranking_pb2_grpc import RankingServiceStub
from trickhall.cli.naming import describe_rules
from trickhall.client import Assignment, Client, Refusal, Rules
from trickhall.wire.values import decode_rules

from .terminal import Frame, Terminal, first_of
from .typed import TypedCommands

REPORT_PATIENCE = 5.0


async def queue(client: Client, terminal: Terminal, rules: Rules, decline_bots: bool) -> Assignment:
    title, began = f"Rated {describe_rules(decode_rules(rules))}", time.monotonic()
    commands = TypedCommands(terminal, "leave the queue")
    outlook = ""

    def hear(status: QueueStatus) -> None:
        nonlocal outlook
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
    finding = client.find_match(rules, decline_bots=decline_bots, on_status=hear)
    return await first_of(finding, listen())


def _outlook(status: QueueStatus) -> str:
    if status.wait_reason == WAIT_REASON_SERVER_FULL:
        return "The server is full, so you are waiting for a table to come free."
    looking = "Looking for players near your rating."
    if not status.HasField("bots_at"):
        return looking
    wait = status.bots_at.ToSeconds() - status.queued_at.ToSeconds()
    return f"{looking} Bots fill the table after {wait} s."


async def earnings(client: Client, match_id: str) -> list[Text]:
    """The rating, experience and achievements that a match brought."""
    try:
        async with asyncio.timeout(REPORT_PATIENCE):
            request = GetMatchReportRequest(match_id=match_id)
            answer = await RankingServiceStub(client.connection.channel).GetMatchReport(request)
    except (Refusal, TimeoutError):
        return [Text("The result is not counted yet; `trickhall profile` will show it.", "dim")]
    return list(describe_report(answer.report))


def describe_report(report: MatchReport) -> Iterator[Text]:
    if report.HasField("rating"):
        before, after = report.rating.before, report.rating.after
        change = (f"{after - before:+}", "bold green" if after >= before else "bold red")
        yield Text.assemble(f"Rating: {before} → {after} (", change, ").")
    elif report.unrated != UNRATED_NOT_MATCHMADE:
        yield Text(f"Unrated: {report.unrated_reason.rstrip('.')}.")
    level, capped = report.level, " (capped for today against bots)" * report.experience_capped
    yield Text.assemble(
        f"Experience: +{report.experience_gained}{capped}. ",
        (f"You reached level {level.number}!", "bold green")
        if report.level_gained
        else f"Level {level.number}, with {level.next_at - level.experience} to the next.",
    )
    for earned in report.achievements:
        yield Text.assemble(
            "Achievement: ", (earned.title, "bold yellow"), f". {earned.description}"
        )
