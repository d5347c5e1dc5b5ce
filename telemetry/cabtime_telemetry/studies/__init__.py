"""Which design do drivers do better with? Study files, who takes part, what is measured, and the report."""
