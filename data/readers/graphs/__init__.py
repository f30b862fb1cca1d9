"""From each graph format to nodes and edges."""
