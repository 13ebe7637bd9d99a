"""Plays a match again, and compares it with what its record says and with its seed."""

from collections.abc import Iterator
from itertools import zip_longest
from reprlib import repr as shown

from google.protobuf import text_format

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.cli.results import leavers_in, places_in
from trickhall.cli.text import printable
from trickhall.games.cards import card_names
from trickhall.games.events import DealStarted, MatchFinished
from trickhall.matches.results import POLICY, judge
from trickhall.matches.state import states_of
from trickhall.rules import Cards, DealtCards, card_name
from trickhall.rules.records import Judged, MalformedRecord, judge_record
from trickhall.rules.shuffle import (
    SEED_BYTES,
    Shuffle,
    digest_of,
    drawn_dealer,
    seed_commitment,
    shuffle_for,
    shuffled_deal,
)
from trickhall.wire.events import UnreadableLog, encode_event

from .formats.records import Record

_AROUND_THE_GAME = ("match_opened", "seat_vacated", "seat_reclaimed")


def first_difference(
    record: Record, log: stored.MatchLog | None = None, commitment: str | None = None
) -> str | None:
    """Why the match does not verify, or None if it does.

    `commitment` is the one that a player was shown, which counts for more than the record's own.
    """
    if record.get("unreadable"):
        return "it holds events that this release cannot read"
    if record.get("sealed"):
        return "its cards are sealed until its contest opens them"
    try:
        judged = judge_record(record)
    except MalformedRecord as error:
        return str(error)
    return next(_differences(judged, log, commitment), None)


def _differences(
    judged: Judged, log: stored.MatchLog | None, commitment: str | None
) -> Iterator[str]:
    """In the order of the match. Only the first is sure to make sense."""
    record, rules, seed = judged.raw, judged.state.rules, _seed_of(judged.raw)
    deals = [event for event in judged.events if isinstance(event, DealStarted)]
    staged = record.get("staged_deals")
    staged = staged if isinstance(staged, int) else 0
    try:
        shuffles = [Shuffle.parse(str(text)) for text in record.get("shuffles") or ()]
    except (TypeError, ValueError):
        yield "its shuffles cannot be read"
        return
    if seed and shuffles and seed != digest_of(printable(str(record.get("id"))), shuffles):
        yield "its shuffles are not those that its seed stands for"
    if seed:
        for promised in (commitment, record.get("seed_commitment")):
            if promised is not None and str(promised).strip().lower() != seed_commitment(seed):
                yield "the seed is not the one that was committed to at the start"
        drawn = drawn_dealer(seed, rules.seats)
        if record.get("dealer_drawn") and deals and deals[0].dealer != drawn:
            yield f"the first dealer is seat {deals[0].dealer}, but the seed gives seat {drawn}"
    for deal in deals:
        if seed and deal.number >= staged:
            source, suits = shuffle_for(seed, shuffles, deal.number)
            due = shuffled_deal(source, rules, deal.number, deal.dealer, suits)
            yield from (f"deal {deal.number + 1}: {what}" for what in _misdealt(deal.cards, due))
        if (bad := judged.bad_move) and bad.deal == deal.number:
            yield str(bad)
        yield from _misscored(judged, deal.number)
    yield from _wrong_result(judged)
    if log is not None:
        yield from _wrong_events(judged, log)
        yield from _misjudged(log)
    if staged:
        chosen = "first deal" if staged == 1 else f"first {staged} deals"
        yield f"it was not dealt from its seed: an operator chose its {chosen}; the rest is right"
    if not seed:
        yield "its moves are legal, but it has no seed to check its deals against"
    if "totals" not in record:
        yield "its moves and deals are right, but it has no totals to compare"


def _seed_of(record: Record) -> bytes | None:
    try:
        seed = bytes.fromhex(record.get("seed", ""))
    except (TypeError, ValueError):
        return None
    return seed if len(seed) == SEED_BYTES else None


