"""Writing an experiment's picture."""

import io
from pathlib import Path

from matplotlib.figure import Figure

from ...data.storage.atomic import write_atomically


def write_png(figure: Figure, path: Path) -> None:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    write_atomically(path, picture.getvalue())
