"""Railways and trains as their files describe them, and the geometry of track and profiles."""
