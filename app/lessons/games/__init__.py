"""Two games against the learner. A game's whole state is its link, so the server keeps none."""
