"""The watched game, with virtual devices that a test works from outside.

    python -m tests.game.devices.handled_game REPORT.json [ARGUMENTS...]

Each line of its input is JSON: a model, a method of `Virtual` or "plug", and the arguments. One is done each frame.
"""

import json
import runpy
import sys
from queue import SimpleQueue
from threading import Thread

if __name__ == "__main__":
    from cabtime_game.devices import Devices
    from tests.game.devices.virtual import Virtual

    orders, plugged, poll = SimpleQueue(), {}, Devices.poll
    Thread(target=lambda: [orders.put(json.loads(line)) for line in sys.stdin], daemon=True).start()

    def handled_poll(devices):
        if not orders.empty():
            model, method, *arguments = orders.get()
            if method == "plug":
                plugged[model] = Virtual(model)
            else:
                getattr(plugged[model], method)(*arguments)
        return poll(devices)

    Devices.poll = handled_poll
    runpy.run_module("tests.support.watched_game", run_name="__main__")
