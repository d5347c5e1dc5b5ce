"""Runs, results and studies, for other programs."""
