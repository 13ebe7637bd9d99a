"""A match's official result in sentences. It comes as a record's keys, which anyone may edit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from trickhall.cli.naming import side_names
from trickhall.cli.text import printable
from trickhall.rules import Rules
from trickhall.rules.records import Judged

Stated: TypeAlias = Mapping[str, Any]

_FATES = {"left": "left", "never_came": "never came", "stalled": "stalled"}
_VOID_REASONS = {"unfair_play": " for unfair play", "server_fault": " for a fault of the server"}
_WITHOUT_RESULT = {
    "everyone_left": "The match was abandoned.",
    "not_joined": "The match was called off, unrated, because not everyone came.",
    "operator": "The match was stopped by an operator.",
    "time_limit": "Time ran out before a deal was finished.",
    "cancelled": "The match was stopped, because its tournament was cancelled.",
}


def places_in(stated: Stated, seats: int) -> list[int]:
    places = stated.get("places")
    return places if isinstance(places, list) and list(map(type, places)) == [int] * seats else []


def leavers_in(stated: Stated, seats: int) -> dict[int, Stated]:
    """The outcomes of those who did not finish, by seat."""
    outcomes = stated.get("outcomes")
    return {
        seat: outcome
        for seat, outcome in enumerate(outcomes[:seats] if isinstance(outcomes, list) else ())
        if isinstance(outcome, dict) and str(outcome.get("fate")) in _FATES
    }


def winners_named(rules: Rules, places: Sequence[int], names: Sequence[str]) -> list[str]:
    """Each winning side, without any partner who left."""
    sides = side_names(rules, names)
    winners = []
    for side, name in enumerate(sides):
        seats = range(side, rules.seats, rules.sides)
        won = [seat for seat in seats if places[seat] == 1]
        if won:
            winners.append(name if len(won) == len(seats) else printable(names[won[0]]))
    return winners


def why_no_result(stated: Stated) -> str:
    reason = _WITHOUT_RESULT.get(str(stated.get("reason")))
    return reason or printable(f"The match is {stated.get('ending', 'unfinished')}.")


def remarks(stated: Stated, names: Sequence[str]) -> Iterator[str]:
    """Whatever makes the result differ from the totals, or not count."""
    has_places = places_in(stated, len(names))
    for seat, outcome in leavers_in(stated, len(names)).items():
        deal, move, fate = outcome.get("deal"), outcome.get("move"), outcome["fate"]
        when, cost = "", ", and so lost" if has_places else ""
        if fate != "never_came" and isinstance(deal, int) and isinstance(move, int):
            when = f" at deal {deal + 1}, move {move + 1}"
        yield printable(f"{names[seat]} {_FATES[fate]}{when}{cost}.")
    if stated.get("voided"):
        why = _VOID_REASONS.get(str(stated.get("void_reason")), "")
        yield f"An operator voided the match{why}, so it counts for nothing."


def result_told(judged: Judged, names: Sequence[str]) -> str:
    """A record's own result, or for a typed one that of the rules."""
    stated, rules = judged.raw, judged.state.rules
    places = places_in(stated, rules.seats) if "places" in stated else judged.state.places
    winners = " and ".join(winners_named(rules, places, names)) if places else ""
    verdict = f"Won by {winners}." if winners else why_no_result(stated)
    return " ".join([verdict, *remarks(stated, names)])
