"""Sound. This imports nothing, since the player's process needs only the mixer."""
