"""Online prediction of the classes of a graph's nodes."""
