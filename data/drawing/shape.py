"""A shape painted by hand on the pixel grid."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from ...engine.errors import InputError

SIDE = 33


@dataclass(frozen=True)
class ShapeDrawing:
    """The painted pixels, numbered row by row from 0. They are put in order, each once.

    >>> ShapeDrawing((34, 1, 34)).pixels
    (1, 34)
    """

    kind: ClassVar = "shape"
    pixels: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not all(0 <= pixel < SIDE**2 for pixel in self.pixels):
            raise InputError(f"Pixels are numbered from 0 to {SIDE**2 - 1}.")
        object.__setattr__(self, "pixels", tuple(sorted(set(self.pixels))))

    @property
    def blank(self) -> bool:
        """Whether there is nothing to learn yet."""
        return not self.pixels

    def to_bytes(self) -> bytes:
        """A bit for each pixel, the highest bit of a byte first."""
        return np.packbits(np.isin(np.arange(SIDE**2), self.pixels)).tobytes()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        if len(content) != (SIDE**2 + 7) // 8:
            raise InputError(f"It does not have {SIDE}×{SIDE} pixels.")
        return cls(tuple(np.flatnonzero(np.unpackbits(np.frombuffer(content, np.uint8))).tolist()))
