"""Runs the real command line, and reports after each frame what is on screen, for a test to decide what to press.

    python -m tests.support.watched_game REPORT.json [ARGUMENTS...]

All input comes from the X server. With CABTIME_TEST_SPARING set, the game is held to a steady pace and only some of
its frames are drawn. Software takes ten times as long to draw one as the game takes to make it, and few are looked at.
"""

import json
import os
import sys
import time
from multiprocessing import active_children
from pathlib import Path

SPARING = "CABTIME_TEST_SPARING"
FRAME_S, DRAWN_EVERY = 1 / 30, 8


def report(game, path):
    desktop, drive = game.station.desktop, getattr(game.station.activity, "drive", None)
    seen = {"frame": game.station.base.clock.frame_count, "panel": desktop.panel and desktop.panel.name, "widgets": {}}
    for widget in desktop.panel.widgets if desktop.panel else ():
        x, y, width, height = widget.rect
        seen["widgets"][widget.label] = [*desktop.to_pixels(x, y), *desktop.to_pixels(x + width, y + height)]
    seen["dynamics_pid"] = next((child.pid for child in active_children() if child.name == "cabtime-dynamics"), None)
    if drive:
        names = list(drive.sample.declaration.columns)[: drive.sample.declaration.first_pose]
        seen |= {name: drive.sample[name] for name in names} | {
            "x": drive.sample.machine.x,
            "y": drive.sample.machine.y,
        }
        seen |= {"time_s": drive.sample.time_s, "score": drive.verdict.progress.score, "view": drive.gaze.view}
        seen |= {"heading": drive.sample.machine.heading, "goal": drive.verdict.progress.current}
    if ghost := game.station.base.render.find("**/phantom chassis"):
        seen["ghost_x"] = ghost.get_x()
    if hasattr(replay := game.station.activity, "playback"):
        seen |= {"replay_s": replay.time_s, "playing": replay.playing, "view": replay.gaze.view}
    seen["texts"] = texts(game.station.base.render2d)
    if headset := game.station.peripherals.headset:
        seen |= in_the_headset(headset)
    path.with_suffix(".partial").write_text(json.dumps(seen))
    path.with_suffix(".partial").replace(path)


def draw(base, wanted):
    """The scene wakes its mirrors anew in each frame."""
    base.win.set_active(wanted)
    for output in base.graphics_engine.windows:
        if output.name == "mirror" and not wanted:
            output.set_active(False)


def spare(station):
    """Panda3D draws in a task of sort 50. A headset's frames are all drawn, at its runtime's pace."""
    base, clock = station.base, station.base.clock

    def before(task):
        if not station.peripherals.headset:
            draw(base, clock.frame_count % DRAWN_EVERY == 0)
        return task.cont

    def after(task):
        if not station.peripherals.headset:
            base.win.set_active(True)
            # A frame would otherwise reach the screen only when the next is drawn.
            base.graphics_engine.flip_frame()
            time.sleep(max(clock.frame_time + FRAME_S - clock.real_time, 0))
        return task.cont

    base.taskMgr.add(before, "spare", sort=49)
    base.taskMgr.add(after, "pace", sort=101)


def texts(root):
    shown = (path.node().text for path in root.find_all_matches("**/+TextNode") if not path.is_hidden())
    return [text for text in shown if text]


def in_the_headset(headset):
    """Places are in the runtime's space, with Panda3D's axes."""
    room, boards = headset.rig.room, headset.boards
    targets = {
        widget.label: [
            list(boards.place_of(panel, widget.rect.x + x, widget.rect.centre[1], room)) for x in (0, widget.rect.width)
        ]
        for panel in boards.panels
        for widget in panel.widgets
    }
    grips = {
        grip.control: [list(row) for row in grip.node.get_mat(room).rows]
        for grip in (headset.handling.grips if headset.handling else ())
    }
    seat = [list(row) for row in headset.rig.seat.get_mat(room).rows]
    return {
        "attended": headset.attended,
        "targets": targets,
        "grips": grips,
        "seat": seat,
        "faded": headset.comfort.faded,
    }


def watch(game, path):
    game.station.base.taskMgr.add(lambda task: report(game, path) or task.cont, "report", sort=100)
    if os.environ.get(SPARING):
        spare(game.station)


def run_with(attach):
    """Runs the command line. `attach` is given the game and the report's path, before the first frame."""
    from cabtime.cli import main
    from cabtime_game.game import Game

    path, play = Path(sys.argv.pop(1)), Game.play

    def watched_play(game):
        attach(game, path)
        play(game)

    Game.play = watched_play
    main()


if __name__ == "__main__":
    run_with(watch)
