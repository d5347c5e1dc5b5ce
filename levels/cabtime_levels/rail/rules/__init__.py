"""The train examiner's rules. docs/rail.md lists them."""
