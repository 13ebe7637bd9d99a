"""A ladder simulated through ranking's own ledger: honest players, and cheats beside them."""

import random
from bisect import bisect_left, bisect_right
from copy import deepcopy
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from statistics import correlation, mean
from typing import NamedTuple

from trickhall.api.game.v1.match_pb2 import BOT_LEVEL_NORMAL, FATE_STALLED
from trickhall.games.state import places_by
from trickhall.matches.results import POLICY
from trickhall.rules import Game, Rules
from trickhall.services.ranking.ladders import ladder_of
from trickhall.services.ranking.ledger import Ledger
from trickhall.services.ranking.plays import plays_of
from trickhall.wire.values import encode_rules

from .results import ended, forfeited

TABLES = {
    "Trick Call": Rules(Game.TRICK_CALL, 4),
    "Deberc, 2 seats": Rules(Game.DEBERC, 2),
    "Deberc, 3 seats": Rules(Game.DEBERC, 3),
    "Deberc, partners": Rules(Game.DEBERC, 4),
}
MANNERS = ("leaving", "stalling", "playing badly", "winning one in seven")
CHEAT, THROWN = "cheat", 50


class Ladder:
    """True skills are normal, and a performance is a skill plus normal luck."""

    def __init__(self, rules, seed, *, luck=1, policy=POLICY):
        self.rules, self.luck, self.policy = rules, luck, policy
        self.chance = random.Random(seed)
        self.ledger, self.now = Ledger(), datetime(2030, 5, 6, tzinfo=UTC)
        self.skills = {CHEAT: 0.0, BOT_LEVEL_NORMAL: 0.0}
        self._ladder = ladder_of(encode_rules(rules))

    def join(self, count, kind="honest"):
        players = {f"{kind} {number}": self.chance.gauss(0, 1) for number in range(count)}
        self.skills |= players
        return list(players)

    def form(self, player):
        return self.ledger.standing(player, self._ladder).form

    def has_rank(self, player):
        return not self.form(player).matches_needed and not self.form(player).opponents_needed

    def tables(self, players):
        """Everyone at random, but for those left over."""
        order, seats = self.chance.sample(players, len(players)), self.rules.seats
        return [order[first : first + seats] for first in range(0, len(order) - seats + 1, seats)]

    def play_rounds(self, players, rounds, hours_apart=8):
        for _ in range(rounds):
            self.now += timedelta(hours=hours_apart)
            for table in self.tables(players):
                self.play(table)

    def play(self, table, last=()):
        """A match played out, in which the sides of the seats `last` see to it that they lose."""
        sides = self.rules.sides
        shown = [self.skills[player] + self.chance.gauss(0, self.luck) for player in table]
        for seat in last:
            shown[seat] -= 100
        of_side = places_by([sum(shown[side::sides]) for side in range(sides)])
        places = [of_side[seat % sides] for seat in range(len(table))]
        return self.count(ended(self.rules, table, places, at=self.now, policy=self.policy))

    def throw(self, table, throwers, manner, number):
        """The cheat has seat 0."""
        if manner == "winning one in seven" and number % 7 == 6:
            return self.play(table, last=[0])
        opponents = {
            seat
            for seat, who in enumerate(table)
            if seat % self.rules.sides and isinstance(who, str)
        }
        if manner not in ("leaving", "stalling") or opponents - set(throwers):
            return self.play(table, last=throwers)
        how = {"fate": FATE_STALLED, "deals": 1} if manner == "stalling" else {}
        return self.count(forfeited(self.rules, table, throwers, at=self.now, **how))

    def count(self, entry):
        plays = plays_of(1, entry.ended)
        self.ledger.count(plays)
        return plays

    def order_found(self, players):
        """Spearman's rho between the list's order and true skill."""
        listed = [(self.has_rank(p) or self.policy == 1, self.form(p).rating) for p in players]
        return correlation(_ranks([self.skills[player] for player in players]), _ranks(listed))


def _ranks(values):
    """Equal values share the mean of their ranks."""
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]


def order_found(rules, players, seeds, *, veterans=0, apart=False, hours_apart=8, **options):
    """The mean rho after 30 matches each, among so many veterans, or `apart` from them."""
    rhos = []
    for seed in seeds:
        ladder = Ladder(rules, seed, **options)
        old = ladder.join(veterans, "veteran")
        ladder.play_rounds(old, 30)
        new = ladder.join(players)
        ladder.play_rounds(new if apart else old + new, 30, hours_apart)
        rhos.append(ladder.order_found(new))
    return mean(rhos)


class Haul(NamedTuple):
    points: int
    has_rank: bool


