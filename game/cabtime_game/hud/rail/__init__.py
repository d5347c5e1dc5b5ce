"""A train's gauges and prompts."""
