"""Bid accuracy and bide rates, from a Parquet export. Needs the `examples` extra.

trickhall simulate --matches 1000 --format parquet --out trick_call
trickhall simulate --matches 1000 --game deberc --format parquet --out deberc
python examples/analyze_matches.py trick_call deberc --plot bids.png
"""

import argparse
from pathlib import Path

import duckdb
from matplotlib.figure import Figure

# Seats are named by their turn to speak, since the deal moves round the table.
SEATS = ("eldest", "second", "third", "dealer")

SCORED_DEALS = """
    CREATE VIEW scored AS
    SELECT deals.* FROM deals JOIN matches USING (match_id)
    WHERE seats = 4 AND ending = 'finished' AND NOT voided AND staged_deals = 0
"""
BID_ACCURACY = """
    SELECT position, hand_size, round(100 * avg((bid = tricks)::int), 1) AS exact_percent
    FROM scored WHERE game = 'trick_call' GROUP BY ALL ORDER BY ALL
"""
BIDE_RATES = """
    SELECT position, count(*) AS declared,
           round(100 * avg((outcome = 'bide')::int), 1) AS bide_percent
    FROM scored WHERE game = 'deberc' AND is_declarer GROUP BY ALL ORDER BY ALL
"""


def load(folders: list[Path]) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect()
    for table in ("matches", "deals"):
        files = [str(folder / f"{table}.parquet") for folder in folders]
        database.read_parquet(files).create_view(table)
    database.execute(SCORED_DEALS)
    return database


def plot(database: duckdb.DuckDBPyConnection, path: Path) -> None:
    figure = Figure(figsize=(11, 4), layout="constrained")
    bids, bides = figure.subplots(1, 2)

    accuracy = database.sql(BID_ACCURACY).fetchall()
    for position, seat in enumerate(SEATS):
        points = [(size, percent) for place, size, percent in accuracy if place == position]
        bids.plot([size for size, _ in points], [exact for _, exact in points], "o-", label=seat)
    bids.set(title="Trick Call: exact bids", xlabel="cards in hand", ylabel="%", ylim=(0, 100))
    bids.legend()

    rates = database.sql(BIDE_RATES).fetchall()
    bides.bar([SEATS[position] for position, _, _ in rates], [rate for _, _, rate in rates])
    bides.set(title="Deberc: bides, by the declarer's seat", ylabel="% of deals declared")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description="Bid accuracy and bide rates at four seats.")
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER", help="Parquet exports")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw them, as in bids.png")
    args = parser.parse_args()
    for folder in args.folders:
        if not (folder / "deals.parquet").is_file():
            parser.error(f"{folder} is not a Parquet export")

    database = load(args.folders)
    print("Trick Call: per cent of bids that were exact, by position (3 is the dealer)")
    by_size = f"PIVOT ({BID_ACCURACY}) ON position USING first(exact_percent) ORDER BY hand_size"
    database.sql(by_size).show()
    print("Deberc: bides, by the declarer's position")
    database.sql(BIDE_RATES).show()
    if args.plot:
        plot(database, args.plot)


if __name__ == "__main__":
    main()
