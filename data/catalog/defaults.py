"""Parameter values that suit each feature dataset."""

from typing import Any


def defaults_for(dataset: str, planted: int | None = None) -> dict[str, dict[str, Any]]:
    """Each method's defaults on ``dataset``."""
    size = planted or (int(dataset[5:]) if dataset.startswith("grid") else 50)
    return {method: {"gamma": 50, "sparsity": size} for method in ("graphda", "da-iht")}
