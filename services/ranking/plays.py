"""Turns an ended match into one `Play` for each of its people."""

from dataclasses import dataclass, field
from datetime import UTC, datetime

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.api.game.v1.game_pb2 import GAME_DEBERC
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.rules.state import places_by

from .feats import Tally, feats_of
from .ladders import PARTNERSHIPS, Ladder, ladder_of


@dataclass(slots=True)
class Play:
    """A row of `plays`. `skill.rate` and `Career.add` fill in the fields that have defaults."""

    sequence: int
    seat: int
    player_id: str
    match_id: str
    ladder: Ladder
    ended_at: datetime
    place: int
    absent: bool
    against_bots: bool
    unrated: pb.Unrated.ValueType
    tally: Tally
    mu_before: float | None = None
    sigma_before: float | None = None
    mu_after: float | None = None
    sigma_after: float | None = None
    experience_gained: int = 0
    experience_after: int = 0
    achievements: list[str] = field(default_factory=list)


def plays_of(sequence: int, summary: MatchSummary) -> list[Play]:
    setup = summary.setup
    ladder, occupants = ladder_of(setup.rules), list(setup.seats)
    sides = 2 if ladder == PARTNERSHIPS and setup.rules.partners else len(occupants)
    people = {seat: player for seat, who in enumerate(occupants) if (player := who.player_id)}
    absent = set(summary.absent_seats)
    against_bots = len({seat % sides for seat in people}) < 2
    unrated = _why_unrated(summary, against_bots)
    finished = summary.ending == match_pb2.ENDING_FINISHED
    places = _places(summary, sides, people.keys() - absent) if finished else [0] * len(occupants)
    experts = {
        seat % sides for seat, who in enumerate(occupants) if who.bot == match_pb2.BOT_LEVEL_EXPERT
    }
    feats = feats_of(summary, sides, places) if finished else []
    match_id, ended_at = setup.match_id, datetime.fromtimestamp(summary.ended_at.seconds, UTC)

    plays = []
    for seat, player_id in people.items():
        left, place = seat in absent, places[seat]
        tally: Tally
        if summary.ending == match_pb2.ENDING_ABORTED or setup.staged_deals:
            tally = {}
        elif left or not finished:
            tally = {"matches": 1, "matches_left": 1}
        else:
            tally = {"matches": 1, "finished": 1, **feats[seat % sides]}
            if not unrated:
                tally["rated"] = 1
            if place == 1:
                tally["wins"] = 1
                if experts - {seat % sides}:
                    tally["experts_beaten"] = 1
        plays.append(
            Play(
                *(sequence, seat, player_id, match_id, ladder, ended_at),
                *(place, left, against_bots, unrated, tally),
            )
        )
    return plays


def _why_unrated(summary: MatchSummary, against_bots: bool) -> pb.Unrated.ValueType:
    rules = summary.setup.rules
    if summary.ending == match_pb2.ENDING_ABORTED:
        return pb.UNRATED_ABORTED
    if summary.ending == match_pb2.ENDING_ABANDONED:
        return pb.UNRATED_ABANDONED
    if summary.setup.staged_deals:
        return pb.UNRATED_STAGED
    if summary.setup.mode != match_pb2.MODE_MATCHMADE:
        return pb.UNRATED_NOT_MATCHMADE
    each_alone = rules.game == GAME_DEBERC and rules.seats == 4 and not rules.partners
    if each_alone or rules.forced_dealer or rules.always_overtrump:
        return pb.UNRATED_HOUSE_RULES
    return pb.UNRATED_NO_HUMAN_OPPONENT if against_bots else pb.UNRATED_UNSPECIFIED


def _places(summary: MatchSummary, sides: int, stayed: set[int]) -> list[int]:
    """Each seat's place, with those who left put last. A partner who stayed keeps the side's."""
    places, absent = list(summary.places), summary.absent_seats
    if not absent:
        return places
    deserted = {seat % sides for seat in absent} - {seat % sides for seat in stayed}
    of_side = places_by([-5 if side in deserted else -places[side] for side in range(sides)])
    return [
        sides if seat in absent and seat % sides not in deserted else of_side[seat % sides]
        for seat in range(len(places))
    ]
