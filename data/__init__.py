"""The catalog, the readers of your own files, and specs that name a run.

>>> run = Spec("karate", kappa=34, seed=1).run()
>>> run.summary()["rounds"]
34
"""

from .catalog import CATALOG
from .dataset import Dataset
from .learners import load_learner, register_learner
from .races import Race
from .readers import read_features, read_nodes
from .spec import Run, Spec
from .storage.run_file import load_race, load_run, save_race, save_run
from .studies.racing import race
from .studies.results import RaceResults

__all__ = [
    "CATALOG",
    "Dataset",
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
]
