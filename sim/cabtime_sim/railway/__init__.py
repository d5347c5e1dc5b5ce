"""The railway around a train: switches, signals, other trains and the safety systems."""
