"""A day of the daily contest, as lines of text."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC

from trickhall.api.lobby.v1 import daily_pb2 as pb
from trickhall.wire.values import decode_rules

OTHERS_SHOWN = 4


def heading(daily: pb.Daily) -> str:
    closes_at = daily.closes_at.ToDatetime(UTC)
    state = {
        pb.Daily.STATE_OPEN: "open until midnight UTC",
        pb.Daily.STATE_CLOSING: f"closing by {closes_at:%H:%M} UTC",
    }.get(daily.state, "closed")
    return f"The daily {decode_rules(daily.rules).terms.title} of {daily.day}, {state}"


def progress(daily: pb.Daily) -> str:
    unit = "deals" if daily.matches == daily.deals else "matches"
    return f"You have played {daily.entry.matches_ended} of {daily.matches} {unit}."


def result(daily: pb.Daily) -> Iterator[str]:
    """For an entrant who has finished."""
    entry, is_final = daily.entry, daily.state == pb.Daily.STATE_CLOSED
    if not entry.place:
        yield "You played no deal to its end, so you have no place."
        return
    place = f"{'final place' if is_final else 'place so far'} {entry.place:,} of {daily.field:,}"
    yield f"You scored {entry.score:.1f}%: {place}."
    yield f"Days in a row: {daily.streak}. Your most: {daily.longest_streak}."
    if not is_final:
        yield "50% is level with the expert and the others who held your cards. More may play them."
    yield from ("", "To share:", *entry.share_text.splitlines())


def deals(daily: pb.Daily) -> Iterator[str]:
    """What the entrant, the expert and the field did, once the day is closed."""
    yield f"{'Deal':>4} {'Score':>6}  {'You':<24}{'The expert':<24}The others' points"
    for deal in daily.entry.deals:
        own = _outcome(deal.own) if deal.HasField("own") else "not played"
        expert = _outcome(deal.expert) if deal.HasField("expert") else ""
        others = [
            f"{each.points:+}{f' ×{each.entrants}' * (each.entrants > 1)}" for each in deal.others
        ]
        if len(others) > OTHERS_SHOWN:
            others = [f"{others[0]} to {others[-1]} ({sum(o.entrants for o in deal.others)})"]
        row = f"{deal.number:>4} {deal.score:>5.0f}%  {own:<24}{expert:<24}{', '.join(others)}"
        yield row.rstrip()


def standings(
    listed: Iterable[pb.DailyStanding], names: Mapping[str, str], own_id: str
) -> Iterator[str]:
    for each in listed:
        days = f"in {each.days} {'day' if each.days == 1 else 'days'}"
        score = f"{each.score:5.1f} {days:<9}" if each.days else f"{each.score:5.1f}%"
        you = " (you)" * (each.player_id == own_id)
        yield f"{each.place:>7,}  {score}  {names[each.player_id]}{you}"


def _outcome(outcome: pb.DailyOutcome) -> str:
    how = [f"bid {outcome.bid}"] * outcome.HasField("bid") + ["declared"] * outcome.declared
    return f"{outcome.points:+4} {', '.join([*how, f'took {outcome.tricks}'])}"
