"""The catalog, the readers of your own files, and specs that name a run.

>>> from roundwise.data import Spec
>>> run = Spec("karate", kappa=34, seed=1).run()
>>> run.summary()["rounds"]
34
"""

from typing import TYPE_CHECKING

from .lazy import lazy_exports

if TYPE_CHECKING:
    from .catalog import CATALOG
    from .dataset import Dataset
    from .learners import load_learner, register_learner
    from .races import Race
    from .readers import read_features, read_nodes
    from .spec import Run, Spec
    from .storage.run_file import load_race, load_run, save_race, save_run
    from .studies.racing import race
    from .studies.results import RaceResults
    from .studies.stability.evidence import Evidence, stability
else:
    # The dashboard's first picture waits for neither the readers nor pandas.
    __getattr__ = lazy_exports(
        __name__,
        {
            ".catalog": ("CATALOG",),
            ".dataset": ("Dataset",),
            ".exports": (),
            ".learners": ("load_learner", "register_learner"),
            ".races": ("Race",),
            ".readers": ("read_features", "read_nodes"),
            ".spec": ("Run", "Spec"),
            ".storage.run_file": ("load_race", "load_run", "save_race", "save_run"),
            ".studies.racing": ("race",),
            ".studies.results": ("RaceResults",),
            ".studies.stability.evidence": ("Evidence", "stability"),
        },
    )

__all__ = [
    "CATALOG",
    "Dataset",
    "Evidence",
    "Race",
    "RaceResults",
    "Run",
    "Spec",
    "load_learner",
    "load_race",
    "load_run",
    "race",
    "read_features",
    "read_nodes",
    "register_learner",
    "save_race",
    "save_run",
    "stability",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
