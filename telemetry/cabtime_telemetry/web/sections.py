"""What the site is made of. A new section adds its routers here, and its entry to the menu."""

from cabtime_telemetry.web import login
from cabtime_telemetry.web.menu import MenuEntry

ROUTERS = [
    login.public,
    login.own,
]

# Each role starts at the first entry that suits it.
MENU = [
    MenuEntry("Account", "/account", for_designers=True),
]
