"""Many runs at once: sweeps over a grid of parameter values, and races over seeds."""
