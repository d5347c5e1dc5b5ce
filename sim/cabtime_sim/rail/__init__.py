"""Trains on wheel/rail contact. `simulation.RailSimulation` is the way in; docs/rail.md tells how it works."""
