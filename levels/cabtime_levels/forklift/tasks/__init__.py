"""What a forklift course asks besides driving and stacking: drills, inspection, pedestrians, weights, tipping."""
