"""How often the search for cheats flags simulated players, honest and not.

Matches are played for each style, and a player is thirty of that style's seats drawn at random.
"""

import asyncio
from collections import defaultdict
from random import Random

from trickhall.api.ai.v1.conduct_pb2 import SeatConduct
from trickhall.rules import Game, Rules
from trickhall.services.replay.cheats import suspicion
from trickhall.services.replay.cheats.suspicion import Seat, Sitting

from .cheats import CHEATING, HONEST, conduct_in_a_match

SHAPES = {
    "Deberc for two": Rules(Game.DEBERC, 2, 501),
    "Deberc for three": Rules(Game.DEBERC, 3, 501),
    "Deberc in pairs": Rules(Game.DEBERC, 4, 501),
    "Trick Call": Rules(Game.TRICK_CALL),
}
SEED = "held out"
"""No bar of the search was set by looking at these matches."""
MATCHES, COSTLY_MATCHES = 50, 15
CAREER = 30
HONEST_PLAYERS, CHEATS = 1000, 200
SHARES = (1, 0.5, 0.25)
LEAVING = (0, 0, 0, 0.02, 0.05, 0.1, 0.25)
"""Honest players leave one of these shares of their matches."""


async def measure(bench):
    for shape, rules in SHAPES.items():
        world = World(rules, await asyncio.to_thread(seats_by_style, rules))
        flagged = sum(bool(world.flags_of_an_honest_player()) for _ in range(HONEST_PLAYERS * 5))
        bench.report(f"{shape}: honest players flagged", flagged / 5, "in 1,000", under=1)
        for name, career in world.ways_to_cheat().items():
            for share in SHARES:
                caught = sum(bool(world.flags(*career(share))) for _ in range(CHEATS)) / CHEATS
                least = 90 if share == 1 else None
                bench.report(f"  {name}, in {share:.0%}", caught * 100, "% caught", at_least=least)


def seats_by_style(rules, seed=SEED):
    def seats_of(name, style):
        is_strong = name in ("very strong", "copies the master")
        options = {"with_insights": name in HONEST or name == "sees a hand", "is_strong": is_strong}
        played = range(COSTLY_MATCHES if is_strong else MATCHES)
        return [
            seat
            for number in played
            for seat in conduct_in_a_match(rules, style, f"{seed} {name} {number}", **options)
        ]

    return {name: seats_of(name, style) for name, style in (HONEST | CHEATING).items()}


class World:
    """The player in question sits in seat 0. Nobody is known from other matches.

    Four are drawn for every table, and a smaller one seats the first of them.
    """

    def __init__(self, rules, seats):
        self._rules, self._seats, self._chance = rules, seats, Random(SEED)
        self._habits = {}

    def flags_of_an_honest_player(self):
        """Among strangers, or always with the same people, and winning every match."""
        me, friends = self._person(), [self._person() for _ in range(3)]
        is_sociable = self._chance.random() < 0.5
        tables = [
            [me, *([self._person() for _ in friends] if is_sociable else friends)]
            for _ in range(CAREER)
        ]
        return self.flags(me, [[self._plays(who) for who in table] for table in tables])

    def ways_to_cheat(self):
        def career(share, mine=None, theirs=None, is_ring=False):
            me, partner, thrower = self._person("club player"), self._person(), self._person()
            tables = []
            for _ in range(CAREER):
                is_on = self._chance.random() < share
                rivals = [self._person() for _ in range(3)]
                table = [me, rivals[0] if is_ring else thrower, partner, rivals[1]]
                ways = [mine, theirs, None, None]
                if is_ring:
                    is_alone = self._rules.sides == self._rules.seats
                    table[2], ways[2:] = rivals[2], [theirs if is_alone else None, theirs]
                tables.append(
                    [self._plays(w, is_on and way) for w, way in zip(table, ways, strict=True)]
                )
            return me, tables

        throws = ("leaves", "throws by the worst moves", "throws by random moves")
        ways = {name: {"mine": name} for name in CHEATING if name not in throws}
        ways |= {f"a friend {name}": {"theirs": name} for name in throws}
        ways |= {f"a ring {name}": {"theirs": name, "is_ring": True} for name in throws}
        return {name: lambda share, how=how: career(share, **how) for name, how in ways.items()}

    def flags(self, me, tables):
        """After each match in turn, and with only what the examiner would have asked for."""
        past, pasts, shown = [], defaultdict(list), min(2, self._rules.seats - 1)
        for number, table in enumerate(tables):
            seats = [
                Seat(who, seat % self._rules.sides, 1 + seat % self._rules.sides, left, conduct)
                for seat, (who, left, conduct) in enumerate(table[: self._rules.seats])
            ]
            own = SeatConduct.FromString(seats[0].conduct.SerializeToString())
            for insight in own.insights:
                insight.other_seat = shown
            if seats[shown].player_id not in suspicion.regulars(me, past):
                own.ClearField("insights")
            if not suspicion.is_strong(me, past):
                own.departures = own.with_master = 0
            past.insert(0, Sitting(str(number), [seats[0]._replace(conduct=own), *seats[1:]]))
            found = [*suspicion.bot_advice(me, past), *suspicion.shared_cards(me, past)]
            if found := [*found, *suspicion.thrown_matches(me, past, pasts)]:
                return found
        return []

    def _person(self, style=None):
        name = str(len(self._habits))
        self._habits[name] = style or self._chance.choice([*HONEST]), self._chance.choice(LEAVING)
        return name

    def _plays(self, who, way=None):
        style, leaves = self._habits[who]
        has_left = way == "leaves" or self._chance.random() < leaves
        return who, has_left, self._chance.choice(self._seats.get(way or style, self._seats[style]))
