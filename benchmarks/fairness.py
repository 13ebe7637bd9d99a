"""How well ratings find honest players' order, and how little thrown matches gain."""

from harness.ladders import (
    MANNERS,
    TABLES,
    Farm,
    edge_from_a_friend,
    order_found,
    schemes_at,
    settled,
)

CLUB_APART = {"players": 8, "seeds": range(200), "veterans": 4, "apart": True}
CROWDS = {
    "a new server": {"players": 1200, "seeds": range(1, 4)},
    "a new server, twice the luck": {"players": 1200, "seeds": [3], "luck": 2},
    "newcomers among veterans": {"players": 600, "seeds": [3], "veterans": 600},
    "a club of eight": {"players": 8, "seeds": range(200)},
    "a club on an older server": CLUB_APART,
    "a club on an older server, in one day": CLUB_APART | {"hours_apart": 0.5},
}
HONEST = 120


async def measure(bench):
    for name, rules in TABLES.items():
        for crowd, options in CROWDS.items():
            for policy in (1, 2):
                rho = order_found(rules, policy=policy, **options)
                bench.report(f"{name}, {crowd}, policy {policy}", rho, "Spearman's rho")
        measure_farming(bench, name, rules)


def measure_farming(bench, name, rules):
    ladder, honest = settled(rules, HONEST)
    best = max(ladder.form(player).rating for player in honest) - 1500
    bench.report(f"{name}, the best honest player", best, "points")
    for scheme in (*schemes_at(rules), Farm.fifty_that_first_play_ten_matches_each_over_a_week):
        hauls = [Farm(ladder, honest).haul(scheme, manner) for manner in MANNERS]
        label, held = f"{name}, {scheme.__name__.replace('_', ' ')}", scheme in schemes_at(rules)
        points, ranks = max(haul.points for haul in hauls), sum(haul.has_rank for haul in hauls)
        bench.report(label, points, "points", under=200 if held else None)
        bench.report(f"{label}, manners that gain a rank", ranks, "", under=1 if held else None)
    if rules.sides > 2:
        edge = edge_from_a_friend(ladder, honest)
        bench.report(f"{name}, one friend among strangers", edge, "points", under=200)
