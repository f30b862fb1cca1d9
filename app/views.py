"""Each task's view, by the task's name."""

from typing import Any

from ..data.spec import Spec
from .features import view as features
from .nodes import view as nodes
from .scene.view import TaskView

VIEWS: dict[str, TaskView[Any]] = {view.task: view for view in (nodes.VIEW, features.VIEW)}


def view_of(spec: Spec) -> TaskView[Any]:
    return VIEWS[spec.dataset.task]
