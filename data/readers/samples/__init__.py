"""From a table of samples to a feature problem."""
