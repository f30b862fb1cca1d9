"""Online learning on graphs, round by round.

The Python API is the names that :mod:`roundwise.engine` and :mod:`roundwise.data` export.
"""

import sys
from importlib import import_module
from pathlib import Path

# A wheel holds app/, data/ and engine/ inside this package; a checkout keeps them at its root.
if not (Path(__file__).parent / "engine").is_dir():
    __path__.append(str(Path(__file__).parents[2]))

# In a notebook a run or a race displays as the player. It is arranged here, as data/ may not
# import app/.
if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    for _module, _class in (("spec", "Run"), ("races", "Race"), ("studies.results", "RaceResults")):
        _shell.display_formatter.formatters["text/html"].for_type_by_name(
            f"roundwise.data.{_module}",
            _class,
            lambda shown: import_module("roundwise.app.exports.paper").notebook_output(shown),
        )
