"""A challenge, as lines of text."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest

from trickhall.api.game.v1.match_pb2 import ENDING_FINISHED, BotLevel
from trickhall.api.lobby.v1.challenge_pb2 import Challenge, ChallengeTry
from trickhall.cli.naming import title_of
from trickhall.cli.players import names_of
from trickhall.cli.site import site_of
from trickhall.client import Client
from trickhall.wire.values import decode_rules
from trickhall.wire.words import word

NAME_WIDTH = 16


async def invitation(client: Client, challenge: Challenge) -> list[str]:
    site = (await site_of(client)).rstrip("/")
    return [
        "A friend plays the same cards from your seat with:",
        *[f"  {site}/#/challenge/{challenge.code}"] * bool(site),
        f"  trickhall play --challenge {challenge.code}",
    ]


async def names_in(client: Client, *challenges: Challenge) -> dict[str, str]:
    ids = [each.sender_id for each in challenges]
    ids += [tried.player_id for each in challenges for tried in each.tries]
    return await names_of(client.connection, ids) | {client.player_id: "You"}


def heading(challenge: Challenge, names: Mapping[str, str]) -> str:
    level = word(BotLevel.DESCRIPTOR, max(seat.bot for seat in challenge.setup.seats))
    table = f"{title_of(decode_rules(challenge.setup.rules))}, against {level} bots"
    return f"{names[challenge.sender_id]} sent {challenge.code}: {table}"


def verdict(challenge: Challenge, tried: ChallengeTry, names: Mapping[str, str]) -> str:
    friend, sender = names[tried.player_id], names[challenge.sender_id]
    if not tried.HasField("summary"):
        return f"{friend} began it."
    if tried.summary.ending != ENDING_FINISHED:
        return f"{friend} left it unfinished."
    if not tried.verdict:
        return f"{friend} did just as well."
    return f"{friend if tried.verdict > 0 else sender} did better."


def side_by_side(
    challenge: Challenge, tried: ChallengeTry, names: Mapping[str, str]
) -> Iterator[str]:
    seat = next(seat for seat, who in enumerate(challenge.setup.seats) if who.player_id)
    both = challenge.sent, tried

    def row(label: str, *cells: object) -> str:
        return f"{label:<8}" + "".join(f"{cell!s:>{NAME_WIDTH + 2}}" for cell in cells)

    yield row("", *(names[each.player_id][:NAME_WIDTH] for each in both))
    for number, lines in enumerate(zip_longest(*(each.summary.sheet for each in both)), 1):
        yield row(f"Deal {number}", *(f"{it.seats[seat].change:+}" if it else "" for it in lines))
    yield row("Total", *(each.total for each in both))
    yield row("Lead", *(f"{each.lead:+g}" for each in both))
    yield row("Place", *(each.summary.places[seat] if each.summary.places else "" for each in both))
    yield verdict(challenge, tried, names)
