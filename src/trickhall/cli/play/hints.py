"""The `hint` command of a solo match."""

from collections.abc import Sequence

from trickhall.api.ai.v1.advice_pb2 import Estimate, HintRequest
from trickhall.api.game.v1.match_pb2 import MODE_SOLO
from trickhall.client import Client
from trickhall.rules import Move
from trickhall.wire.values import decode_move

from .reading import as_typed, menu
from .sitting import Sitting

PATIENCE = 5.0
NO_LOSS = 0.05
"""Less would be printed as 0.0."""


def offer_hints(client: Client, sitting: Sitting) -> None:
    async def tell(_: str) -> None:
        request = HintRequest(match_id=sitting.match.match_id)
        hint = await client.advice.Hint(request, timeout=PATIENCE)
        sitting.terminal.say(describe_hint(hint.moves, menu(sitting.position)), "magenta")

    if sitting.position.seat is not None and sitting.position.view.table.setup.mode == MODE_SOLO:
        sitting.commands.add("hint", "tell the best move, and by how much", tell)


def describe_hint(estimates: Sequence[Estimate], offered: Sequence[Move]) -> str:
    """Of the ways to play a card, only the best and the menu's are worth telling."""
    best = decode_move(estimates[0].move)
    usual = next((move for move in offered if move[:2] == best[:2]), best)
    kept_back = " no runs" * (usual.runs > best.runs) + " no bella" * (usual.bella > best.bella)
    others = [
        (as_typed(move), estimate.loss)
        for estimate in estimates[1:]
        if (move := decode_move(estimate.move)) in offered and move != usual
    ]
    sentences = [f"Hint: {as_typed(best)}{kept_back}."]
    if level := [move for move, loss in others if loss < NO_LOSS]:
        sentences.append(f"Just as good: {', '.join(level)}.")
    if worse := [(move, loss) for move, loss in others if loss >= NO_LOSS]:
        (second, gap), *rest = worse
        margins = "".join(f", {loss:.1f} than {move}" for move, loss in rest)
        sentences.append(f"It is about {gap:.1f} points better than {second}{margins}.")
    return " ".join(sentences)
