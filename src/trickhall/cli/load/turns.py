"""A match as the load follows it: its own turns and the result, and none of the rest of the view.

Keeping four whole views would cost the load more than a move costs the server.
"""

from functools import lru_cache
from typing import Any

from google.protobuf.message import Message

from trickhall.api.game.v1.game_pb2 import Move
from trickhall.api.table.v1.table_pb2 import PlayResponse
from trickhall.api.table.v1.view_pb2 import Update
from trickhall.client.match_stream import MatchStream
from trickhall.client.tracker import MatchTracker

from .sockets import Stream, from_json


class _TurnTracker(MatchTracker):
    def matters(self, update: Update) -> bool:
        return bool(update.view.turn.legal) or self.has_result or update.snapshot


class Turns(MatchStream):
    new_tracker = _TurnTracker

    async def _read(self, call: Any) -> None:
        await (call.listen(self._receive) if isinstance(call, Stream) else super()._read(call))


def turn_from_json(kind: type[Message], form: dict[str, Any]) -> Message:
    """Of an update in the middle of a match, it reads only what `Turns` looks at."""
    told = form.get("update") if kind is PlayResponse and "refusal" not in form else None
    if not told or told["snapshot"] or "result" in told["view"]:
        return from_json(kind, form)
    response, told_turn = PlayResponse(), told["view"]["turn"]
    update = response.update
    update.version = told["version"]
    if told["events"]:
        update.events.add()
    turn = update.view.turn
    turn.id = told_turn["id"]
    if legal := told_turn["legal"]:
        turn.legal.extend([_move(*move.items()) for move in legal])
        if "seat" in told_turn:
            turn.seat = told_turn["seat"]
    if confirmed := form.get("confirmation"):
        confirmation = response.confirmation
        confirmation.command_id, confirmation.version = confirmed["commandId"], confirmed["version"]
    return response


@lru_cache(maxsize=1024)
def _move(*fields: tuple[str, Any]) -> Any:
    return from_json(Move, dict(fields))
