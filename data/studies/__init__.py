"""Many runs at once: sweeps over a grid of parameter values, and repeats over seeds."""
