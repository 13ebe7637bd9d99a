"""An ordered channel between two replicas, over a bus that may lose messages."""

import time
from collections.abc import Callable

from trickhall.api.table.v1.relay_pb2 import Frame, RelayBatch

KEEPALIVE_SECONDS = 0.2
SILENCE_SECONDS = 2.0
PAUSE_SECONDS = 0.7
SETTLING_SECONDS = 0.3
MAX_BATCH_BYTES = 500_000


class Channel:
    """One end. It never repairs a loss: the channel is dropped, and its links attach again."""

    def __init__(
        self, peer: str, number: int, *, at_owner: bool, on_output: Callable[["Channel"], None]
    ) -> None:
        self.peer = peer
        self.number = number
        self.at_owner = at_owner
        self.caught_up_at = self._heard_at = self._sent_at = time.monotonic()
        """When the peer was last known to have passed on all that its clients had sent."""
        self._settled_at = 0.0
        self._on_output = on_output
        self._output: list[RelayBatch] = []
        self._output_bytes = 0
        self._sent = self._received = 0

    def add_frame(self, link: int, size: int = 100) -> Frame:
        """A frame to fill in. All that are added before the event loop turns go out together."""
        if not self._output or self._output_bytes > MAX_BATCH_BYTES:
            self._begin_batch()
        self._output_bytes += size + 100
        return self._output[-1].frames.add(link=link)

    def take_output(self) -> list[RelayBatch]:
        output, self._output = self._output, []
        return output

    def accepts(self, batch: RelayBatch) -> bool:
        """Whether a batch is the next one."""
        self._received += 1
        now = time.monotonic()
        # A peer that was frozen may speak before it has read what its clients sent meanwhile.
        if now - self._heard_at > PAUSE_SECONDS:
            self._settled_at = now + SETTLING_SECONDS
        if now >= self._settled_at:
            self.caught_up_at = now
        self._heard_at = now
        return batch.number == self._received

    def keep_alive(self) -> bool:
        """Sends an empty batch if need be, to show up a lost one. False if the peer is silent."""
        now = time.monotonic()
        if now - self._sent_at > KEEPALIVE_SECONDS and not self._output:
            self._begin_batch()
        return now - self._heard_at < SILENCE_SECONDS

    def say_dropped(self) -> None:
        self._output = [RelayBatch(channel=self.number, from_owner=self.at_owner)]
        self._on_output(self)

    def _begin_batch(self) -> None:
        self._sent += 1
        self._sent_at = time.monotonic()
        self._output.append(
            RelayBatch(channel=self.number, number=self._sent, from_owner=self.at_owner)
        )
        self._output_bytes = 0
        self._on_output(self)
