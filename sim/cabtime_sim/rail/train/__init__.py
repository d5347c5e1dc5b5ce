"""The whole train along its line: couplers, air, motors and grip. It moves the 1D vehicles and drives the 3D ones."""
