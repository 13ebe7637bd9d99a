"""The network that rates moves, and the file that it is kept in.

A move's first layer is the sum of the rows that it and its position pick. One dense layer
follows, and then three outputs.
"""

from typing import IO, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

PREFERENCE, POINTS, STAKES = range(3)
"""The outputs: the policy's logit, then the expected lead in points from this deal and the
expected change in the chance of winning the match, both in the units of training."""


class Network(NamedTuple):
    rows: Floats
    dense: Floats
    dense_bias: Floats
    heads: Floats

    def second_layer(self, first: Floats) -> Floats:
        second: Floats = first @ self.dense
        second += self.dense_bias
        np.maximum(second, 0, out=second)
        return second

    def on_top_of(self, usual: "Network") -> "Network":
        """A variant keeps only the rows that it adds, and its own later layers."""
        return self._replace(rows=np.concatenate([usual.rows, self.rows]))

    def save(self, file: IO[bytes]) -> None:
        """Keeps the rows, which are nearly all of it, as a byte a weight and a scale a row."""
        scales = np.abs(self.rows).max(axis=1, keepdims=True) / 127
        rows = np.rint(self.rows / np.maximum(scales, 1e-12)).astype(np.int8)
        np.savez_compressed(
            file,
            rows=rows,
            scales=scales,
            dense=self.dense,
            dense_bias=self.dense_bias,
            heads=self.heads,
        )

    @classmethod
    def load(cls, file: IO[bytes]) -> "Network":
        with np.load(file) as saved:
            rows = saved["rows"] * saved["scales"]
            return cls(rows, saved["dense"], saved["dense_bias"], saved["heads"])
