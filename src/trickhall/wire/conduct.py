"""A seat's findings, summed up for the API."""

from collections.abc import Sequence

from trickhall.api.ai.v1.conduct_pb2 import SeatConduct
from trickhall.bots.conduct import Finding

LARGEST_GAIN = 1.0
"""So that a few big deals cannot outweigh all the rest."""


def encode_conduct(findings: Sequence[Finding]) -> SeatConduct:
    conduct = SeatConduct(
        close_calls=sum(each.is_close for each in findings),
        agreed=sum(each.is_close and each.is_experts for each in findings),
        departures=sum(each.is_masters is not None for each in findings),
        with_master=sum(bool(each.is_masters) for each in findings),
        lost=sum(each.loss for each in findings),
        stake=sum(each.stake for each in findings),
    )
    for seat in sorted({seat for each in findings for seat in each.insights}):
        gains = [
            max(-LARGEST_GAIN, min(each.insights[seat], LARGEST_GAIN))
            for each in findings
            if seat in each.insights
        ]
        squares = sum(gain * gain for gain in gains)
        conduct.insights.add(
            other_seat=seat, moves=len(gains), sum=sum(gains), sum_of_squares=squares
        )
    return conduct
