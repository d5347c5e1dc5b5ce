"""Says in a window why the game must close, for a player who started it with no terminal."""

import time
from contextlib import suppress

from cabtime_core.errors import CabtimeError
from cabtime_core.language import _
from cabtime_game.desktop import Desktop, has_display, open_window
from cabtime_game.screens import dialogs
from cabtime_game.settings import Settings

# The time [s] to read it in. It ends by itself, since no one may be there.
READING_TIME = 12.0
FRAME = 0.05  # s


def say(desktop: Desktop, error: CabtimeError, seconds: float = READING_TIME) -> None:
    """Returns once that is dismissed, or the time is up."""
    dismissed: list[bool] = []
    desktop.show_panel(dialogs.notice(_("Cabtime has to close"), str(error), lambda: dismissed.append(True)))
    deadline = time.monotonic() + seconds
    with suppress(SystemExit):  # Closing the window dismisses it too.
        while not dismissed and time.monotonic() < deadline:
            desktop.update()
            desktop.base.task_mgr.step()
            time.sleep(FRAME)


def say_in_a_new_window(settings: Settings, error: CabtimeError) -> None:
    if has_display():
        with suppress(CabtimeError):
            say(Desktop(open_window(settings.window_px, "low")), error)
