"""Talks to table as a client with only the generated code would, keeping every byte received."""

import asyncio

import grpc

from trickhall.api.table.v1 import table_pb2 as pb
from trickhall.api.table.v1.table_pb2_grpc import TableServiceStub
from trickhall.client.connection import bearer
from trickhall.rules import DealtCards, mask_of, parse_card, parse_move
from trickhall.wire.values import encode_move

PLAY = "/trickhall.table.v1.TableService/Play"
WATCH = "/trickhall.table.v1.TableService/Watch"


def cards(text):
    return mask_of(map(parse_card, text.split()))


def dealt(*hands, upcard=None, draws=(), bottom=None):
    return DealtCards(
        tuple(map(cards, hands)),
        upcard and parse_card(upcard),
        tuple(map(cards, draws)),
        bottom and parse_card(bottom),
    )


def command(turn_id, move, command_id="c"):
    move = encode_move(parse_move(move)) if isinstance(move, str) else move
    return pb.Command(id=command_id, turn_id=turn_id, move=move)


def stub(person):
    return TableServiceStub(person.connection.channel)


async def act(table, seat, *command_parts):
    """The version at which a move was confirmed."""
    request = pb.ActRequest(match_id=table.id, command=command(*command_parts))
    return (await stub(table.people[seat]).Act(request)).confirmation.version


class RawStream:
    def __init__(self, person, match_id, after_version=0, *, watch=False, received=None):
        self.received = [] if received is None else received
        self._join = pb.Join(match_id=match_id, after_version=after_version)
        self._watch = watch
        channel, metadata = person.connection.plain_channel("table"), bearer(person.token)
        if watch:
            self.call = channel.unary_stream(WATCH)(
                self._join.SerializeToString(), metadata=metadata
            )
        else:
            self.call = channel.stream_stream(PLAY)(metadata=metadata)

    async def __aenter__(self):
        if not self._watch:
            await self.call.write(pb.PlayRequest(join=self._join).SerializeToString())
        return self

    async def __aexit__(self, *_):
        self.call.cancel()

    async def send(self, *command_parts):
        await self.call.write(pb.PlayRequest(command=command(*command_parts)).SerializeToString())

    async def read(self):
        """The next response, or None at the end of the stream."""
        data = await asyncio.wait_for(self.call.read(), 30)
        if data is grpc.aio.EOF:
            return None
        self.received.append(data)
        return pb.PlayResponse.FromString(data)

    async def read_until(self, wanted):
        while not wanted(response := await self.read()):
            pass
        return response

    async def answer(self):
        return await self.read_until(lambda r: r.HasField("confirmation") or r.HasField("refusal"))