def _misdealt(dealt: DealtCards, due: DealtCards) -> Iterator[str]:
    def names(cards: Cards) -> str:
        return " ".join(card_names(cards))

    # A record may leave out the draws of a void deal, and the bottom card.
    for verb, got, owed in (
        ("is dealt", dealt.hands, due.hands),
        ("draws", dealt.draws, due.draws),
    ):
        for seat, (cards, right) in enumerate(zip(got, owed, strict=False)):
            if cards != right:
                wrong, missing = names(cards & ~right), names(right & ~cards)
                yield f"seat {seat} {verb} {wrong}, but the seed gives {missing}"
    for name in ("upcard", "bottom"):
        card, right = getattr(dealt, name), getattr(due, name)
        if card not in (None, right):
            yield f"the {name} is {card_name(card)}, but the seed gives {card_name(right)}"


def _is_stopped(judged: Judged) -> bool:
    return judged.raw.get("ending") in ("abandoned", "aborted")


def _scores(judged: Judged) -> list[list[int]]:
    sheet = judged.state.sheet
    # A match that stopped in a secret turn never reached an end that its moves imply, with no play.
    if _is_stopped(judged) and judged.state.places and not judged.state.deal.tricks:
        sheet = sheet[:-1]
    return [[score.change for score in line.seats] for line in sheet]


def _misscored(judged: Judged, number: int) -> Iterator[str]:
    official = judged.raw.get("scores")
    if isinstance(official, list) and number < min(len(official), len(judged.state.sheet)):
        due = [score.change for score in judged.state.sheet[number].seats]
        if official[number] != due:
            yield f"deal {number + 1} is scored {shown(official[number])}, but the rules give {due}"


def _wrong_result(judged: Judged) -> Iterator[str]:
    record, state = judged.raw, judged.state
    if not _is_stopped(judged) and not state.places:
        yield f"its moves stop in deal {state.deal.number + 1}, before the match's end"
    table_places = [] if _is_stopped(judged) else list(state.places)
    due = {"totals": list(state.totals), "scores": _scores(judged), "table_places": table_places}
    leavers = leavers_in(record, state.rules.seats)
    if not leavers:
        due["places"] = table_places
    for name, right in due.items():
        if record.get(name, right) != right:
            yield f"the {name} are {shown(record[name])}, but the rules give {right}"
    if leavers and (places := places_in(record, state.rules.seats)):
        stayers = [place for seat, place in enumerate(places) if seat not in leavers]
        if min(places) != 1 or any(places[seat] < max([2, *stayers]) for seat in leavers):
            yield f"the places are {places}, but whoever leaves is last"


def _misjudged(log: stored.MatchLog) -> Iterator[str]:
    """Only the log tells who left when, from which the official result follows."""
    stated = log.commits[-1].events[-1].match_ended
    if stated.policy == POLICY:
        try:
            *_, last = states_of(log.commits)
        except UnreadableLog as error:
            yield str(error)
            return
        if stated != (due := judge(last)):
            told, right = (text_format.MessageToString(m, as_one_line=True) for m in (stated, due))
            yield f"its result is {told}, but its log gives {right}"


def _wrong_events(judged: Judged, log: stored.MatchLog) -> Iterator[str]:
    """The log also states what a record leaves to the rules, such as who took each trick."""

    def told(event: stored.Event | None) -> str:
        return text_format.MessageToString(event, as_one_line=True) if event else "nothing"

    logged = [
        (commit.version, event)
        for commit in log.commits
        for event in commit.events
        if event.WhichOneof("kind") not in _AROUND_THE_GAME
    ]
    due = [encode_event(event) for event in judged.events if not isinstance(event, MatchFinished)]
    logged.pop()  # The result is compared apart.
    if _is_stopped(judged):
        del due[len(logged) :]
    for stated, right in zip_longest(logged, due):
        version, event = stated or (len(log.commits), None)
        if event != right:
            yield f"version {version} has {told(event)}, but the rules give {told(right)}"
