"""The forklift: a PyBullet multibody, moved by compiled tyre, drive and hydraulic models."""
