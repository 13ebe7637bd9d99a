"""Trick Call's bids as protobuf."""

from typing import Any

from trickhall.api.events.v1 import events_pb2 as stored
from trickhall.api.game.v1 import facts_pb2 as facts
from trickhall.api.table.v1 import view_pb2 as seen
from trickhall.games.trick_call.events import BidMade
from trickhall.games.trick_call.state import barred_bid
from trickhall.rules import Deal, Rules

ENCODERS = {
    BidMade: lambda event: stored.Event(bid_made=facts.BidMade(seat=event.seat, bid=event.bid))
}
DECODERS = {"bid_made": lambda fact: BidMade(fact.seat, fact.bid)}


def encode_deal(rules: Rules, deal: Deal) -> dict[str, Any]:
    return {"bids": deal.bids, "barred_bid": barred_bid(rules, deal)}


def decode_deal(message: seen.Deal) -> dict[str, Any]:
    return {"bids": tuple(message.bids)}
