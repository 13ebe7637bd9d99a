"""The `hint` command of a solo match."""

from collections.abc import Sequence

from trickhall.api.ai.v1.advice_pb2 import Estimate, HintRequest
from trickhall.client import Client
from trickhall.rules import Move
from trickhall.wire.values import decode_move

from .reading import as_typed, menu
from .sitting import Sitting

PATIENCE = 5.0


def offer_hints(client: Client, sitting: Sitting) -> None:
    async def tell(_: str) -> None:
        request = HintRequest(match_id=sitting.match.match_id)
        hint = await client.advice.Hint(request, timeout=PATIENCE)
        sitting.terminal.say(describe_hint(hint.moves, menu(sitting.position)), "magenta")

    if sitting.position.seat is not None and sitting.position.is_solo:
        sitting.commands.add("hint", "tell what the expert would do", tell)


def describe_hint(estimates: Sequence[Estimate], offered: Sequence[Move]) -> str:
    """Of the ways to play a card, only the expert's and the menu's are worth telling."""
    best = decode_move(estimates[0].move)
    usual = next((move for move in offered if move[:2] == best[:2]), best)
    kept_back = " no runs" * (usual.runs > best.runs) + " no bella" * (usual.bella > best.bella)
    others = [
        f"{as_typed(move)} {estimate.loss:.1f}"
        for estimate in estimates[1:]
        if (move := decode_move(estimate.move)) in offered and move != usual
    ]
    given_up = f" Points that the others give up: {', '.join(others)}." if others else ""
    return f"Hint: {as_typed(best)}{kept_back}.{given_up}"
