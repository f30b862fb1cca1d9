"""Online learning on graphs, round by round.

The Python API is the names that :mod:`roundwise.engine` and :mod:`roundwise.data` export.
"""

from pathlib import Path

# A wheel holds app/, data/ and engine/ inside this package; a checkout keeps them at its root.
if not (Path(__file__).parent / "engine").is_dir():
    __path__.append(str(Path(__file__).parents[2]))
