"""A forklift's gauges and prompts."""
