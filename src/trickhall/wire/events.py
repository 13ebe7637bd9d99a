"""The stored form of a match: commits of events, to and from `trickhall.events.v1`."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import facts_pb2 as facts
from trickhall.api.game.v1 import match_pb2
from trickhall.errors import TrickhallError
from trickhall.games import events as game
from trickhall.rules import RULES_VERSION, DealtCards
from trickhall.rules.shuffle import UNCHANGED, Shuffle

from . import values
from .games import MAPPINGS
from .unknown import first_unknown

FORMAT = 3
"""The newest. A match is stored in the oldest that no release which reads it would misread."""

_ENCODERS = {kind: to for each in MAPPINGS.values() for kind, to in each.ENCODERS.items()}
_DECODERS = {kind: to for each in MAPPINGS.values() for kind, to in each.DECODERS.items()}
_STOPPED = (match_pb2.ENDING_ABANDONED, match_pb2.ENDING_ABORTED)

Actor: TypeAlias = match_pb2.Actor.ValueType


class UnreadableLog(TrickhallError):
    """Skipping what we cannot read would show a match that was never played."""


class TableFact:
    """What happens around the game."""

    __slots__ = ()

    is_common = is_secret = False

    def move(self, cards: DealtCards) -> None:
        return None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class MatchOpened(TableFact):
    setup: match_pb2.MatchSetup
    seed: bytes
    rules_version: int
    staged_deals: tuple[DealtCards, ...] = ()
    shuffles: tuple[Shuffle, ...] = ()


@dataclass(frozen=True, slots=True)
class SeatVacated(TableFact):
    seat: int
    absence: facts.Absence.ValueType
    for_good: bool = False


@dataclass(frozen=True, slots=True)
class SeatReclaimed(TableFact):
    seat: int


@dataclass(frozen=True, slots=True)
class MatchStopped(TableFact):
    """The match ended without being played out."""

    ending: match_pb2.Ending.ValueType
    reason: match_pb2.EndReason.ValueType = field(
        default=match_pb2.END_REASON_UNSPECIFIED, compare=False
    )
    """Where the log so far does not tell. It is stored in the commit's result."""


LogEvent: TypeAlias = game.Event | MatchOpened | SeatVacated | SeatReclaimed | MatchStopped


class Commit(NamedTuple):
    version: int
    at_ms: int
    events: tuple[LogEvent, ...]
    actor: Actor = match_pb2.ACTOR_UNSPECIFIED
    command_digest: int = 0
    result: stored.MatchEnded | None = None
    """In a match's last commit, the official result. It is stored as that commit's last event."""


def format_for(setup: match_pb2.MatchSetup) -> int:
    """Release 0.1 overlooks a contest or a house rule that it lacks, but refuses later formats."""
    if setup.HasField("contest"):
        return 3
    return 2 if values.decode_rules(setup.rules).later_choices() else 1


