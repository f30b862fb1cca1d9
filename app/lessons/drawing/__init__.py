"""Draw: a graph or a shape of one's own, with a run that follows each edit."""
