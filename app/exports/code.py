"""The command line and the Python that repeat a run."""

import shlex

from ...data.spec import Spec
from ..shell.links import text_of

#: Uploads have no path that a command could name, so their code starts from the saved run.
SAVED_NAME = "run.roundwise"


def command_line(spec: Spec) -> str:
    """
    >>> command_line(Spec("karate", kappa=20, adversary=True))
    'roundwise nodes karate --method relaxation --seed 0 --adversary --kappa 20 --json'
    """
    if spec.dataset.own:
        return f"roundwise replay {SAVED_NAME} --again --json"
    words = ["roundwise", spec.dataset.task, spec.dataset.name]
    for name, value in (("method", spec.method), ("seed", spec.seed), *spec.settings):
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", text_of(value)]
    return shlex.join([*words, "--json"])


def python_code(spec: Spec) -> str:
    if spec.dataset.own:
        source, made = "load_run", f"load_run({SAVED_NAME!r}, again=True)"
    else:
        given = (("method", spec.method), ("seed", spec.seed), *spec.settings)
        arguments = ", ".join(f"{name}={value!r}" for name, value in given)
        source, made = "Spec", f"Spec({spec.dataset.name!r}, {arguments}).run()"
    return f"from roundwise.data import {source}\n\nrun = {made}\nprint(run.summary())"
