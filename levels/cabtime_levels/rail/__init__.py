"""Judging and driving a train."""
