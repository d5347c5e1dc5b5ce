"""What is shown over a run: goals, score, map and instruments."""
