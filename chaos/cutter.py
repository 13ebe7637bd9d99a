"""A proxy in front of PostgreSQL that can cut connections in the middle of a commit."""

import asyncio

from harness.proxy import Proxy

# A group commit is the one statement of table's that sends an array of this type, uuid.
UUID_ARRAY = (2950).to_bytes(4)


class Cutter(Proxy):
    def __init__(self, target, chance):
        super().__init__(target)
        self.wanted = 0
        self._chance = chance

    def pass_request(self, data, caller):
        """The service never learns whether a cut commit landed at once, late, or not at all."""
        if not (self.wanted and UUID_ARRAY in data):
            super().pass_request(data, caller)
            return
        self.wanted -= 1
        caller.is_silent = True
        caller.transport.close()
        later, database = asyncio.get_running_loop().call_later, caller.other
        delay = self._chance.choice([0, 0, 0.1, 0.3, None])
        if delay is not None:
            later(delay, database.write, data)
        later(0 if delay is None else delay + 0.1, database.transport.close)
