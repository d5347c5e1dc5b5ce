"""The pages of `cabtime serve`, and what stations call."""
