"""Finds, in what a viewer was sent, any card that the rules did not let them know.

It reads the stored events directly and shares no code with the views that it checks.
"""

from trickhall.api.game.v1 import cards_pb2


def cards_named_in(message):
    """Every card in any field, at any depth."""
    found = set()
    for field, value in message.ListFields():
        for item in value if field.is_repeated else [value]:
            if field.message_type is not None:
                found |= cards_named_in(item)
            elif field.enum_type is cards_pb2.Card.DESCRIPTOR:
                found.add(item)
    return found


def knowledge(commits, seat):
    """By version: the cards that a seat may know of the current deal, and those just shown."""
    by_version, known, deal = {}, set(), None
    for commit in commits:
        shown = set()
        for event in commit.events:
            kind = event.WhichOneof("kind")
            if kind == "deal_started":
                deal = event.deal_started
                known = {deal.upcard} | (set() if seat is None else set(deal.hands[seat].cards))
                shown.add(deal.upcard)
            elif kind == "cards_drawn":
                known |= {deal.bottom} | (set() if seat is None else set(deal.draws[seat].cards))
            elif kind == "seven_swapped":
                known.add((deal.upcard - 1) // 8 * 8 + 1)
            elif kind in ("card_played", "trick_won", "runs_shown", "deberc_shown"):
                shown |= cards_named_in(event)
                known |= cards_named_in(event)
        by_version[commit.version] = (set(known), shown)
    return by_version


def leaks(updates, commits, seat):
    """A line for each update that tells too much. A spectator's seat is None."""
    allowed = knowledge(commits, seat)
    seed = commits[0].events[0].match_opened.seed
    ended = commits[-1].version if commits[-1].events[-1].HasField("match_ended") else None
    for update in updates:
        known, shown = allowed[update.version]
        unseen = cards_named_in(update.view) - known
        for event in update.events:
            unseen |= cards_named_in(event) - shown
        if unseen:
            names = sorted(cards_pb2.Card.Name(card) for card in unseen)
            yield f"seat {seat} was sent {names} at version {update.version}"
        data = update.SerializeToString()
        if update.version != ended and (seed.encode() in data or bytes.fromhex(seed) in data):
            yield f"seat {seat} was sent the seed at version {update.version}"
