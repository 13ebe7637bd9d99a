"""`trickhall`, broken on purpose, to show that the checker notices: `sabotage NAMES ARGS...`."""

import asyncio
import sys
import time

from trickhall.cli.main import main


def confirm_before_commit():
    from trickhall.services.table.log.writer import Writer

    append, end_match = Writer.append, Writer.end_match

    def hasty_append(self, write):
        loop = asyncio.get_running_loop()
        loop.call_soon(write.done, True)
        loop.call_later(0.3, append, self, write._replace(done=lambda stored: None))

    def end_after_the_rest(*arguments):
        asyncio.get_running_loop().call_later(0.4, end_match, *arguments)

    Writer.append, Writer.end_match = hasty_append, end_after_the_rest


def show_a_neighbours_hand():
    from trickhall.api.table.v1.view_pb2 import Update
    from trickhall.services.table.match import audience
    from trickhall.wire.values import encode_cards

    private_part = audience.private_part

    def too_much(before, after, seat, **options):
        more = Update(view={"hand": encode_cards(after.game.hands[seat - 1])})
        return private_part(before, after, seat, **options) + more.SerializeToString()

    audience.private_part = too_much


def run_clocks_in_an_outage():
    from trickhall.services.table.cluster.owner import Owner
    from trickhall.services.table.cluster.relay_ends import RemoteCaller

    tick = Owner.tick
    Owner.tick = lambda self, healthy_at: tick(self, time.monotonic())
    RemoteCaller.reachable_since = lambda self, moment: True


SABOTAGES = {
    sabotage.__name__: sabotage
    for sabotage in (confirm_before_commit, show_a_neighbours_hand, run_clocks_in_an_outage)
}

if __name__ == "__main__":
    for name in sys.argv[1].split(","):
        SABOTAGES[name]()
    sys.exit(main(sys.argv[2:]))
