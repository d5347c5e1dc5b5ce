"""What the run loop asks of a machine in its world."""

from collections.abc import Mapping
from typing import Protocol

from cabtime_core.declaration import Declaration
from cabtime_core.sample import Contact
from cabtime_core.units import Floats


class Simulation(Protocol):
    """Built at rest and with its kernels compiled. The same controls at the same steps give the same state."""

    declaration: Declaration

    def set_controls(self, controls: Mapping[str, float]) -> None:
        """Sets every declared control; the values are within their limits."""

    def advance(self, steps: int) -> None:
        """Takes that many fixed steps."""

    def observe(self) -> Floats:
        """The channels and then the parts' poses, in the declared order. Looking changes nothing."""

    def take_contacts(self) -> tuple[Contact, ...]:
        """The contacts since the last call. It also starts the peak channels afresh."""

    def close(self) -> None: ...
