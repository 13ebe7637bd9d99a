"""Ways to set a match up, for the tests of the rules and the bots."""

import random
from itertools import cycle, islice, product

from trickhall.games.catalog import TERMS
from trickhall.rules import (
    DealtCards,
    Game,
    Match,
    Phase,
    Reason,
    Rules,
    cards_in,
    close_secret_turn,
    decide,
    legal_moves,
    mask_of,
    new_match,
    parse_card,
    parse_move,
    seat_to_move,
    secret_turn_is_unheld,
    start_deal,
)

FIRST_TABLES = [Rules(Game.TRICK_CALL, seats) for seats in (2, 3, 4)] + [
    Rules(Game.DEBERC, seats, target, partners, forced, overtrump)
    for (seats, partners), (target, forced, overtrump) in product(
        [(2, True), (3, True), (4, True), (4, False)],
        [(501, False, False), (1001, True, False), (0, False, True)],
    )
]


def drawn_tables(game, count):
    """Random combinations, among which every choice comes up, and at four seats if it must."""
    chance, options = random.Random(game.value), TERMS[game].options
    while True:
        tables = [
            Rules(game, seats, **{each.name: chance.choice([*each.choices]) for each in options})
            for seats in islice(cycle((4, 3, 2, 4)), count)
        ]
        if all(
            {getattr(rules, each.name) for rules in tables if rules.seats in each.seats}
            == each.choices.keys()
            for each in options
        ):
            return tables


HOUSE_TABLES = [rules for game in Game for rules in drawn_tables(game, 8)]
TABLES = FIRST_TABLES + HOUSE_TABLES


def table_id(rules):
    chosen = (f"{option.name}={value}" for option, value in rules.unusual())
    return "-".join([rules.game, str(rules.seats), *chosen])


def cards(text):
    return mask_of(map(parse_card, text.split()))


def trick_call(*hands, **house):
    """A deal in which seat 0 is eldest."""
    start = new_match(Rules(Game.TRICK_CALL, len(hands), **house), dealer=len(hands) - 1)
    return start_deal(start, DealtCards(tuple(map(cards, hands)))).state


def deberc(*hands, upcard, sheet=(), **house):
    """A deal in which seat 0 is eldest. Each hand is written `first cards | draw`."""
    first, draws = zip(*(map(cards, hand.split("|")) for hand in hands), strict=True)
    start = new_match(Rules(Game.DEBERC, len(hands), **house), dealer=len(hands) - 1)
    dealt = DealtCards(first, parse_card(upcard), draws)
    return start_deal(start, dealt).state._replace(sheet=sheet)


def after(state, moves):
    """The state after some comma-separated moves, or the reason that the last is refused."""
    for move in moves.split(","):
        step = decide(state, seat_to_move(state), parse_move(move))
        if isinstance(step, Reason):
            assert move == moves.split(",")[-1], (move, step)
            return step
        state = (
            close_secret_turn(step.state).state if secret_turn_is_unheld(step.state) else step.state
        )
    return state


def legal(state):
    return {str(move) for move in legal_moves(state, seat_to_move(state))}


def random_play(rules, seed=0, moves=400):
    """Gives a match before each of its random moves. Random Deberc need not ever end."""
    rng, match = random.Random(seed), Match(rules, f"{rules}{seed}".encode())
    while match.turn is not None and moves:
        yield match
        match.play(rng.choice(match.legal))
        moves -= 1


def rearranged(state, seat, rng):
    """The same position, with the cards that a seat cannot see dealt afresh."""
    deal, dealt = state.deal, state.dealt
    played = [*deal.trick, *(card for trick in deal.tricks for card in trick.cards)]
    seen = state.hands[seat] | mask_of(
        c for c in (*played, deal.upcard, deal.bottom) if c is not None
    )
    if deal.swapper is not None:
        seen |= 1 << (deal.upcard & ~7)
    unseen = [card for card in range(32) if not seen >> card & 1]
    swaps = dict(zip(unseen, rng.sample(unseen, len(unseen)), strict=True))

    def moved(hands):
        return tuple(mask_of(swaps.get(card, card) for card in cards_in(hand)) for hand in hands)

    assert deal.phase is not Phase.DEALING
    bottom = swaps.get(dealt.bottom, dealt.bottom)
    dealt = DealtCards(moved(dealt.hands), dealt.upcard, moved(dealt.draws), bottom)
    return state._replace(hands=moved(state.hands), dealt=dealt)
