"""The feature page: its scene, panels and stills."""
