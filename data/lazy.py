"""Lets a package export names whose modules are imported on first use."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def lazy_exports(package: str, modules: Mapping[str, tuple[str, ...]]) -> Callable[[str], Any]:
    """A ``__getattr__`` for ``package``, given the names that each of its modules exports."""
    homes = {name: module for module, names in modules.items() for name in names}
    children = {module.split(".")[1] for module in modules}

    def export(name: str) -> Any:
        if name in homes:
            return getattr(import_module(homes[name], package), name)
        if name in children:
            return import_module(f".{name}", package)
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return export
