"""Every rating, from a Parquet export alone. docs/ranking.md explains the method.

trickhall replay export --format parquet --out everything --mode matchmade
python examples/compute_ratings.py everything

It uses nothing of trickhall's, so it also checks the server. The export must go back to the
server's first match.
"""

import argparse
import csv
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import exp, hypot, sqrt
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq
from openskill.models import BradleyTerryFull

MU, SIGMA, BETA, TAU = 25.0, 25 / 3, 25 / 3, 0.2
ALLOWANCE, PAID_RUN, THREE_DAYS = 195, 8, 3 * 24 * 3600
POLICY_1 = BradleyTerryFull(mu=MU, sigma=SIGMA, beta=BETA, tau=25 / 300, limit_sigma=True)

Match = dict[str, Any]


@dataclass(eq=False)
class Player:
    mu: float = MU
    sigma: float = SIGMA
    from_newcomers: float = 0
    taken: defaultdict["Player", float] = field(default_factory=lambda: defaultdict(float))
    run: Counter["Player"] = field(default_factory=Counter)
    new_until: int | None = None
    matches_played: int = 0
    people_played: set["Player"] = field(default_factory=set)

    @property
    def rating(self) -> int:
        return round(1500 + 30 * (self.mu - MU + 2 * (SIGMA - self.sigma)))

    def is_established(self, now: int) -> bool:
        has_waited = self.new_until is not None and now >= self.new_until
        return has_waited and self.matches_played >= 8 and len(self.people_played) >= 5


class Seat(NamedTuple):
    player: Player
    place: int
    left: bool
    played_out: bool


class Side:
    """As it stood before the match."""

    def __init__(self, seats: list[Seat], size: int, now: int) -> None:
        self.seats = seats
        self.people = [seat.player for seat in seats]
        self.place = min(seat.place for seat in seats)
        # Beside a bot, a person counts for both seats.
        self.skills = [(player.mu, player.sigma) for player in (self.people * 2)[:size]]
        self.mu = sum(mu for mu, _ in self.skills)
        self.variance = sum(sigma**2 for _, sigma in self.skills)
        self.established = all(player.is_established(now) for player in self.people)


def is_rated(match: Match) -> bool:
    """Whether it is, provided that people sat on two sides or more and it was not voided."""
    each_alone = match["game"] == "deberc" and match["seats"] == 4 and not match["partners"]
    house_rules = each_alone or match["forced_dealer"] or match["always_overtrump"]
    has_result = match["places"] and not match["staged_deals"]
    known = match["policy"] in (1, 2) and match["rules_version"] <= 1
    return match["mode"] == "matchmade" and known and not house_rules and bool(has_result)


def people_of(match: Match) -> dict[int, str]:
    """By seat. Someone who has deleted their account goes by a number."""
    people = {}
    for seat, player_id in enumerate(match["player_ids"]):
        if player_id:
            people[seat] = player_id
        elif not match["bot_levels"][seat]:
            number = (match["former_players"] or [None] * 4)[seat]
            if number is None:
                sys.exit("A deleted player has no number. Ask for `admin rebuild replay`.")
            people[seat] = f"former player {number}"
    return people


def seat_of(match: Match, seat: int, player: Player) -> Seat:
    outcome = match["outcomes"][seat]
    left = outcome["fate"] != "finished"
    sat_out = 2 * (outcome["own_moves"] or 0) < (outcome["moves"] or 0)
    played_out = match["reason"] == "played_out" and not left and not sat_out
    return Seat(player, match["places"][seat], left, played_out)


def rate_by_policy_1(sides: list[Side], partners: bool) -> None:
    for index, side in enumerate(sides):
        for number, seat in enumerate(side.seats):
            places = [float(each.place) for each in sides]
            if partners and seat.left:
                places[index] = 5
            teams = [[POLICY_1.rating(*skill) for skill in each.skills] for each in sides]
            rated = POLICY_1.rate(teams, places)[index][number]
            seat.player.mu, seat.player.sigma = rated.mu, rated.sigma


