"""What users store: saved runs, problems and labelling sessions."""
