"""The feature page's own tabs."""
