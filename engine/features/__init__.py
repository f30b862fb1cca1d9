"""Online learning of weights that are sparse and connected on a graph."""
