"""Writes a match's record for one seat, with the cards that it cannot see dealt afresh.

A record lists every hand, so a program that was given the true one could look at them.
"""

from dataclasses import replace
from random import Random
from typing import Any

from trickhall.games.events import DealStarted
from trickhall.games.interface import Unseen, modules_named
from trickhall.rules import Game, Match, seat_view
from trickhall.rules.records import judge_record, record_of

_UNSEEN: dict[Game, Unseen] = modules_named("unseen")


def disguised_record(match: Match, chance: Random) -> dict[str, Any]:
    """The seat to move has its true view in it. The deals that are over are left as they were."""
    assert match.turn is not None
    view, events = match.view(match.turn), match.events
    openings = [(at, event) for at, event in enumerate(events) if isinstance(event, DealStarted)]
    (start, opening), game = openings[-1], _UNSEEN[view.rules.game]
    public = [event for event in events[start + 1 :] if not event.is_secret]
    while True:
        cards = game.dealt_afresh(view, match.state.dealt, chance)
        deal = [replace(opening, cards=cards), *game.with_secret_moves(public, view, cards)]
        record = record_of(view.rules, [*events[:start], *deal])
        # The engine has the last word on rare clashes, such as a hand that would have won outright.
        judged = judge_record(record)
        if not judged.bad_move and seat_view(judged.state, view.seat) == view:
            return record