def timestamp(at_ms: int) -> Timestamp:
    return Timestamp(seconds=at_ms // 1000, nanos=at_ms % 1000 * 1_000_000)


def encode_commit(commit: Commit) -> stored.Commit:
    message = stored.Commit()
    message.version, at_ms, events, message.actor, message.command_digest, result = commit
    message.at.seconds, message.at.nanos = at_ms // 1000, at_ms % 1000 * 1_000_000
    message.events.extend(map(encode_event, events))
    if result is not None:
        message.events[-1].match_ended.CopyFrom(result)
    return message


def decode_commit(message: stored.Commit) -> Commit:
    at_ms = message.at.seconds * 1000 + message.at.nanos // 1_000_000
    events = tuple([decode_event(event) for event in message.events])
    is_last = events and isinstance(events[-1], game.MatchFinished | MatchStopped)
    result = message.events[-1].match_ended if is_last else None
    return Commit(message.version, at_ms, events, message.actor, message.command_digest, result)


def encode_event(event: LogEvent) -> stored.Event:
    """The result may be shared: copy it before changing it."""
    return _encode_common(event) if event.is_common else _encode(event)


def _encode(event: LogEvent) -> stored.Event:
    match event:
        case game.CardPlayed(seat, card, call, bella):
            run_call = values.encode_run_call(call) if call else None
            played = facts.CardPlayed(
                seat=seat, card=values.encode_card(card), run_call=run_call, bella=bella
            )
            return stored.Event(card_played=played)
        case game.TrickWon(trick):
            return stored.Event(trick_won=values.encode_trick(*trick))
        case game.PlayBegan(leader):
            return stored.Event(play_began=facts.PlayBegan(leader=leader))
        case game.DealScored(line):
            return stored.Event(deal_scored=values.encode_score_line(line))
        case game.DealStarted():
            return stored.Event(deal_started=_encode_deal(event))
        case game.MatchFinished(places):
            ended = stored.MatchEnded(ending=match_pb2.ENDING_FINISHED, places=places)
            return stored.Event(match_ended=ended)
        case MatchStopped(ending):
            return stored.Event(match_ended=stored.MatchEnded(ending=ending))
        case SeatVacated(seat, absence, for_good):
            vacated = facts.SeatVacated(seat=seat, absence=absence, for_good=for_good)
            return stored.Event(seat_vacated=vacated)
        case SeatReclaimed(seat):
            return stored.Event(seat_reclaimed=facts.SeatReclaimed(seat=seat))
        case MatchOpened(setup, seed, rules_version, staged_deals, shuffles):
            opened = stored.MatchOpened(
                format=format_for(setup),
                rules_version=rules_version,
                setup=setup,
                seed=seed.hex(),
                staged_deals=map(encode_dealt_cards, staged_deals),
                shuffles=map(encode_shuffle, shuffles),
            )
            return stored.Event(match_opened=opened)
        case _:
            return _ENCODERS[type(event)](event)


_encode_common = lru_cache(maxsize=1024)(_encode)


def decode_event(event: stored.Event) -> LogEvent:
    match kind := event.WhichOneof("kind"):
        case "card_played":
            played = event.card_played
            call = values.decode_run_call(played.run_call) if played.HasField("run_call") else None
            return game.CardPlayed(played.seat, played.card - 1, call, played.bella)
        case str() if kind in _DECODERS:
            return _DECODERS[kind](getattr(event, kind))
        case "trick_won":
            return game.TrickWon(values.decode_trick(event.trick_won))
        case "play_began":
            return game.PlayBegan(event.play_began.leader)
        case "deal_scored":
            return game.DealScored(values.decode_score_line(event.deal_scored))
        case "deal_started":
            return _decode_deal(event.deal_started)
        case "match_ended" if event.match_ended.ending == match_pb2.ENDING_FINISHED:
            ended = event.match_ended
            return game.MatchFinished(tuple(ended.table_places or ended.places))
        case "match_ended" if event.match_ended.ending in _STOPPED:
            return MatchStopped(event.match_ended.ending)
        case "seat_vacated" if event.seat_vacated.absence in facts.Absence.values():
            vacated = event.seat_vacated
            return SeatVacated(vacated.seat, vacated.absence, vacated.for_good)
        case "seat_reclaimed":
            return SeatReclaimed(event.seat_reclaimed.seat)
        case "match_opened":
            opened = event.match_opened
            if opened.format > FORMAT:
                raise UnreadableLog(f"the match is in format {opened.format}, from a newer release")
            if opened.rules_version > RULES_VERSION:
                problem = f"rules version {opened.rules_version}, from a newer release"
                raise UnreadableLog(f"the match is played under {problem}")
            if unknown := first_unknown(opened, "match_opened"):
                raise UnreadableLog(unknown)
            staged = tuple(map(decode_dealt_cards, opened.staged_deals))
            seed = bytes.fromhex(opened.seed)
            shuffles = tuple(map(decode_shuffle, opened.shuffles))
            return MatchOpened(opened.setup, seed, opened.rules_version, staged, shuffles)
        case _:
            raise UnreadableLog("the match holds a kind of event that this release does not know")


def encode_shuffle(shuffle: Shuffle) -> match_pb2.Shuffle:
    suits = () if shuffle.suits == UNCHANGED else shuffle.suits
    return match_pb2.Shuffle(seed=shuffle.seed.hex(), suits=map(values.encode_suit, suits))


def decode_shuffle(message: match_pb2.Shuffle) -> Shuffle:
    return Shuffle.checked(message.seed, tuple(suit - 1 for suit in message.suits))


def encode_dealt_cards(cards: DealtCards) -> stored.DealStarted:
    return stored.DealStarted(
        hands=[values.encode_cards(hand) for hand in cards.hands],
        upcard=values.encode_card(cards.upcard),
        draws=[values.encode_cards(draw) for draw in cards.draws],
        bottom=values.encode_card(cards.bottom),
    )


def decode_dealt_cards(message: stored.DealStarted) -> DealtCards:
    return DealtCards(
        tuple(map(values.decode_cards, message.hands)),
        values.decode_optional(message.upcard),
        tuple(map(values.decode_cards, message.draws)),
        values.decode_optional(message.bottom),
    )


def _encode_deal(event: game.DealStarted) -> stored.DealStarted:
    message = encode_dealt_cards(event.cards)
    message.number, message.dealer = event.number, event.dealer
    message.trump = values.encode_suit(event.trump)
    return message


def _decode_deal(message: stored.DealStarted) -> game.DealStarted:
    trump = values.decode_optional(message.trump)
    return game.DealStarted(message.number, message.dealer, decode_dealt_cards(message), trump)
