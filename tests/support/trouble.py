"""Bad days for a data folder."""

import os
import sqlite3
from contextlib import closing, contextmanager

import pytest

from cabtime.recording import record
from cabtime_core.launcher import RunRequest
from cabtime_telemetry.records import Records
from tests.support.rigs import Rig, open_yard

# Root may write anywhere. Without its capabilities it meets a file's permissions as any user does.
AS_A_USER = ("setpriv", "--bounding-set=-all", "--inh-caps=-all") if os.geteuid() == 0 else ()

# A damper so stiff that the mast shakes the truck into the air as soon as it lifts.
RUNAWAY = "hydraulics.cylinders.free_lift.damping_n_s_m=1.5e6"


def interrupted_run(seconds):
    """Leaves its stream behind, as a run that is killed does. Returns the stream's path."""
    records = Records()
    with (
        pytest.raises(KeyboardInterrupt),
        Rig(open_yard()) as rig,
        record(rig, records, "demo", RunRequest(rig.level)) as recording,
    ):
        rig.drive(seconds, 1)
        assert recording.run_id not in [run.run_id for run in Records().runs()], "a live run is left alone"
        raise KeyboardInterrupt
    return records.path(recording.run_id, ".arrows")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@contextmanager
def locked(home):
    with closing(sqlite3.connect(home / "cabtime.sqlite")) as database:
        database.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
