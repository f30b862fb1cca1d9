"""A live labelling session as a scene. player/labelling/types.d.ts describes its shape."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ...data.storage import answers
from ...data.storage.answers import Progress
from ...engine.nodes.problem import UNLABELLED
from ..scene.packing import narrowed
from ..scene.palette import class_colors
from ..scene.picture import Picture, picture_of
from .controller import LabellingController
from .forecaster import LabellingForecast

_KEYS = "1234567890"
_MOST_NEIGHBOURS, _MOST_ATTRIBUTES, _MOST_LETTERS = 60, 50, 2000


def labelling_scene(
    controller: LabellingController,
    picture: Picture,
    forecast_of: Callable[[Progress], LabellingForecast],
) -> dict[str, Any]:
    # Read first: a reply must never come with the answers as they were before its request.
    reply, chosen = asdict(controller.reply), controller.chosen
    forecast = forecast_of(controller.session.progress())
    problem, proposal = forecast.progress.problem, forecast.proposal()
    node = proposal if chosen is None else chosen
    return reply | {
        "picture": picture.scene,
        "nodes": narrowed(picture.nodes) if picture.sampled else None,
        "classes": list(problem.classes),
        "colors": class_colors(problem.n_classes),
        "keys": keys_for(problem.classes),
        "labels": narrowed(problem.labels[picture.nodes]),
        "believed": narrowed(forecast.believed[picture.nodes]),
        "steps": len(forecast.progress.steps),
        "revision": forecast.progress.revision,
        "tally": forecast.tally(),
        "question": None if node is None else _question(forecast, picture, node, node == proposal),
    }


def session_picture(token: str) -> Iterator[Picture]:
    """A job, like ``forecasting``."""
    yield picture_of(answers.open(token).start.graph)


def keys_for(classes: Sequence[str]) -> list[str]:
    """The key that answers with each class, while keys last. A class named 7 gets the key 7.

    >>> keys_for(["cat", "1", "dog", "0"])
    ['2', '1', '3', '0']
    """
    free = (key for key in _KEYS if key not in classes)
    return [name if name in set(_KEYS) else next(free, "") for name in classes]


def _question(
    forecast: LabellingForecast, picture: Picture, node: int, proposed: bool
) -> dict[str, Any]:
    problem = forecast.progress.problem
    graph, labels = problem.graph, problem.labels
    others = graph.neighbours(node)
    weights = graph.adjacency.data[graph.adjacency.indptr[node] :][: len(others)]
    listed = np.lexsort((-np.abs(weights), labels[others] == UNLABELLED))[:_MOST_NEIGHBOURS]
    cells = [(name, column[node]) for name, column in problem.attributes.items() if column[node]]
    ranking = np.argsort(-forecast.beliefs.scores[node])
    image = None
    if problem.images is not None:
        _, height, width = problem.images.shape
        image = {"height": height, "width": width, "pixels": problem.images[node].astype(np.uint8)}
    return {
        "node": node,
        "slot": picture.slots[node],
        "name": graph.names[node],
        "reason": _reason(forecast, node, proposed),
        "label": labels[node],
        "prediction": forecast.believed[node],
        "second": next(label for label in ranking if label != forecast.beliefs.prediction[node]),
        "q": forecast.beliefs.q[node],
        "image": image,
        "attributes": [(name, _shortened(cell)) for name, cell in cells[:_MOST_ATTRIBUTES]],
        "degree": len(others),
        "labelledNeighbours": (labels[others] != UNLABELLED).sum(),
        "neighbours": [
            {"node": other, "name": graph.names[other], "label": labels[other], "weight": weight}
            for other, weight in zip(others[listed], weights[listed], strict=True)
        ],
    }


def _reason(forecast: LabellingForecast, node: int, proposed: bool) -> str:
    if not proposed:
        return "chosen"
    return "skipped" if node in forecast.progress.skipped else "uncertain"


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…"
