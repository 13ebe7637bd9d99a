"""The stored form of a match: commits of events, to and from `trickhall.events.v1`."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeAlias, assert_never

from google.protobuf.timestamp_pb2 import Timestamp

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import facts_pb2 as facts
from trickhall.api.game.v1 import match_pb2
from trickhall.errors import TrickhallError
from trickhall.rules import RULES_VERSION, DealtCards
from trickhall.rules import events as game

from . import values
from .unknown import first_unknown

FORMAT = 1
"""Rises when a release stores what an earlier one would misread."""

COMMON_EVENTS = (game.CardPlayed, game.BidMade, game.PlayBegan, game.Passed)
"""Those that come most often, and in so few forms that their encodings are worth keeping."""

_STOPPED = (match_pb2.ENDING_ABANDONED, match_pb2.ENDING_ABORTED)

Actor: TypeAlias = match_pb2.Actor.ValueType


class UnreadableLog(TrickhallError):
    """Skipping what we cannot read would show a match that was never played."""


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class MatchOpened:
    setup: match_pb2.MatchSetup
    seed: bytes
    rules_version: int
    staged_deals: tuple[DealtCards, ...] = ()


@dataclass(frozen=True, slots=True)
class SeatVacated:
    seat: int
    absence: facts.Absence.ValueType
    for_good: bool = False


@dataclass(frozen=True, slots=True)
class SeatReclaimed:
    seat: int


@dataclass(frozen=True, slots=True)
class MatchStopped:
    """The match ended without being played out."""

    ending: match_pb2.Ending.ValueType


LogEvent: TypeAlias = game.Event | MatchOpened | SeatVacated | SeatReclaimed | MatchStopped


class Commit(NamedTuple):
    version: int
    at_ms: int
    events: tuple[LogEvent, ...]
    actor: Actor = match_pb2.ACTOR_UNSPECIFIED
    command_digest: int = 0
    result: stored.MatchEnded | None = None
    """In a match's last commit, the official result. It is stored as that commit's last event."""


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
    if isinstance(event, COMMON_EVENTS):
        return _encode_common(event)
    return _encode(event)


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
        case game.BidMade(seat, bid):
            return stored.Event(bid_made=facts.BidMade(seat=seat, bid=bid))
        case game.PlayBegan(leader):
            return stored.Event(play_began=facts.PlayBegan(leader=leader))
        case game.DealScored(line):
            return stored.Event(deal_scored=values.encode_score_line(line))
        case game.DealStarted():
            return stored.Event(deal_started=_encode_deal(event))
        case game.Passed(seat):
            return stored.Event(passed=facts.Passed(seat=seat))
        case game.TrumpChosen(seat, suit):
            chosen = facts.TrumpChosen(seat=seat, suit=values.encode_suit(suit))
            return stored.Event(trump_chosen=chosen)
        case game.CardsDrawn():
            return stored.Event(cards_drawn=facts.CardsDrawn())
        case game.SevenOffered():
            return stored.Event(seven_offered=facts.SevenOffered())
        case game.SevenSwapped(seat):
            return stored.Event(seven_swapped=facts.SevenSwapped(seat=seat))
        case game.SevenKept(seat):
            return stored.Event(seven_kept=stored.SevenKept(seat=seat))
        case game.RunsShown(shown):
            return stored.Event(runs_shown=values.encode_shown_runs(shown))
        case game.DebercShown(seat, run):
            deberc = facts.DebercShown(seat=seat, run=values.encode_cards(run))
            return stored.Event(deberc_shown=deberc)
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
        case MatchOpened(setup, seed, rules_version, staged_deals):
            opened = stored.MatchOpened(
                format=FORMAT,
                rules_version=rules_version,
                setup=setup,
                seed=seed.hex(),
                staged_deals=map(encode_dealt_cards, staged_deals),
            )
            return stored.Event(match_opened=opened)
        case _:
            assert_never(event)


_encode_common = lru_cache(maxsize=1024)(_encode)


def decode_event(event: stored.Event) -> LogEvent:
    match event.WhichOneof("kind"):
        case "card_played":
            played = event.card_played
            call = values.decode_run_call(played.run_call) if played.HasField("run_call") else None
            return game.CardPlayed(played.seat, played.card - 1, call, played.bella)
        case "trick_won":
            return game.TrickWon(values.decode_trick(event.trick_won))
        case "bid_made":
            return game.BidMade(event.bid_made.seat, event.bid_made.bid)
        case "play_began":
            return game.PlayBegan(event.play_began.leader)
        case "deal_scored":
            return game.DealScored(values.decode_score_line(event.deal_scored))
        case "deal_started":
            return _decode_deal(event.deal_started)
        case "passed":
            return game.Passed(event.passed.seat)
        case "trump_chosen":
            return game.TrumpChosen(event.trump_chosen.seat, event.trump_chosen.suit - 1)
        case "cards_drawn":
            return game.CardsDrawn()
        case "seven_offered":
            return game.SevenOffered()
        case "seven_swapped":
            return game.SevenSwapped(event.seven_swapped.seat)
        case "seven_kept":
            return game.SevenKept(event.seven_kept.seat)
        case "runs_shown":
            return game.RunsShown(values.decode_shown_runs(event.runs_shown))
        case "deberc_shown":
            shown = event.deberc_shown
            return game.DebercShown(shown.seat, values.decode_cards(shown.run))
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
            return MatchOpened(opened.setup, seed, opened.rules_version, staged)
        case _:
            raise UnreadableLog("the match holds a kind of event that this release does not know")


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
