"""What the site is made of. A new section adds its routers here, and its entry to the menu."""

from cabtime_telemetry.web import (
    api,
    classes,
    exports,
    levels,
    live,
    login,
    rosters,
    runs,
    settings,
    studies,
    surveys,
    trainees,
)
from cabtime_telemetry.web.menu import MenuEntry

ROUTERS = [
    login.public,
    login.own,
    classes.router,
    rosters.router,
    trainees.router,
    levels.router,
    runs.router,
    live.router,
    settings.router,
    api.router,
    surveys.public,
    surveys.pages,
    studies.pages,
    studies.api,
    exports.router,
]

# Each role starts at the first entry that suits it.
MENU = [
    MenuEntry("Classes", "/classes"),
    MenuEntry("Trainees", "/trainees"),
    MenuEntry("Levels", "/levels"),
    MenuEntry("Live", "/live"),
    MenuEntry("Runs", "/runs"),
    MenuEntry("Studies", "/studies", for_designers=True),
    MenuEntry("Settings", "/settings"),
]
