"""Races, repeats over seeds, and sweeps."""
