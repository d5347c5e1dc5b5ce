"""The ways of leaving the rails. The channel `derailment_mode` holds an index into MODES."""

MODES = ("none", "flange_climb", "overturn", "wheel_drop", "end_of_track", "crushed")
NONE, FLANGE_CLIMB, OVERTURN, DROP, END_OF_TRACK, CRUSHED = range(len(MODES))
