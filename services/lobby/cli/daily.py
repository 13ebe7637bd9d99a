"""`trickhall daily`."""

import argparse
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from trickhall.api.lobby.v1 import daily_pb2 as pb
from trickhall.api.replay.v1.replay_pb2 import GetMatchRequest
from trickhall.cli import daily_words
from trickhall.cli.login import signed_in
from trickhall.cli.options import game_named
from trickhall.cli.players import names_of
from trickhall.cli.text import printable
from trickhall.cli.times import parse_time
from trickhall.client import Client
from trickhall.errors import TrickhallError
from trickhall.games.catalog import TERMS, Game
from trickhall.games.events import DealStarted
from trickhall.matches.state import states_of
from trickhall.rules.daily import Draw
from trickhall.rules.shuffle import seed_commitment, shuffle_for, shuffled_deal
from trickhall.wire.values import GAMES

from .actions import Actions

LEADERS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "`trickhall play --daily` plays it."
    actions = Actions(parser, _show)
    show = actions.add("show", _show, "show a day: your result, the deals and the leaders")
    week = actions.add("week", _week, "list the week")
    verify = actions.add("verify", _verify, "check your cards of a closed day against its secret")
    verify.add_argument("--commitment", metavar="HEX", help="the one that you saw beforehand")
    parser.set_defaults(game=None, day="")
    for each in (parser, show, week, verify):
        add, unset = each.add_argument, argparse.SUPPRESS
        add("--game", type=game_named, default=unset, help="only this game")
        add("--day", default=unset, help="as in 2027-01-04, or yesterday (days are UTC's)")


async def run(args: argparse.Namespace) -> None:
    await args.action(args)


def _games(args: argparse.Namespace) -> list[Game]:
    return [args.game] if args.game else list(Game)


def _day(text: str) -> str:
    return parse_time(text, datetime.now(UTC)).date().isoformat() if text else ""


def _print(pages: Iterable[Iterable[str]]) -> None:
    print("\n\n".join("\n".join(map(printable, lines)) for lines in pages))


async def _names(client: Client, listed: Iterable[pb.DailyStanding]) -> dict[str, str]:
    return await names_of(client.connection, (each.player_id for each in listed))


async def _show(args: argparse.Namespace) -> None:
    pages = []
    async with signed_in(args) as client:
        for game in _games(args):
            daily = await client.get_daily(GAMES[game], _day(args.day))
            leaders = daily.leaders[:LEADERS_SHOWN]
            listed = daily_words.standings(leaders, await _names(client, leaders), client.player_id)
            pages.append([*_lines(game, daily), *listed])
    _print(pages)


def _lines(game: Game, daily: pb.Daily) -> Iterator[str]:
    entry, play = daily.entry, f"`trickhall play --daily --game {game}`"
    yield daily_words.heading(daily)
    if entry.finished:
        yield from daily_words.result(daily)
    elif entry.number:
        yield f"{daily_words.progress(daily)} {play} goes on."
    elif daily.state == pb.Daily.STATE_OPEN:
        yield f"{daily.deals} deals against expert bots, once: {play}"
    if daily.state == pb.Daily.STATE_OPEN and (last := daily.last_record).place:
        yield f"On {last.day} you were {last.place:,} of {last.field:,}, with {last.score:.1f}%."
    if daily.state == pb.Daily.STATE_CLOSED and entry.place:
        yield from ("", *daily_words.deals(daily), "")
        yield from (f"trickhall review {match_id}" for match_id in entry.match_ids)
    yield f"Commitment: {daily.commitment}"
    if daily.next_commitment:
        yield f"Tomorrow's: {daily.next_commitment}"
    if daily.secret:
        yield f"Secret:     {daily.secret}"
    yield f"Placed: {daily.field:,}" if daily.field else "Nobody has a place."


async def _week(args: argparse.Namespace) -> None:
    pages = []
    async with signed_in(args) as client:
        for game in _games(args):
            request = pb.GetDailyWeekRequest(game=GAMES[game], day=_day(args.day))
            week = await client.daily.GetDailyWeek(request)
            listed = list(week.leaders)
            listed += [week.own] * (week.HasField("own") and week.own not in listed)
            rows = daily_words.standings(listed, await _names(client, listed), client.player_id)
            title = f"{TERMS[game].title}, the week from Monday {week.monday}"
            pages.append([title, *(list(rows) or ["None of its days has closed with a result."])])
    _print(pages)


async def _verify(args: argparse.Namespace) -> None:
    if args.commitment and not args.game:
        raise TrickhallError("--commitment needs --game, as each game has its own")
    day, checked = _day(args.day or "yesterday"), 0
    async with signed_in(args) as client:
        for game in _games(args):
            daily = await client.get_daily(GAMES[game], day)
            if not daily.entry.number:
                continue
            if not daily.secret:
                raise TrickhallError(f"the secret of {day} is told only when the day has closed")
            draw = Draw(game, bytes.fromhex(daily.secret))
            if (
                seed_commitment(draw.secret)
                != (args.commitment or daily.commitment).strip().lower()
            ):
                raise TrickhallError("the secret is not the one that was committed to")
            deals = await _check_deals(client, draw, daily.entry)
            print(f"{TERMS[game].title}, {day}: the secret gives all {deals} of your deals.")
            checked += 1
    if not checked:
        raise TrickhallError(f"you did not play on {day}")


async def _check_deals(client: Client, draw: Draw, entry: pb.DailyEntry) -> int:
    count = 0
    for number, match_id in enumerate(entry.match_ids[: entry.matches_ended]):
        answer = await client.replay.GetMatch(GetMatchRequest(match_id=match_id, with_log=True))
        shuffles = draw.shuffles(entry.number, number)
        for state in states_of(answer.match.log.commits):
            rules = state.game.rules
            for deal in (event for event in state.last.events if isinstance(event, DealStarted)):
                seed, suits = shuffle_for(b"", shuffles, deal.number)
                dealer = (draw.dealer(number) + deal.number) % rules.seats
                due = shuffled_deal(seed, rules, deal.number, dealer, suits)
                if (deal.dealer, deal.cards) != (dealer, due):
                    where = f"deal {deal.number + 1} of {match_id}"
                    raise TrickhallError(f"{where} is not the one that the secret gives")
                count += 1
    return count
