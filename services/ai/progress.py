"""A player's accuracy from match to match, and the kinds of mistake that cost them most."""

from collections.abc import Mapping, Sequence

from trickhall.api.ai.v1 import advice_pb2 as pb
from trickhall.api.game.v1 import match_pb2
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.bots.review import summed
from trickhall.wire.advice import decode_cost, encode_cost

from .kept import key_of

LATEST = 40
_PRACTICE = (match_pb2.CONTEST_KIND_GUIDED, match_pb2.CONTEST_KIND_RETRY)


def counts(match: Match) -> bool:
    return not (match.sealed or match.unreadable or match.summary.setup.contest.kind in _PRACTICE)


def progress_in(
    player_id: str, matches: Sequence[Match], reviews: Mapping[str, pb.ReviewResponse]
) -> list[pb.GameProgress]:
    """The matches are the player's, the latest first."""
    games: dict[int, pb.GameProgress] = {}
    for summary in (match.summary for match in matches):
        setup = summary.setup
        game = games.setdefault(setup.rules.game, pb.GameProgress(game=setup.rules.game))
        if (review := reviews.get(key_of(summary))) is None:
            if summary.ending == match_pb2.ENDING_FINISHED:
                game.unreviewed_match_ids.append(setup.match_id)
            continue
        own = review.seats[[seat.player_id for seat in setup.seats].index(player_id)]
        if own.HasField("accuracy"):
            game.matches.add(
                match_id=setup.match_id, ended_at=summary.ended_at, accuracy=own.accuracy
            )
            game.kinds.extend(own.kinds)
    for game in games.values():
        game.matches.reverse()
        costs = summed(map(decode_cost, game.kinds))
        game.ClearField("kinds")
        game.kinds.extend(map(encode_cost, costs))
    return [game for _, game in sorted(games.items()) if game.matches or game.unreviewed_match_ids]
