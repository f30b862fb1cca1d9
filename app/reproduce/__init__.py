"""The papers' experiments, rerun: ``roundwise reproduce nodes`` and ``features``."""
