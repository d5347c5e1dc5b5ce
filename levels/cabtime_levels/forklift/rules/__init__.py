"""The forklift examiner's rules. docs/examiner.md lists them."""
