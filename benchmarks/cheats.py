"""Simulated people, honest and not, and what is measured of their matches."""

from random import Random

from trickhall.bots import Level, choose, plain_move
from trickhall.bots.appraisal import appraise
from trickhall.bots.conduct import study
from trickhall.bots.shapes import point_unit
from trickhall.rules import Match
from trickhall.wire.conduct import encode_conduct


def judging(noise):
    """Someone with a mind of their own, whose sense of each move is off by so many units."""

    def play(view, chance, _seen):
        error = noise * point_unit(view.rules)
        return min(appraise(view), key=lambda each: each.loss + chance.gauss(0, error)).move

    return play


def level(name):
    return lambda view, chance, _seen: choose(view, name, chance.getrandbits(32))


def novice(view, chance, seen):
    return chance.choice(view.legal) if chance.random() < 0.25 else judging(0.3)(view, chance, seen)


def peeking(view, chance, seen):
    """A strong player who tries their first few ideas against the hand that they are shown."""
    from trickhall.bots.search.hindsight import values_knowing  # No other benchmark needs numba.

    own = judging(0.05)(view, chance, seen)
    ideas = list(dict.fromkeys([own, *(each.move for each in appraise(view)[:3])]))
    values = values_knowing(view, ideas, seen, 32, chance)
    values[0] += 0.1 * point_unit(view.rules)
    return ideas[values.index(max(values))]


HONEST = {
    "very strong": judging(0.025),
    "strong": judging(0.05),
    "club player": judging(0.15),
    "by rules of thumb": lambda view, *_: plain_move(view),
    "like the easy bot": level(Level.EASY),
    "novice": novice,
}
CHEATING = {
    "copies the expert": level(Level.EXPERT),
    "copies the master": lambda view, *_: choose(view, Level.MASTER, seed=0),
    "sees a hand": peeking,
    "throws by the worst moves": lambda view, *_: appraise(view)[-1].move,
    "throws by random moves": lambda view, chance, _: chance.choice(view.legal),
}


def conduct_in_a_match(rules, style, seed, *, with_insights, is_strong):
    """Of each seat, when all play in one style. The hand that a seat might see is opposite."""
    chance = Random(seed)
    match, findings = Match(rules, chance.randbytes(32)), [[] for _ in range(rules.seats)]
    while (seat := match.turn) is not None:
        view, other = match.view(seat), (seat + rules.seats // 2) % rules.seats
        move, seen = view.legal[0], {other: match.state.hands[other]}
        if len(view.legal) > 1:
            move = style(view, chance, seen)
            findings[seat].append(study(view, move, seen if with_insights else {}, is_strong))
        match.play(move)
    return list(map(encode_conduct, findings))
