"""`trickhall review --trend`: a player's accuracy, and the mistakes that cost them most."""

import argparse
from typing import Any

from trickhall.api.ai.v1.advice_pb2 import GetProgressRequest
from trickhall.bots.review import COSTLIEST, Cost
from trickhall.cli.login import signed_in
from trickhall.cli.text import print_json
from trickhall.games.catalog import TERMS
from trickhall.wire.advice import decode_cost
from trickhall.wire.values import GAMES


async def show_trend(args: argparse.Namespace) -> None:
    async with signed_in(args) as client:
        played = (await client.advice.GetProgress(GetProgressRequest())).games
    if not played and not args.json:
        print("You have no matches to review yet.")
    games = {number: game for game, number in GAMES.items()}
    for progress in played:
        game, costs = games[progress.game], list(map(decode_cost, progress.kinds))
        accuracies = {each.match_id: round(each.accuracy, 2) for each in progress.matches}
        unreviewed = list(progress.unreviewed_match_ids)
        if args.json:
            kinds = list(map(cost_fields, costs))
            print_json(
                {"game": game, "accuracy": accuracies, "kinds": kinds, "unreviewed": unreviewed}
            )
            continue
        print(TERMS[game].title)
        if accuracies:
            print("  Accuracy, the latest last:", *(f"{each:.0f}%" for each in accuracies.values()))
        for kind, times, lost in costs[:COSTLIEST]:
            print(f"  {lost:6.1f} points, in {times} mistake{'s' * (times > 1)}: {kind.value}")
        if unreviewed:
            print(f"  {len(unreviewed)} not reviewed. The latest: trickhall review {unreviewed[0]}")


def cost_fields(cost: Cost) -> dict[str, Any]:
    return {"kind": cost.kind.name, "count": cost.times, "lost": round(cost.lost, 2)}
