"""An entry of the menu."""

from typing import NamedTuple

from cabtime_telemetry.school.accounts import Account


class MenuEntry(NamedTuple):
    title: str
    url: str
    for_designers: bool = False

    def suits(self, account: Account) -> bool:
        return self.for_designers or account.role == "instructor"
