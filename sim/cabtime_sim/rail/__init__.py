"""Trains on wheel/rail contact. `simulation.RailSimulation` is the way in; docs/trains.md tells how it works."""
