"""Learners from outside the package: describing them, calling them safely, and checking them."""
