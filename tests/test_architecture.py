"""Imports run app → data → engine, and the engine knows nothing of pages or files."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TASKS = ("roundwise.app.nodes", "roundwise.app.features", "roundwise.app.views")
ABOVE_STATE = ("roundwise.app.scene", "roundwise.app.lessons", "roundwise.app.compare")
FORBIDDEN = {
    "engine": ("roundwise.app", "roundwise.data", "streamlit", "plotly", "pathlib", "os", "click"),
    "data": ("roundwise.app", "streamlit", "plotly", "click"),
    "app/scene": ("streamlit", "roundwise.app.shell", *TASKS),
    "app/shell": TASKS,
    **{f"app/shell/{name}.py": ABOVE_STATE for name in ("state", "links", "visit")},
    # Workers import these, and a plain HTTP route may use them.
    **{f"app/shell/{name}": ("streamlit",) for name in ("workers", "run_jobs.py", "files.py")},
    "app/shell/jobs.py": ("streamlit", *ABOVE_STATE),
    "app/exports": ("streamlit",),
}


def imports_of(path):
    package = ".".join(["roundwise", *path.parent.relative_to(ROOT).parts])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def crossings(folder, forbidden):
    return [
        f"{path.relative_to(ROOT)} imports {name}"
        for path in ([ROOT / folder] if folder.endswith(".py") else (ROOT / folder).rglob("*.py"))
        for name in imports_of(path)
        if f"{name}.".startswith(tuple(f"{each}." for each in forbidden))
    ]


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_imports_run_one_way(folder):
    assert crossings(folder, FORBIDDEN[folder]) == []


def test_the_check_sees_relative_imports():
    assert "data/spec.py imports roundwise.engine.task.Task" in crossings(
        "data", ["roundwise.engine"]
    )
