"""A match's deals and moves, picked out of its log without replaying it."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import game_pb2
from trickhall.api.replay.v1.replay_pb2 import Match
from trickhall.games.events import DealStarted
from trickhall.matches.results import make_official, result_fields
from trickhall.rules import Card, DealtCards, Move
from trickhall.rules.shuffle import Shuffle
from trickhall.wire.events import MatchOpened, UnreadableLog, decode_event
from trickhall.wire.refusal import Refusal
from trickhall.wire.sealing import seal_on

# These happen while a seat is thinking, and do not begin its turn anew.
_COMINGS_AND_GOINGS = ("seat_vacated", "seat_reclaimed")


class Played(NamedTuple):
    seat: int
    move: Move
    text: str


class PlayedDeal(NamedTuple):
    started: DealStarted
    moves: list[tuple[Played, stored.Commit, stored.Commit]]
    """Each move, its commit, and the commit that began its turn."""
    tricks: list[game_pb2.Trick]


class Transcript(NamedTuple):
    seed: bytes
    deals: list[PlayedDeal]
    shuffles: tuple[Shuffle, ...] = ()


def transcript_of(log: stored.MatchLog) -> Transcript | None:
    """None if this release cannot read the log."""
    try:
        return _transcribe(log)
    except (UnreadableLog, LookupError, ValueError, AssertionError):
        return None


def match_of(log: stored.MatchLog, *, voided: bool = False) -> Match:
    """A whole log with the summary that it states, whether or not its moves bear that out."""
    first, last = log.commits[0], log.commits[-1]
    opened, ended = first.events[0].match_opened, last.events[-1].match_ended
    events = (event for commit in log.commits for event in commit.events)
    summary = stored.MatchSummary(
        setup=opened.setup,
        rules_version=opened.rules_version,
        started_at=first.at if first.HasField("at") else None,
        ended_at=last.at if last.HasField("at") else None,
        **result_fields(ended),
    )
    absent = set()
    for event in events:
        match event.WhichOneof("kind"):
            case "deal_scored":
                summary.sheet.append(event.deal_scored)
            case "seat_vacated":
                absent.add(event.seat_vacated.seat)
            case "seat_reclaimed":
                absent.discard(event.seat_reclaimed.seat)
    summary.absent_seats.extend(sorted(absent))
    match = Match(summary=summary, totals=totals_in(summary), voided=voided, log=log)
    match.sealed = bool(seal_on(log))
    with suppress(Refusal, LookupError, ValueError):  # It will be found unreadable.
        complete_result(match)
    return match


def complete_result(match: Match) -> None:
    """Has the summary and the log's last event state the official result, if they do not yet."""
    had_result = match.summary.policy
    make_official(match.summary)
    if match.log.commits and not had_result:
        ended = stored.MatchEnded(**result_fields(match.summary))
        match.log.commits[-1].events[-1].match_ended.CopyFrom(ended)


def totals_in(summary: stored.MatchSummary) -> Iterable[int]:
    if not summary.sheet:
        return [0] * len(summary.setup.seats)
    return [score.total for score in summary.sheet[-1].seats]


def _transcribe(log: stored.MatchLog) -> Transcript:
    turn_began = log.commits[0]
    opened, first_deal = map(decode_event, turn_began.events)
    if not isinstance(opened, MatchOpened) or not isinstance(first_deal, DealStarted):
        raise UnreadableLog("the match does not begin with its opening and a deal")
    deals = [deal := PlayedDeal(first_deal, [], [])]
    upcard = first_deal.cards.upcard
    for commit in log.commits[1:]:
        events = commit.events
        # A commit's move is its first event. Few moves differ, so each is decoded only once.
        if played := _played(events[0].SerializeToString(), upcard):
            deal.moves.append((played, commit, turn_began))
            turn_began = commit
            if len(events) == 1:
                continue
        elif events[0].WhichOneof("kind") not in _COMINGS_AND_GOINGS:
            turn_began = commit
        for event in events[1:]:
            kind = event.WhichOneof("kind")
            if kind == "trick_won":
                deal.tricks.append(event.trick_won)
            elif kind in ("deal_started", None):
                started = decode_event(event)
                assert isinstance(started, DealStarted)
                deals.append(deal := PlayedDeal(started, [], []))
                upcard = started.cards.upcard
    return Transcript(opened.seed, deals, opened.shuffles)


@lru_cache(maxsize=16_384)
def _played(encoded: bytes, upcard: Card | None) -> Played | None:
    event = decode_event(stored.Event.FromString(encoded))
    if move := event.move(DealtCards((), upcard)):
        return Played(event.seat, move, str(move))  # type: ignore[union-attr]
    return None
