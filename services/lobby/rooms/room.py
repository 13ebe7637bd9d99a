"""One room, and the changes that its members can make. No I/O."""

from dataclasses import dataclass, field
from hashlib import sha256
from uuid import UUID

from grpc import StatusCode

from trickhall.api.game.v1 import game_pb2, match_pb2
from trickhall.api.game.v1.match_pb2 import BotLevel, Occupant
from trickhall.api.lobby.v1 import room_pb2 as pb
from trickhall.wire.ids import new_id
from trickhall.wire.refusal import Refusal, bad_request
from trickhall.wire.setup import USUAL_TURN_MS
from trickhall.wire.values import decode_rules

from ..join_codes import new_code
from ..refusals import not_host, not_now, not_welcome, room_not_found
from ..seating.matches import Match

NO_BOT = match_pb2.BOT_LEVEL_UNSPECIFIED


@dataclass
class Room:
    id: UUID
    code: str
    opener: UUID
    host: UUID
    rules: game_pb2.Rules
    settings: match_pb2.TableSettings
    public: bool
    people: list[UUID | None]
    bots: list[BotLevel.ValueType]
    ready: set[UUID]
    kicked: set[UUID] = field(default_factory=set)
    unaware: set[UUID] = field(default_factory=set)
    """Members who have not agreed to the terms since they changed."""
    called_away: set[UUID] = field(default_factory=set)
    """Members who were ready until another match took them."""
    round: int = 0
    version: int = 1
    match_id: UUID | None = None
    """The latest match, even if it has ended."""
    match: Match | None = None
    """The latest match, until it ends."""
    host_is_there: bool = field(default=True, compare=False)

    @classmethod
    def opened_by(
        cls, host: UUID, rules: game_pb2.Rules, settings: match_pb2.TableSettings, public: bool
    ) -> "Room":
        people = [host, *[None] * (rules.seats - 1)]
        bots = [NO_BOT] * rules.seats
        return cls(new_id(), new_code(), host, host, rules, settings, public, people, bots, {host})

    @property
    def members(self) -> list[UUID]:
        return [person for person in self.people if person]

    @property
    def empty_seats(self) -> list[int]:
        return [seat for seat, person in enumerate(self.people) if not (person or self.bots[seat])]

    @property
    def terms(self) -> str:
        """Stands for all that a member agrees to by being ready."""
        terms = pb.Room(rules=self.rules, settings=self.settings, public=self.public)
        return sha256(terms.SerializeToString()).hexdigest()[:32]

    @property
    def could_surprise(self) -> bool:
        is_hurried = self.settings.turn_clock.ToMilliseconds() < USUAL_TURN_MS
        return is_hurried or not decode_rules(self.rules).has_rated_choices

    @property
    def wants_rematch(self) -> bool:
        return self.round > 0 and not self.empty_seats and self.ready >= set(self.members)

    def require_member(self, player: UUID) -> None:
        if player not in self.people:
            raise room_not_found()

    def require_host(self, player: UUID) -> None:
        self.require_member(player)
        if player != self.host:
            raise not_host()

    def join(self, player: UUID, seat: int | None, look_first: bool) -> None:
        if player in self.people:
            return
        if player in self.kicked:
            raise not_welcome()
        if not self.empty_seats:
            raise RoomFull(self)
        self.sit(player, self.empty_seats[0] if seat is None else seat)
        if not (look_first and self.could_surprise):
            self.agree(player)
        self._ask_host_again()

    def agree(self, player: UUID) -> None:
        """For a member who has the present terms before them."""
        self.ready.add(player)
        self.unaware.discard(player)
        self.called_away.discard(player)

    def vote(self, player: UUID, terms: str | None) -> None:
        """With no terms, it is for those that the player last agreed to."""
        if player in self.unaware if terms is None else terms != self.terms:
            raise not_now("TERMS_CHANGED", "the host has changed the table's terms: look at them")
        self.agree(player)

    def ask_everyone_again(self, author: UUID) -> None:
        """Follows a change of terms."""
        self.unaware = set(self.members) - {author}
        self.ready -= self.unaware
        self._ask_host_again()

    def sit(self, player: UUID, seat: int) -> None:
        if self._person_in(seat) != player and seat not in self.empty_seats:
            raise _seat_taken()
        self._stand(player)
        self.people[seat] = player

    def leave(self, player: UUID) -> None:
        self._stand(player)
        for marked in (self.ready, self.unaware, self.called_away):
            marked.discard(player)
        if player == self.host and self.members:
            self.host = self.members[0]

    def kick(self, player: UUID) -> None:
        if player == self.host:
            raise bad_request("player_id: the host cannot be kicked")
        if player in self.people:
            self.leave(player)
            self.kicked.add(player)

    def hand_over(self, player: UUID) -> None:
        if player not in self.people:
            raise not_now("NOT_IN_ROOM", "the new host must be in the room")
        self.host = player

    def set_bot(self, seat: int, level: BotLevel.ValueType | None) -> None:
        if self._person_in(seat):
            raise _seat_taken()
        self.bots[seat] = NO_BOT if level is None else level or match_pb2.BOT_LEVEL_NORMAL

    def change_rules(self, rules: game_pb2.Rules) -> None:
        if len(self.members) > rules.seats:
            raise not_now("ROOM_FULL", f"the people here would not fit in {rules.seats} seats")
        displaced = list(filter(None, self.people[rules.seats :]))
        self.rules = rules
        self.people = [*self.people, *[None] * rules.seats][: rules.seats]
        self.bots = [*self.bots, *[NO_BOT] * rules.seats][: rules.seats]
        for person in displaced:
            seat = (self.empty_seats or [self.people.index(None)])[0]
            self.people[seat], self.bots[seat] = person, NO_BOT

    def begin_match(self) -> None:
        if self.empty_seats:
            raise not_now("SEATS_EMPTY", "some seats are empty: wait, or fill them with bots")
        if not self.ready >= set(self.members):
            raise not_now("NOT_READY", "not everyone is ready for this match")
        dealer = self.people.index(self.opener if self.opener in self.people else self.host)
        self.match_id = new_id()
        setup = match_pb2.MatchSetup(
            match_id=str(self.match_id),
            rules=self.rules,
            settings=self.settings,
            mode=match_pb2.MODE_PUBLIC if self.public else match_pb2.MODE_PRIVATE,
            seats=filter(None, map(self._occupant, range(self.rules.seats))),
            first_dealer=first_dealer(self.rules, dealer),
        )
        self.match = Match(setup, self.id)
        self.round += 1
        self.ready, self.unaware, self.called_away = set(), set(), set()

    def message(self) -> pb.Room:
        state = pb.ROOM_STATE_WAITING
        if self.match:
            state = pb.ROOM_STATE_PLAYING if self.match.started else pb.ROOM_STATE_STARTING
        return pb.Room(
            room_id=str(self.id),
            code=self.code,
            host_id=str(self.host),
            rules=self.rules,
            settings=self.settings,
            public=self.public,
            match_id=str(self.match_id or ""),
            seats=[
                pb.RoomSeat(
                    occupant=self._occupant(seat),
                    ready=person in self.ready or bool(self.bots[seat]),
                    lapse=self._lapse_of(person),
                )
                for seat, person in enumerate(self.people)
            ],
            state=state,
            round=self.round,
            terms=self.terms,
        )

    def _ask_host_again(self) -> None:
        """The host's wish for a rematch was for the table as it was. Another is theirs to start."""
        if self.round:
            self.ready.discard(self.host)

    def _lapse_of(self, person: UUID | None) -> pb.Lapse.ValueType:
        if person in self.unaware - self.ready:
            return pb.LAPSE_TERMS_CHANGED
        if person in self.called_away - self.ready:
            return pb.LAPSE_SEATED_ELSEWHERE
        return pb.LAPSE_UNSPECIFIED

    def _occupant(self, seat: int) -> Occupant | None:
        if person := self.people[seat]:
            return Occupant(player_id=str(person))
        return Occupant(bot=self.bots[seat]) if self.bots[seat] else None

    def _person_in(self, seat: int) -> UUID | None:
        if seat >= self.rules.seats:
            raise bad_request(f"seat must be from 0 to {self.rules.seats - 1}")
        return self.people[seat]

    def _stand(self, player: UUID) -> None:
        self.people = [None if person == player else person for person in self.people]


class RoomFull(Refusal):
    def __init__(self, room: Room) -> None:
        message = "every seat in that room is taken"
        super().__init__(StatusCode.FAILED_PRECONDITION, "ROOM_FULL", message)
        self.room = room


def first_dealer(rules: game_pb2.Rules, opener_seat: int) -> int | None:
    """None leaves the dealer to be drawn."""
    return opener_seat if decode_rules(rules).terms.opener_deals else None


def _seat_taken() -> Refusal:
    return not_now("SEAT_TAKEN", "that seat is taken")
