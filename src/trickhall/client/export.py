"""Fetches all that a server holds about the signed-in player."""

import grpc

from trickhall.api.lobby.v1.data_pb2 import ExportDataRequest
from trickhall.api.lobby.v1.data_pb2_grpc import DataServiceStub
from trickhall.wire.refusal import Refusal

from .connection import Attempts, Connection

PATIENCE = 5.0
"""Each try starts from the beginning, so an outage is soon reported."""


async def export_data(connection: Connection) -> str:
    """One JSON document, whole or not at all."""
    export = DataServiceStub(connection.plain_channel("lobby")).ExportData
    attempts = Attempts(connection)
    attempts.patience = min(connection.patience, PATIENCE)
    while True:
        stream = export(ExportDataRequest(), metadata=await attempts.begin())
        try:
            return "".join([piece.text async for piece in stream])
        except grpc.aio.AioRpcError as error:
            await attempts.failed(Refusal.from_rpc_error(error))
        finally:
            stream.cancel()
