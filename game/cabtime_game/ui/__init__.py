"""Panels and their widgets, drawn so that they can lie flat on a screen or hang in the world."""
