"""Which runs can be compared."""

from dataclasses import replace

import pytest

from cabtime.headless import drive
from cabtime_core.launcher import RunRequest
from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_telemetry.conditions import caveats
from cabtime_telemetry.header import Ending
from cabtime_telemetry.records import Records


def caveats_of(level, **request):
    return drive(RunRequest(level, **request), "idle", 0.01).caveats


def test_a_changed_machine_or_level_or_a_chosen_seed_is_not_comparable(tmp_path):
    assert caveats_of(load_level("yard"), seed=123) == []
    assert caveats_of(load_level("yard"), seed=123, chosen_seed=True) == ["chosen_seed"]
    assert caveats_of(load_level("yard", "diesel-30")) == ["changed_machine"]
    assert caveats_of(load_level("yard", settings=["drive.top_speed_kmh=9"])) == ["changed_machine"]
    assert caveats_of(load_level("yard", settings=["level.time_limit_s=2000"])) == ["changed_level"]
    (copy := tmp_path / "yard.toml").write_bytes(LIBRARY.find("level", "yard").read_bytes())
    assert caveats_of(load_level(str(copy))) == ["changed_level"]


@pytest.mark.parametrize(("pace", "expected"), [(0.951, []), (0.949, ["slow"])])
def test_a_persons_run_at_under_95_percent_of_real_time_is_not_comparable(pace, expected):
    log = Records().log(drive(RunRequest(load_level("yard")), "idle", 0.1).run_id)
    header = log.header.model_copy(update={"driver": "person"})
    assert caveats(replace(log, header=header, ending=Ending(wall_s=0.1 / pace))) == expected
