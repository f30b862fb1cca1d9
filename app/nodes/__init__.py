"""The node page: its scene, panels and stills."""
