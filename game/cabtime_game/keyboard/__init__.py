"""Turns keys, which are on or off, into pedals, wheels and levers."""
