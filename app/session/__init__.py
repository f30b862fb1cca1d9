"""What belongs to one visitor: their settings, their link and their background work."""
