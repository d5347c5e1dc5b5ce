"""Judging and driving a forklift."""
