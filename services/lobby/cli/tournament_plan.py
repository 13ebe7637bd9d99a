"""The flags with which a player or an operator plans a tournament."""

import argparse
import re
from datetime import datetime, time, timedelta, tzinfo

from trickhall.api.game.v1.match_pb2 import BotLevel, TableSettings
from trickhall.api.lobby.v1.tournament_pb2 import TournamentPlan
from trickhall.cli.options import duration, number
from trickhall.cli.table_options import add_rules_arguments, chosen_rules
from trickhall.cli.times import parse_span
from trickhall.errors import TrickhallError
from trickhall.wire.values import encode_rules

_LEVELS = [name.removeprefix("BOT_LEVEL_").lower() for name in BotLevel.keys()[1:]]
_CLOCK_TIME = re.compile(r"(today |tomorrow )?(\d{1,2})[:.](\d\d)")


def add_plan_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="*", help="what it is called")
    add = parser.add_argument_group("the tournament").add_argument
    add("--start", metavar="WHEN", help="as in 19:30, '2027-03-05 19:30' or 45m (default: 10m)")
    add("--rounds", type=number(int, 1, 15), metavar="N", help="(default: 3)")
    add("--round-limit", type=span, metavar="SPAN", help="the time for a round (default: 30m)")
    add("--pause", type=span, metavar="SPAN", help="the time between rounds (default: 30s)")
    add("--duplicate", action="store_true", help="deal the same cards at every table")
    add("--byes", action="store_true", help="give byes, rather than fill tables with bots")
    add("--level", type=str.lower, choices=_LEVELS, help="the bots' level (default: normal)")
    seconds = number(float, 0, 600)
    add("--clock", type=seconds, metavar="S", help="the seconds for a move (default: 20)")
    add("--pace", type=seconds, metavar="S", help="the seconds that a bot takes (default: 0.8)")
    add("--spectators", action="store_true", help="let others watch")
    add_rules_arguments(parser)


def chosen_plan(args: argparse.Namespace, *, public: bool, zone: tzinfo | None) -> TournamentPlan:
    """With no `zone`, times are this machine's."""
    plan = TournamentPlan(
        name=" ".join(args.name).encode(errors="replace").decode(),
        rules=encode_rules(chosen_rules(args)),
        settings=TableSettings(
            turn_clock=None if args.clock is None else duration(args.clock),
            bot_pace=None if args.pace is None else duration(args.pace),
            allow_spectators=args.spectators,
        ),
        rounds=args.rounds,
        round_limit=args.round_limit,
        pause=args.pause,
        public=public,
        duplicate=args.duplicate,
        byes=args.byes,
        bot_level=BotLevel.Value(f"BOT_LEVEL_{(args.level or 'normal').upper()}"),
    )
    if args.start:
        plan.starts_at.FromDatetime(start_time(args.start, datetime.now(zone)))
    return plan


def span(text: str) -> timedelta:
    length = timedelta(0) if text.strip() == "0" else parse_span(text)
    if length is None or length.days > 365:
        raise argparse.ArgumentTypeError(f"needs a span such as 90s, 20m or 7d, not {text!r}")
    return length


def start_time(text: str, now: datetime) -> datetime:
    """A span counts on from `now`, and a time of day is the next such. `now` gives the zone."""
    plain = " ".join(text.lower().split())
    try:
        if plain == "now":
            moment = now
        elif (ahead := parse_span(plain.removeprefix("in "))) is not None:
            moment = now.astimezone() + ahead
        elif clock := _CLOCK_TIME.fullmatch(plain):
            moment = datetime.combine(now, time(int(clock[2]), int(clock[3])), now.tzinfo)
            is_tomorrow = clock[1] == "tomorrow " or (not clock[1] and moment < now)
            moment += timedelta(days=is_tomorrow)
        else:
            moment = datetime.fromisoformat(plain.upper())
            moment = moment.replace(tzinfo=moment.tzinfo or now.tzinfo)
        return moment.astimezone()
    except (ValueError, OverflowError):
        examples = "19:30, 'tomorrow 19:30', '2027-03-05 19:30' or 45m"
        raise TrickhallError(f"cannot read the time {text!r}; write it like {examples}") from None
