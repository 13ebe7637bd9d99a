"""Checks what a tournament is made with, and fills in its defaults."""

from datetime import UTC, datetime, timedelta

from google.protobuf.duration_pb2 import Duration

from trickhall.api.game.v1.match_pb2 import BOT_LEVEL_NORMAL
from trickhall.api.lobby.v1.tournament_pb2 import TournamentPlan
from trickhall.wire.refusal import bad_request
from trickhall.wire.setup import checked_rules, checked_settings
from trickhall.wire.times import stamp
from trickhall.wire.unknown import refuse_unknown

from ..names.forms import checked_name

MAX_NAME = 48
USUAL_ROUNDS, MAX_ROUNDS = 3, 15
USUAL_NOTICE, MAX_NOTICE = timedelta(minutes=10), timedelta(days=90)
CLOCK_ERROR = timedelta(minutes=2)
"""A start that is no longer ago than this means now."""


def checked_plan(plan: TournamentPlan, now: datetime) -> TournamentPlan:
    refuse_unknown(plan, "plan")
    checked = TournamentPlan(
        name=checked_name(plan.name, MAX_NAME) if plan.name.strip() else "",
        rules=checked_rules(plan.rules),
        settings=checked_settings(plan.settings),
        starts_at=stamp(_checked_start(plan, now)),
        rounds=plan.rounds or USUAL_ROUNDS,
        round_limit=plan.round_limit if plan.HasField("round_limit") else Duration(seconds=1800),
        pause=plan.pause if plan.HasField("pause") else Duration(seconds=30),
        public=plan.public,
        duplicate=plan.duplicate,
        byes=plan.byes,
        bot_level=plan.bot_level or BOT_LEVEL_NORMAL,
    )
    if checked.rounds > MAX_ROUNDS:
        raise bad_request(f"rounds must be from 1 to {MAX_ROUNDS}")
    if not 60 <= seconds_in(checked.round_limit) <= 4 * 3600:
        raise bad_request("round_limit must be from 1 minute to 4 hours")
    if not 0 <= seconds_in(checked.pause) <= 1800:
        raise bad_request("pause must be from 0 to 30 minutes")
    if seconds_in(checked.settings.turn_clock) * 2 > seconds_in(checked.round_limit):
        raise bad_request("round_limit must be at least twice settings.turn_clock")
    if checked.duplicate and checked.settings.allow_spectators:
        raise bad_request("duplicate cannot allow spectators, who would see other tables' cards")
    return checked


def seconds_in(duration: Duration) -> float:
    """Unlike protobuf's own methods, this takes any value that a client may send."""
    return duration.seconds + duration.nanos / 1e9


def _checked_start(plan: TournamentPlan, now: datetime) -> datetime:
    if not plan.HasField("starts_at"):
        return now + USUAL_NOTICE
    seconds = plan.starts_at.seconds + plan.starts_at.nanos / 1e9
    if seconds < (now - CLOCK_ERROR).timestamp():
        raise bad_request("starts_at is in the past")
    if seconds > (now + MAX_NOTICE).timestamp():
        raise bad_request(f"starts_at must be within {MAX_NOTICE.days} days")
    return max(now, datetime.fromtimestamp(seconds, UTC))
