"""Cabtime: an open training simulator for forklift operators and train drivers."""

__all__: list[str] = []
