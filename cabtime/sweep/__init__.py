"""Sweeps: a level or a rig, run once for each combination of some values and each seed.

A file (`file`) becomes cases that stand alone (`plan`). `running` has each done in a process that may die (`worker`),
here or on a cluster, and keeps each result as it comes (`journal`). `table` and `page` are made from those.
"""
