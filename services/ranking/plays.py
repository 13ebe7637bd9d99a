"""Turns an ended match's official result into one `Play` for each of its people."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum
from typing import Any, NamedTuple

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.api.game.v1.game_pb2 import GAME_DEBERC
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.rules.state import RULES_VERSION
from trickhall.wire.results import POLICY, make_official

from .experience import experience_for
from .feats import Tally, feats_of
from .ladders import PARTNERSHIPS, Ladder, ladder_of

FEWEST_MOVES = 6
"""Nearly a deal of Deberc. An opponent who made fewer has not really played."""

COUNTS_FOR_NOTHING = (
    pb.UNRATED_ABORTED,
    pb.UNRATED_CALLED_OFF,
    pb.UNRATED_STAGED,
    pb.UNRATED_NEWER_RELEASE,
)


class Part(IntEnum):
    """How much of a match a person played, from least to most."""

    LEFT = 0
    SAT_OUT = 1
    """They were there at the end, but most of their moves were made for them."""
    STAYED = 2
    PLAYED_OUT = 3


@dataclass(slots=True)
class Play:
    """A row of the plays. `rating.rate` and `Career.add` fill in the fields that have defaults."""

    sequence: int
    seat: int
    player_id: str
    match_id: str
    ladder: Ladder
    ended_at: datetime
    policy: int
    place: int
    part: Part
    unrated: pb.Unrated.ValueType
    experience_due: int
    """Before the daily cap."""
    experience_limit: pb.ExperienceLimit.ValueType
    tally: Tally
    void_reason: match_pb2.VoidReason.ValueType = match_pb2.VOID_REASON_UNSPECIFIED
    rating_before: int = 0
    rating_after: int = 0
    rating_limit: pb.RatingLimit.ValueType = pb.RATING_LIMIT_UNSPECIFIED
    matches_needed: int = 0
    opponents_needed: int = 0
    experience_gained: int = 0
    experience_after: int = 0
    achievements: list[str] = field(default_factory=list)
    form_before: Any = None
    """A `Form.snapshot`, from which the match can be rated again."""

    @property
    def left(self) -> bool:
        return self.part == Part.LEFT

    @property
    def rating_change(self) -> int:
        return self.rating_after - self.rating_before


class _Opposition(NamedTuple):
    """Who sat on the other sides."""

    people: bool
    people_played: bool
    expert: bool


def plays_of(sequence: int, summary: MatchSummary) -> list[Play]:
    make_official(summary)
    setup, policy = summary.setup, summary.policy
    ladder, occupants, outcomes = ladder_of(setup.rules), list(setup.seats), list(summary.outcomes)
    sides = 2 if ladder == PARTNERSHIPS and setup.rules.partners else len(occupants)
    people = {seat: player for seat, who in enumerate(occupants) if (player := who.player_id)}
    peopled = {seat % sides for seat in people}
    played = {seat % sides for seat in people if policy == 1 or _really_played(outcomes[seat])}
    experts = {
        seat % sides for seat, who in enumerate(occupants) if who.bot == match_pb2.BOT_LEVEL_EXPERT
    }
    unrated = _why_unrated(summary, against_bots=len(peopled) < 2)
    counts = unrated not in COUNTS_FOR_NOTHING
    feats = feats_of(summary, sides) if counts and summary.places else []
    places = list(summary.places) or [0] * len(occupants)
    match_id, ended_at = setup.match_id, datetime.fromtimestamp(summary.ended_at.seconds, UTC)

    plays = []
    for seat, player_id in people.items():
        own, part = {seat % sides}, _part(summary, outcomes[seat])
        against = _Opposition(not peopled <= own, not played <= own, not experts <= own)
        tally: Tally = {}
        due, limit = 0, pb.EXPERIENCE_LIMIT_UNSPECIFIED
        if counts and (part == Part.LEFT or (policy == 1 and not feats)):
            tally, limit = {"matches": 1, "matches_left": 1}, pb.EXPERIENCE_LIMIT_LEFT
        elif feats and part == Part.SAT_OUT:
            tally, limit = _walkover(places[seat]), pb.EXPERIENCE_LIMIT_SAT_OUT
        elif feats:
            tally = _tally(summary, seat, against, rated=not unrated) | feats[seat % sides]
            due, limit = experience_for(tally.get("deals", 0), places[seat] == 1), _cap(against)
        plays.append(
            Play(
                *(sequence, seat, player_id, match_id, ladder, ended_at, policy),
                *(places[seat], part, unrated, due, limit, tally),
            )
        )
    return plays


def _why_unrated(summary: MatchSummary, against_bots: bool) -> pb.Unrated.ValueType:
    rules = summary.setup.rules
    if summary.policy > POLICY or summary.rules_version > RULES_VERSION:
        return pb.UNRATED_NEWER_RELEASE
    if summary.reason == match_pb2.END_REASON_NOT_JOINED:
        return pb.UNRATED_CALLED_OFF
    if summary.reason == match_pb2.END_REASON_OPERATOR:
        return pb.UNRATED_ABORTED
    if summary.setup.staged_deals:
        return pb.UNRATED_STAGED
    if not summary.places:
        return pb.UNRATED_ABANDONED
    if summary.setup.mode != match_pb2.MODE_MATCHMADE:
        return pb.UNRATED_NOT_MATCHMADE
    each_alone = rules.game == GAME_DEBERC and rules.seats == 4 and not rules.partners
    if each_alone or rules.forced_dealer or rules.always_overtrump:
        return pb.UNRATED_HOUSE_RULES
    return pb.UNRATED_NO_HUMAN_OPPONENT if against_bots else pb.UNRATED_UNSPECIFIED


def _really_played(outcome: match_pb2.SeatOutcome) -> bool:
    return outcome.own_moves >= FEWEST_MOVES and 2 * outcome.own_moves >= outcome.moves


def _part(summary: MatchSummary, outcome: match_pb2.SeatOutcome) -> Part:
    if outcome.fate != match_pb2.FATE_FINISHED:
        return Part.LEFT
    if 2 * outcome.own_moves < outcome.moves:
        return Part.SAT_OUT
    return Part.PLAYED_OUT if summary.reason == match_pb2.END_REASON_PLAYED_OUT else Part.STAYED


def _cap(against: _Opposition) -> pb.ExperienceLimit.ValueType:
    if against.people_played:
        return pb.EXPERIENCE_LIMIT_UNSPECIFIED
    return pb.EXPERIENCE_LIMIT_OPPONENTS_AWAY if against.people else pb.EXPERIENCE_LIMIT_BOTS


def _walkover(place: int) -> Tally:
    """A match that the statistics count and the achievements do not."""
    return {"matches": 1, "wins": 1, "walkovers": 1} if place == 1 else {"matches": 1}


def _tally(summary: MatchSummary, seat: int, against: _Opposition, rated: bool) -> Tally:
    """For someone who stayed and played."""
    place, at_the_table = summary.places[seat], summary.table_places
    if not at_the_table and not against.people_played:
        return _walkover(place)
    tally: Tally = {"matches": 1, "finished": 1}
    if rated and against.people_played:
        tally["rated"] = 1
    if place == 1:
        tally["wins"] = 1
        outplayed_all = summary.policy == 1 or (at_the_table and at_the_table[seat] == 1)
        if outplayed_all and against.expert:
            tally["experts_beaten"] = 1
        if not outplayed_all and not against.people_played:
            tally["walkovers"] = 1
    return tally
