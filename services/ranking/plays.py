"""Turns an ended match's official result into one `Play` for each of its people."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntEnum
from typing import Any

from trickhall.api.events.v1.events_pb2 import MatchSummary
from trickhall.api.game.v1 import match_pb2
from trickhall.api.ranking.v1 import ranking_pb2 as pb
from trickhall.games.feats import Tally
from trickhall.games.state import RULES_VERSION
from trickhall.matches.results import POLICY, earns_nothing, make_official
from trickhall.rules import Rules, RulesError
from trickhall.rules.engine import deal_count
from trickhall.wire.refusal import Refusal
from trickhall.wire.values import decode_rules

from .experience import USUAL_DEALS, experience_for
from .feats import FEATS, feats_of
from .ladders import Ladder, ladder_of

FEWEST_MOVES = 6
"""Nearly a deal of eight cards. An opponent who made fewer has not really played."""

COUNTS_FOR_NOTHING = (
    pb.UNRATED_ABORTED,
    pb.UNRATED_CALLED_OFF,
    pb.UNRATED_STAGED,
    pb.UNRATED_CONTEST,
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


class _Result:
    """What the plays depend on, read once, since a message's fields are slow to read."""

    def __init__(self, summary: MatchSummary) -> None:
        setup = summary.setup
        self.ladder, self.policy = ladder_of(setup.rules), summary.policy
        self.rules: Rules | None
        try:
            self.rules = decode_rules(setup.rules)
        except (Refusal, RulesError):
            self.rules = None
        self.sides = self.rules.sides if self.rules else len(setup.seats)
        self.places, self.table_places = summary.places[:], summary.table_places[:]
        stayed = (
            Part.PLAYED_OUT if summary.reason == match_pb2.END_REASON_PLAYED_OUT else Part.STAYED
        )

        self.people: list[tuple[int, str, Part]] = []
        # Each of these holds sides.
        self.with_people: set[int] = set()
        self.really_played: set[int] = set()
        self.with_experts: set[int] = set()
        for seat, (who, outcome) in enumerate(zip(setup.seats, summary.outcomes, strict=True)):
            if player_id := who.player_id:
                own_moves = outcome.own_moves
                made_half = 2 * own_moves >= outcome.moves
                part = stayed if made_half else Part.SAT_OUT
                left = outcome.fate != match_pb2.FATE_FINISHED
                self.people.append((seat, player_id, Part.LEFT if left else part))
                self.with_people.add(seat % self.sides)
                if self.policy == 1 or (made_half and own_moves >= FEWEST_MOVES):
                    self.really_played.add(seat % self.sides)
            elif who.bot in (match_pb2.BOT_LEVEL_EXPERT, match_pb2.BOT_LEVEL_MASTER):
                self.with_experts.add(seat % self.sides)

    def faces(self, seat: int, sides: set[int]) -> bool:
        """Whether any of the sides is against the seat."""
        return len(sides) > (seat % self.sides in sides)


def plays_of(sequence: int, summary: MatchSummary) -> list[Play]:
    make_official(summary)
    result = _Result(summary)
    rules = result.rules
    unrated = _why_unrated(summary, rules, against_bots=len(result.with_people) < 2)
    counts = unrated not in COUNTS_FOR_NOTHING
    # Anyone may read a career, so a duplicate round adds nothing that tells of the cards.
    is_sealed = bool(summary.setup.contest.seal)
    feats = feats_of(summary, rules) if rules and counts and result.places else []
    ended_at = datetime.fromtimestamp(summary.ended_at.seconds, UTC)
    heading = (summary.setup.match_id, result.ladder, ended_at, result.policy)

    plays = []
    for seat, player_id, part in result.people:
        place = result.places[seat] if result.places else 0
        tally: Tally = {}
        due, limit = 0, pb.EXPERIENCE_LIMIT_UNSPECIFIED
        if rules and feats and part >= Part.STAYED:
            contested, game = result.faces(seat, result.really_played), FEATS[rules.game]
            trifle = game.is_trifle(rules)
            tally = _walkover(place) if trifle else _tally(result, seat, contested, not unrated)
            tally |= feats[seat % result.sides]
            deals = tally.get("deals", 0)
            if is_sealed and deals > 1 and deal_count(rules) is None:
                deals = USUAL_DEALS
            due = experience_for(game.length(rules, deals), place == 1 and not is_sealed, trifle)
            if not contested:
                away = result.faces(seat, result.with_people)
                limit = pb.EXPERIENCE_LIMIT_OPPONENTS_AWAY if away else pb.EXPERIENCE_LIMIT_BOTS
        elif feats and part == Part.SAT_OUT:
            tally, limit = _walkover(place), pb.EXPERIENCE_LIMIT_SAT_OUT
        elif counts and (part == Part.LEFT or result.policy == 1):
            tally, limit = {"matches": 1, "matches_left": 1}, pb.EXPERIENCE_LIMIT_LEFT
        if is_sealed:
            tally = {}
        plays.append(
            Play(sequence, seat, player_id, *heading, place, part, unrated, due, limit, tally)
        )
    return plays


def _why_unrated(
    summary: MatchSummary, rules: Rules | None, against_bots: bool
) -> pb.Unrated.ValueType:
    if rules is None or summary.policy > POLICY or summary.rules_version > RULES_VERSION:
        return pb.UNRATED_NEWER_RELEASE
    if summary.reason == match_pb2.END_REASON_NOT_JOINED:
        return pb.UNRATED_CALLED_OFF
    if summary.reason == match_pb2.END_REASON_OPERATOR:
        return pb.UNRATED_ABORTED
    if earns_nothing(summary.setup):
        return pb.UNRATED_CONTEST if summary.setup.contest.kind else pb.UNRATED_STAGED
    if not summary.places:
        return pb.UNRATED_ABANDONED
    if summary.setup.mode != match_pb2.MODE_MATCHMADE:
        return pb.UNRATED_NOT_MATCHMADE
    if not rules.has_rated_choices:
        return pb.UNRATED_HOUSE_RULES
    return pb.UNRATED_NO_HUMAN_OPPONENT if against_bots else pb.UNRATED_UNSPECIFIED


def _walkover(place: int) -> Tally:
    """A match that the statistics count and the achievements do not."""
    return {"matches": 1, "wins": 1, "walkovers": 1} if place == 1 else {"matches": 1}


def _tally(result: _Result, seat: int, contested: bool, rated: bool) -> Tally:
    """For someone who stayed and played. `contested`: so did a person on another side."""
    place, at_the_table = result.places[seat], result.table_places
    if not at_the_table and not contested:
        return _walkover(place)
    tally: Tally = {"matches": 1, "finished": 1}
    if rated and contested:
        tally["rated"] = 1
    if place == 1:
        tally["wins"] = 1
        outplayed_all = result.policy == 1 or (at_the_table and at_the_table[seat] == 1)
        if outplayed_all and result.faces(seat, result.with_experts):
            tally["experts_beaten"] = 1
        if not outplayed_all and not contested:
            tally["walkovers"] = 1
    return tally
