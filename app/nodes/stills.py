"""A node run in a still picture: each revealed node in its class's mark, and mistakes ringed."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..scene.marks import RING, Dots, Glyph, Mark

_MOST_NAMED, _LONGEST_NAME = 12, 24


def node_legend(scene: Mapping[str, Any]) -> list[tuple[str, Glyph]]:
    named = enumerate(scene["classes"][:_MOST_NAMED])
    classes = [(name[:_LONGEST_NAME], _glyph(scene, label)) for label, name in named]
    return [*classes, ("mistake", RING)]


def node_marks(scene: Mapping[str, Any], lane: Mapping[str, Any], rounds: int) -> list[Mark]:
    node, label, wrong = (lane[name][:rounds] for name in ("node", "label", "mistakes"))
    drawn = node >= 0
    revealed = [
        Dots(node[drawn & (label == each)], _glyph(scene, each), 0.7)
        for each in np.unique(label).tolist()
    ]
    return [*revealed, Dots(node[drawn & wrong], RING, 0.7)]


def _glyph(scene: Mapping[str, Any], label: int) -> Glyph:
    return Glyph(scene["colors"][label], label)
