"""Compiles the kernels ahead of need. ``python -m roundwise.app.warm`` does so for an image."""

from ..data.spec import Spec
from .scenes.scene import Cue, scene_of


def warm() -> None:
    """Run each kind of thing once, what the first page needs first."""
    for spec in (Spec("digits"), Spec("grid-26")):
        scene_of([spec.run()], Cue())


if __name__ == "__main__":
    warm()
