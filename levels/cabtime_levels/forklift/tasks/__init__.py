"""The goals that are not about driving and stacking: drills, inspection, pedestrians, weights and tipping."""
