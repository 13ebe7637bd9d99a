"""What voiding some matches changes, as tables for the operator."""

from collections.abc import Sequence

from trickhall.api.ranking.v1.admin_pb2 import InspectVoidingResponse
from trickhall.api.ranking.v1.ranking_pb2 import Ladder, Rating
from trickhall.cli.players import names_of
from trickhall.cli.printing import print_columns
from trickhall.client.connection import Connection
from trickhall.wire.values import decode_game

from . import common


async def print_effects(connection: Connection, effects: InspectVoidingResponse) -> None:
    seated = {player for match in effects.matches for player in match.player_ids}
    names = await names_of(connection, seated | {each.player_id for each in effects.ratings})
    _print_table(
        ("Match", "Ended (UTC)", "Table", "Rated", "People"),
        [
            (
                *(match.match_id, common.moment(match.ended_at), _table(match.ladder)),
                "yes" if match.rated else "no",
                ", ".join(names[player] for player in match.player_ids),
            )
            for match in effects.matches
        ],
    )
    _print_table(
        ("Table", "Rating", "Rank", "Player"),
        [
            (
                _table(each.before.ladder),
                f"{each.before.rating} → {each.after.rating if each.after.matches else 'none'}",
                f"{_rank(each.before)} → {_rank(each.after)}",
                names[each.player_id],
            )
            for each in effects.ratings
        ],
    )
    if (more := effects.ratings_changed - len(effects.ratings)) > 0:
        print(f"Other ratings that move, by no more than these: {more:,}\n")
    _print_table(
        ("Experience", "Player"),
        [(f"{xp.before:,} → {xp.after:,}", names[xp.player_id]) for xp in effects.experience],
    )


def _print_table(heading: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        print_columns([heading, *rows])
        print()


def _table(ladder: Ladder) -> str:
    return f"{decode_game(ladder.game).value}, {ladder.seats} seats"


def _rank(rating: Rating) -> str:
    return f"{rating.rank:,}" if rating.rank else "none"
