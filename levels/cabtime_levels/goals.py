"""What a level asks for. A goal's `kind` is also the name of the rule that rewards it."""

from cabtime_core.spec import Spec, Text


class Goal(Spec):
    text: Text
    optional: bool = False

    def waits_for(self, earlier: "Goal") -> bool:
        """Whether this goal counts only once a required goal above it in the file is met."""
        return False
