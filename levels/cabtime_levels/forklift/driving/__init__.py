"""How the built-in drivers find a way and drive it."""
