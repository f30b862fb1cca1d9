"""A run as an animated GIF, drawn from the same scene as the player."""

from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image

from ...data.spec import Run
from ..scenes.scene import Cue, scene_of

_FRAMES = 72
_FRAME_MILLISECONDS, _LAST_FRAME_MILLISECONDS = 100, 2500


def gif_bytes(run: Run) -> bytes:
    # Matplotlib takes half a second to import, which only an export should pay.
    from .stills import Stills

    scene: dict[str, Any] = scene_of([run], Cue())
    stills = Stills(scene)
    rounds = np.unique(np.linspace(0, run.trace.rounds, _FRAMES, dtype=int))
    pictures = [stills.at(int(number)) for number in rounds]
    # One palette for all frames keeps still parts from flickering, and the file small.
    palette = pictures[-1].quantize(255, method=Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    pace = _FRAME_MILLISECONDS * min(_FRAMES // len(rounds), 5)
    file = BytesIO()
    durations = [pace] * len(rest) + [_LAST_FRAME_MILLISECONDS]
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return file.getvalue()
