"""Runs the real command line, and reports after each frame what is on screen, for a test to decide what to press.

    python -m tests.support.watched_game REPORT.json [ARGUMENTS...]

It only watches. All input comes from the X server.
"""

import json
import sys
from pathlib import Path


def report(game, path):
    desktop, drive = game.desktop, game.attempt and game.attempt.drive
    seen = {"frame": game.base.clock.frame_count, "panel": desktop.panel and desktop.panel.name, "widgets": {}}
    for widget in desktop.panel.widgets if desktop.panel else ():
        x, y, width, height = widget.rect
        seen["widgets"][widget.label] = [*desktop.to_pixels(x, y), *desktop.to_pixels(x + width, y + height)]
    if drive:
        names = list(drive.sample.declaration.columns)[: drive.sample.declaration.first_pose]
        seen |= {name: drive.sample[name] for name in names} | {
            "x": drive.sample.machine.x,
            "y": drive.sample.machine.y,
        }
        seen |= {"time_s": drive.sample.time_s, "score": drive.verdict.progress.score, "view": drive.gaze.view}
        seen |= {"heading": drive.sample.machine.heading, "goal": drive.verdict.progress.current}
    path.with_suffix(".partial").write_text(json.dumps(seen))
    path.with_suffix(".partial").replace(path)


if __name__ == "__main__":
    from cabtime.cli import main
    from cabtime_game.game import Game

    path, play = Path(sys.argv.pop(1)), Game.play

    def watched_play(game):
        game.base.taskMgr.add(lambda task: report(game, path) or task.cont, "report", sort=100)
        play(game)

    Game.play = watched_play
    main()
