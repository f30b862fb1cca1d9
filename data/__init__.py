"""The catalog, the readers of your own files, and specs that name a run."""