def rate_by_policy_2(seat: Seat, own: Side, others: list[Side], from_one: float) -> None:
    me, sigma = seat.player, seat.player.sigma
    for other in sorted(others, key=lambda side: side.place):
        score = 0 if seat.left else (own.place < other.place) + (own.place == other.place) / 2
        c = sqrt(own.variance + other.variance + 2 * BETA**2)
        p = 1 / (1 + exp((other.mu - own.mu) / c))
        rise = sigma**2 / c * (score - p)
        narrowing = sigma**3 / c**2 * p * (1 - p) / 2
        points, share = 30 * (rise + 2 * narrowing), 1.0
        if points > 0:
            room = from_one - max(me.taken[rival] for rival in other.people)
            if not other.established:
                room = min(room, ALLOWANCE - me.from_newcomers)
            if score == 1 and max(me.run[rival] for rival in other.people) >= PAID_RUN:
                room = 0
            share = room * (1 - exp(-points / room)) / points if room > 0 else 0
        me.mu += share * rise
        me.sigma -= share * narrowing
        for rival in other.people:
            me.taken[rival] = max(0, me.taken[rival] + share * points)
            me.run[rival] = me.run[rival] + 1 if score == 1 else 0
        if not other.established:
            me.from_newcomers = max(0, me.from_newcomers + share * points)
    me.sigma = min(sigma, hypot(me.sigma, TAU))


def ratings(matches: list[Match]) -> dict[tuple[str, int, str], int]:
    """By game, seats and player."""
    players: defaultdict[tuple[str, int, str], Player] = defaultdict(Player)
    openings: dict[tuple[str, int], int] = {}
    for match in sorted(filter(is_rated, matches), key=lambda match: match["sequence"]):
        ladder, people = (match["game"], match["seats"]), people_of(match)
        partners = ladder == ("deberc", 4)
        count = 2 if partners else match["seats"]
        by_side = [[seat for seat in people if seat % count == side] for side in range(count)]
        if sum(map(bool, by_side)) < 2:
            continue
        now = int(match["ended_at"].timestamp())
        opened_at = openings.setdefault(ladder, now)
        if match["voided"]:
            continue
        sides = [
            Side([seat_of(match, s, players[*ladder, people[s]]) for s in seats], 1 + partners, now)
            for seats in by_side
            if seats
        ]
        if match["policy"] == 1:
            rate_by_policy_1(sides, partners)
        for own in sides:
            others = [side for side in sides if side is not own]
            played = {seat.player for side in others for seat in side.seats if seat.played_out}
            for seat in own.seats:
                if match["policy"] == 2:
                    rate_by_policy_2(seat, own, others, ALLOWANCE / (count - 1))
                if seat.player.new_until is None:
                    seat.player.new_until = now + min(now - opened_at, THREE_DAYS)
                if seat.played_out and played:
                    seat.player.matches_played += 1
                    seat.player.people_played |= played
    return {key: player.rating for key, player in players.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints every rating as CSV.")
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="Parquet exports")
    args = parser.parse_args()
    matches = {}
    for folder in args.folders:
        if not (folder / "matches.parquet").is_file():
            parser.error(f"{folder} is not a Parquet export")
        table = pq.read_table(folder / "matches.parquet")
        if "policy" not in table.column_names:
            parser.error(f"{folder} does not say who left; export it again")
        matches |= {match["match_id"]: match for match in table.to_pylist()}

    output = csv.writer(sys.stdout, lineterminator="\n")
    output.writerow(("game", "seats", "player_id", "rating"))
    rows = [(*key, rating) for key, rating in ratings(list(matches.values())).items()]
    output.writerows(sorted(rows, key=lambda row: (row[0], row[1], -row[3], row[2])))


if __name__ == "__main__":
    main()
