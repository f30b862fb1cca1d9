"""The dashboard, the player and the command line."""
