"""The catalog, the readers of your own files, and specs that name a run.

>>> run = Spec("karate", kappa=34, seed=1).run()
>>> run.summary()["rounds"]
34
"""

from .catalog import CATALOG
from .dataset import Dataset
from .readers import read_features, read_nodes
from .spec import Run, Spec
from .storage.run_file import load_run, save_run

__all__ = [
    "CATALOG",
    "Dataset",
    "Run",
    "Spec",
    "load_run",
    "read_features",
    "read_nodes",
    "save_run",
]
