"""Careers and plays as the API tells them."""

from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.game.v1 import match_pb2
from trickhall.api.game.v1.game_pb2 import Game
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.games.feats import Tally
from trickhall.wire.values import GAMES

from .achievements import ACHIEVEMENTS, Achievement
from .careers import Career
from .experience import DAILY_CAP, experience_at, level_at
from .ladders import encode_ladder
from .plays import Play
from .policy_2 import PAID_RUN
from .ranks import needs_of

UNRATED_REASONS = {
    pb.UNRATED_NOT_MATCHMADE: "only tables made by matchmaking are rated",
    pb.UNRATED_HOUSE_RULES: "house rules were in play",
    pb.UNRATED_NO_HUMAN_OPPONENT: "only bots sat on the other side",
    pb.UNRATED_ABANDONED: "everyone left",
    pb.UNRATED_ABORTED: "an operator stopped the match",
    pb.UNRATED_VOIDED: "an operator voided the match",
    pb.UNRATED_CONTEST: "the deals were set beforehand",
    pb.UNRATED_STAGED: "an operator chose the deals",
    pb.UNRATED_CALLED_OFF: "it was called off, because someone never joined",
    pb.UNRATED_NEWER_RELEASE: "it was played under rules newer than this server's",
}
VOID_REASONS = {
    match_pb2.VOID_REASON_UNFAIR_PLAY: " because of unfair play",
    match_pb2.VOID_REASON_SERVER_FAULT: " because of a fault of the server",
}
RATING_LIMITS = {
    pb.RATING_LIMIT_NEW_OPPONENTS: "you have gained most of what new players can give",
    pb.RATING_LIMIT_SAME_OPPONENT: "you have gained most of what one opponent can give",
    pb.RATING_LIMIT_RUN_OF_WINS: f"wins over one opponent stop paying after {PAID_RUN} in a row",
}
EXPERIENCE_LIMITS = {
    pb.EXPERIENCE_LIMIT_BOTS: f"matches against bots earn at most {DAILY_CAP:,} a day",
    pb.EXPERIENCE_LIMIT_OPPONENTS_AWAY: (
        f"your opponents hardly played, and such matches earn at most {DAILY_CAP:,} a day"
    ),
    pb.EXPERIENCE_LIMIT_LEFT: "a match that you leave earns none",
    pb.EXPERIENCE_LIMIT_SAT_OUT: "most of your moves were made for you",
}

_STATISTICS = (
    *("matches", "wins", "matches_left", "deals", "tricks", "exact_bids"),
    *("declared", "declared_won", "bides", "skis", "bellas"),
)


def encode_career(player_id: str, career: Career) -> pb.Career:
    """All but the ratings."""
    return pb.Career(
        player_id=player_id,
        level=_level(career.experience),
        achievements=[
            _achievement(each, career.count(each.feat), career.earned.get(each.id))
            for each in ACHIEVEMENTS.values()
        ],
        statistics=[_statistics(game, career.tallies.get(game, {})) for game in GAMES.values()],
    )


def encode_report(play: Play) -> pb.MatchReport:
    level = _level(play.experience_after)
    earned = [each for each in ACHIEVEMENTS.values() if each.id in play.achievements]
    at = int(play.ended_at.timestamp())
    capped = play.experience_gained < play.experience_due
    limit = (
        play.experience_limit
        if capped or not play.experience_due
        else pb.EXPERIENCE_LIMIT_UNSPECIFIED
    )
    why_unrated = UNRATED_REASONS.get(play.unrated, "") + VOID_REASONS.get(play.void_reason, "")
    return pb.MatchReport(
        match_id=play.match_id,
        ladder=encode_ladder(play.ladder),
        place=play.place,
        left=play.left,
        rating=None if play.unrated else _rating_change(play),
        unrated=play.unrated,
        unrated_reason=why_unrated,
        void_reason=play.void_reason,
        rating_limit=play.rating_limit,
        rating_limit_reason=RATING_LIMITS.get(play.rating_limit, ""),
        needs=needs_of(play.matches_needed, play.opponents_needed),
        experience_gained=play.experience_gained,
        experience_capped=capped,
        experience_limit=limit,
        experience_limit_reason=EXPERIENCE_LIMITS.get(limit, ""),
        level=level,
        level_gained=play.experience_after - play.experience_gained < level.began_at,
        achievements=[_achievement(each, each.goal, at) for each in earned],
    )


def encode_rated_match(play: Play) -> pb.RatedMatch:
    return pb.RatedMatch(
        match_id=play.match_id,
        ended_at=Timestamp(seconds=int(play.ended_at.timestamp())),
        place=play.place,
        rating=_rating_change(play),
    )


def _rating_change(play: Play) -> pb.RatingChange:
    return pb.RatingChange(before=play.rating_before, after=play.rating_after)


def _level(experience: int) -> pb.Level:
    number = level_at(experience)
    return pb.Level(
        number=number,
        experience=experience,
        began_at=experience_at(number),
        next_at=experience_at(number + 1),
    )


def _achievement(achievement: Achievement, count: int, earned_at: int | None) -> pb.Achievement:
    message = pb.Achievement(
        id=achievement.id,
        title=achievement.title,
        description=achievement.description,
        game=achievement.game,
        progress=min(count, achievement.goal),
        goal=achievement.goal,
    )
    if earned_at is not None:
        message.earned_at.FromSeconds(earned_at)
    return message


def _statistics(game: Game.ValueType, tally: Tally) -> pb.Statistics:
    statistics = pb.Statistics(game=game, **{feat: tally.get(feat, 0) for feat in _STATISTICS})
    if statistics.deals:
        statistics.bid_accuracy = statistics.exact_bids / statistics.deals
    return statistics
