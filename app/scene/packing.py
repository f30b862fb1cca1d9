"""Packs a scene into one ``bytes`` value, which player/scene.js unpacks."""

import json
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.arrays import Ints


def pack(scene: Mapping[str, Any]) -> bytes:
    """The header's length, a JSON header, then each array on a four-byte boundary."""
    body = bytearray()

    def store(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        array = value.astype(_browser_type(value.dtype), copy=False)
        reference = {"$array": array.dtype.name, "offset": len(body), "length": array.size}
        body.extend(array.tobytes() + bytes(-array.nbytes % 4))
        return reference

    header = json.dumps(scene, default=store, allow_nan=False, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 4)
    return struct.pack("<I", len(header)) + header + body


def narrowed(values: Ints) -> Ints:
    """Whole numbers in the smallest signed type that holds them."""
    largest = int(np.abs(values).max(initial=0))
    return values.astype(np.min_scalar_type(-largest - 1))


def _browser_type(dtype: np.dtype[Any]) -> Any:
    if dtype.kind == "f":
        return np.float32
    if dtype.kind == "b":
        return np.uint8
    return np.int32 if dtype.itemsize > 4 else dtype
