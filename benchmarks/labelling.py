"""What an answer costs in Label it live, and how right the page is about the other nodes.

    python -m benchmarks.labelling

Each session starts with no labels, and every proposed node is given its true class. The time is
the processor's, from reading the session to having the next proposal.
"""

import os
import time
from dataclasses import replace
from tempfile import TemporaryDirectory

import numpy as np

from roundwise.app.labelling.forecaster import LabellingForecast, LearnerInput, forecasting
from roundwise.data import Spec
from roundwise.data.dataset import node_problem
from roundwise.data.storage import answers
from roundwise.engine import NodeProblem

MARKS = (10, 30, 100)


def label(problem: NodeProblem, settings: dict[str, float]) -> tuple[float, list[float]]:
    """The median seconds for an answer, and the accuracy after each of ``MARKS`` answers."""
    hidden = replace(problem, labels=np.full_like(problem.labels, -1), listed=None)
    session = answers.open(answers.create(hidden, "Benchmark", settings=settings))
    seconds, accuracies = [], []
    for answered in range(MARKS[-1] + 1):
        started, progress = time.process_time(), session.progress()
        learned = next(forecasting(session.token, LearnerInput.of(progress)))
        forecast = LabellingForecast(progress, *learned)
        node, right = forecast.proposal() or 0, forecast.believed == problem.labels
        seconds.append(time.process_time() - started)
        if answered in MARKS:
            accuracies.append(float(right[progress.problem.labels < 0].mean()))
        session.answer(node, problem.labels[node])
    return float(np.median(seconds)), accuracies


def main() -> None:
    problems = {name: node_problem(Spec(name).problem()) for name in ("digits", "sms")}
    with TemporaryDirectory() as home:
        os.environ["ROUNDWISE_HOME"] = home
        for name, weight in (("digits", 0), ("sms", 0), ("sms", None)):
            seconds, right = label(
                problems[name], {} if weight is None else {"side_weight": weight}
            )
            after = ", ".join(f"{a:.3f} after {n}" for a, n in zip(right, MARKS, strict=True))
            used = "with features" if weight is None else "graph alone"
            print(f"{name:7}{used:14}{1000 * seconds:5.1f} ms an answer; right {after}")


if __name__ == "__main__":
    main()