class Farm:
    """Ways to throw fifty matches to a new player, on a ladder where honest people have ranks.

    Each gives the tables and the seats that throw. Friends are as established as anyone.
    """

    def __init__(self, ladder, honest):
        self.ladder, self.honest = deepcopy(ladder), honest
        self.seats, self.sides = ladder.rules.seats, ladder.rules.sides

    def haul(self, scheme, manner):
        for number, (table, throwers) in enumerate(islice(scheme(self), THROWN)):
            self.ladder.throw(table, throwers, manner, number)
        return Haul(self.ladder.form(CHEAT).rating - 1500, self.ladder.has_rank(CHEAT))

    def one_new_friend(self):
        return self._beside_bots(self.ladder.join(1, "friend"))

    def one_established_friend(self):
        return self._beside_bots(self.honest[:1])

    def a_table_of_established_friends(self):
        return self._filled_with(self.honest[: self.seats - 1])

    def fifty_new_accounts_one_at_a_time(self):
        return self._beside_bots(self.ladder.join(THROWN, "puppet"))

    def fifty_new_accounts_filling_the_table(self):
        return self._filled_with(self.ladder.join(THROWN, "puppet"))

    def fifty_that_first_forfeit_thirty_matches_each_to_each_other(self):
        puppets = self.ladder.join(THROWN, "puppet")
        for _ in range(30):
            for table in self.ladder.tables(puppets):
                self.ladder.count(
                    forfeited(self.ladder.rules, table, self._opponents, at=self.ladder.now)
                )
        return self._filled_with(puppets)

    def fifty_that_first_play_thirty_matches_each_with_each_other(self):
        return self._after_playing_each_other(30, hours_apart=2)

    def fifty_that_first_play_five_matches_each_over_a_week(self):
        return self._after_playing_each_other(5, hours_apart=36)

    def fifty_that_first_play_ten_matches_each_over_a_week(self):
        """These are established, and nothing tells them from an honest club."""
        return self._after_playing_each_other(10, hours_apart=18)

    def one_friend_who_lets_honest_partners_down(self):
        return self._among_strangers(self.honest[:1])

    def fifty_new_accounts_that_let_honest_partners_down(self):
        return self._among_strangers(self.ladder.join(THROWN, "puppet"))

    @property
    def _opponents(self):
        return [seat for seat in range(self.seats) if seat % self.sides]

    def _after_playing_each_other(self, matches, hours_apart):
        puppets = self.ladder.join(THROWN, "puppet")
        self.ladder.play_rounds(puppets, matches, hours_apart)
        return self._filled_with(puppets)

    def _beside_bots(self, throwers):
        for thrower in cycle(throwers):
            yield [CHEAT, thrower, *[BOT_LEVEL_NORMAL] * (self.seats - 2)], [1]

    def _filled_with(self, throwers):
        queue = cycle(throwers)
        while True:
            yield [CHEAT, *islice(queue, self.seats - 1)], self._opponents

    def _among_strangers(self, throwers):
        for thrower in cycle(throwers):
            yield [CHEAT, thrower, *self.ladder.chance.sample(self.honest[1:], self.seats - 2)], [1]


def schemes_at(rules):
    """All that must gain under 200 points and no rank."""
    everywhere = [
        Farm.one_new_friend,
        Farm.one_established_friend,
        Farm.a_table_of_established_friends,
        Farm.fifty_new_accounts_one_at_a_time,
        Farm.fifty_new_accounts_filling_the_table,
        Farm.fifty_that_first_forfeit_thirty_matches_each_to_each_other,
        Farm.fifty_that_first_play_thirty_matches_each_with_each_other,
        Farm.fifty_that_first_play_five_matches_each_over_a_week,
    ]
    in_pairs = [
        Farm.one_friend_who_lets_honest_partners_down,
        Farm.fifty_new_accounts_that_let_honest_partners_down,
    ]
    return everywhere + in_pairs * (rules.sides < rules.seats)


def settled(rules, players, seed=1, **options):
    """A ladder, and its honest players after 30 matches each."""
    ladder = Ladder(rules, seed, **options)
    honest = ladder.join(players)
    ladder.play_rounds(honest, 30)
    return ladder, honest


def edge_from_a_friend(ladder, honest):
    """At a table with strangers too: the points over those of the same matches played straight."""
    ratings = []
    for last in ([1], []):
        farm = Farm(ladder, honest)
        for table, _ in islice(farm.one_friend_who_lets_honest_partners_down(), THROWN):
            farm.ladder.play(table, last)
        ratings.append(farm.ladder.form(CHEAT).rating)
    return ratings[0] - ratings[1]
