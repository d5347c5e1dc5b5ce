"""Makes a machine file from one row of a forklift's data sheet."""
