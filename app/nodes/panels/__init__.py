"""The node page's own tabs."""
