"""The program of a worker's process. It reads a case a line from its input, and answers in lines of JSON."""

import faulthandler
import json
import math
import os
import signal
import threading
from collections.abc import Iterable
from queue import SimpleQueue
from typing import Any

from pydantic import TypeAdapter

from cabtime.bare import bare_level
from cabtime.run import Run
from cabtime.sweep.driving import Drive
from cabtime.sweep.rigs import RIGS, Figures
from cabtime.sweep.worker import START_UP, Result
from cabtime_core.errors import CabtimeError
from cabtime_core.forklift import Forklift
from cabtime_core.rail.train import Train
from cabtime_levels.level import Level

# A process that has lost its parent in the middle of a kernel ends itself this long [s] after its case's time is up.
GRACE = 30.0
LONGEST_PROBLEM = 500

_LEVEL: TypeAdapter[Level] = TypeAdapter(Level)
_MACHINES: dict[str, type[Forklift | Train]] = {"forklift": Forklift, "rail": Train}


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C means.
    answers = os.fdopen(os.dup(1), "w", encoding="utf-8", buffering=1)
    os.dup2(2, 1)  # Whatever a library prints must not pass for an answer.
    # On Windows, a thread that waits on the standard input itself holds up the loading of libraries.
    pipe = os.fdopen(os.dup(0), encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    orders: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, orders), daemon=True).start()
    warm: set[str] = set()
    print(file=answers)  # It has started.
    while True:
        order = json.loads(orders.get())
        faulthandler.dump_traceback_later(START_UP + order["timeout_s"] + GRACE, exit=True)
        try:
            job = json.loads(order["job"])
            subject, rig = job["subject"], job["rig"]
            loaded = _MACHINES[subject["kind"]].model_validate(subject) if rig else _LEVEL.validate_python(subject)
            _warm_up(loaded if isinstance(loaded, Forklift | Train) else loaded.machine, warm)
            print(file=answers)  # The case's clock starts.
            result = Result("ok", "", perform(job, loaded, order["seed"]))
        except Exception as error:
            problem = str(error) if isinstance(error, CabtimeError) else f"{type(error).__name__}: {error}"
            result = Result("error", " ".join(problem.split())[:LONGEST_PROBLEM], {})
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(result), file=answers)


def perform(job: dict[str, Any], subject: Any, seed: int) -> Figures:
    rig = RIGS[job["rig"]](**job["options"]) if job["rig"] else Drive(**job["options"])
    figures = rig.measure(subject, seed)
    return {name: None if isinstance(it, float) and not math.isfinite(it) else it for name, it in figures.items()}


def _warm_up(machine: Forklift | Train, warm: set[str]) -> None:
    """Loading or compiling the kernels is not counted against a case."""
    if machine.id not in warm:
        with Run(bare_level(machine)):
            warm.add(machine.id)


def _listen(pipe: Iterable[str], orders: SimpleQueue[str]) -> None:
    """The input ends when the parent does, however that comes about."""
    for line in pipe:
        orders.put(line)
    os._exit(0)
