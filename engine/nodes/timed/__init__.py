"""Node prediction on a graph that changes over time. This is our extension, not the paper's."""
