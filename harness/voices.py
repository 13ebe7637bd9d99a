"""Players who each hum one tone into a call, and can tell which tones they hear."""

import asyncio
import time
from collections import defaultdict, deque
from contextlib import contextmanager
from fractions import Fraction
from unittest import mock

import numpy as np
from aiortc import AudioStreamTrack
from av import AudioFrame

from trickhall.client.aiortc_audio import AiortcAudio

RATE, FRAME = 48_000, 960
TONES = (400, 650, 1050, 1700)
WINDOW = 10
"""How many frames a tone is looked for in."""


@contextmanager
def on_loopback():
    """Left alone, aiortc offers and probes every address of this machine but loopback."""
    with mock.patch("aioice.ice.get_host_addresses", return_value=["127.0.0.1"]):
        yield


class Tone(AudioStreamTrack):
    def __init__(self, hertz):
        super().__init__()
        self._hertz = hertz
        self._samples = 0
        self._due = 0.0

    async def recv(self):
        # A busy machine makes the tone late, and never makes it hurry.
        self._due = max(self._due + FRAME / RATE, time.monotonic())
        await asyncio.sleep(self._due - time.monotonic())
        moments = np.arange(self._samples, self._samples + FRAME) / RATE
        wave = (8000 * np.sin(2 * np.pi * self._hertz * moments)).astype(np.int16)
        frame = AudioFrame.from_ndarray(wave[None], layout="mono")
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), self._samples
        self._samples += FRAME
        return frame


class Voice(AiortcAudio):
    def __init__(self, hertz):
        super().__init__(Tone(hertz), self._remember)
        self.hertz = hertz
        self.links = []
        self.frame_counts = defaultdict(int)
        self._recent = defaultdict(lambda: deque(maxlen=WINDOW))

    def link_to(self, peer, state):
        self.links.append(super().link_to(peer, state))
        return self.links[-1]

    def forget(self):
        self._recent.clear()

    def tones(self):
        """By player, the strongest frequency in their latest decoded frames, or 0 for silence."""
        return {
            player_id: strongest(frames)
            for player_id, frames in self._recent.items()
            if len(frames) == WINDOW
        }

    def _remember(self, player_id, frame):
        self.frame_counts[player_id] += 1
        self._recent[player_id].append(frame)


def strongest(frames):
    left = np.concatenate([frame.to_ndarray()[0, ::2] for frame in frames]).astype(float)
    if left.std() < 100:
        return 0
    return round(np.abs(np.fft.rfft(left)).argmax() * RATE / len(left) / 50) * 50
