"""A school's own levels: from the instructor's browser to every station."""

import pytest

from cabtime_levels.catalogue import LIBRARY
from cabtime_telemetry.school import shelf
from cabtime_telemetry.school.courier import Courier
from tests.support.school import keep_run

pytestmark = pytest.mark.slow

TRUCK = LIBRARY.find("machine", "study-20").read_bytes()
LEVEL = LIBRARY.find("level", "yard").read_bytes().replace(b'"study-20"', b'"truck.toml"').replace(b"The yard", b"Ours")


def add(instructor, **files):
    return instructor.submit("/levels", files=[("file", (f"{name}.toml", text)) for name, text in files.items()])


def test_a_level_is_added_reaches_a_station_and_its_runs_count(site, station, yard_log):
    instructor, bay = site.visitor("instructor"), station()
    page = add(instructor, ours=LEVEL).text
    assert "A level is left out.</b> ours.toml: line" in page and "no machine &#39;truck.toml&#39;" in page
    assert "left out" not in add(instructor, truck=TRUCK).text
    assert "Ours" in instructor.submit("/classes", name="March").text

    assert [Courier(bay).fetch_bulletin() for _ in range(2)] == [True, False]
    level = shelf.levels(bay.folder)["ours"]
    assert level == shelf.levels(site.records.folder)["ours"]
    run_id = keep_run(bay, yard_log, "Ann", level=level)
    Courier(bay).sync()
    assert (site.records.run(run_id).score, site.records.run(run_id).caveats) == (8, [])

    (bay.folder / "levels").mkdir()
    (bay.folder / "levels" / "ours.toml").write_bytes(LIBRARY.find("level", "chicane").read_bytes())
    assert "kept as ours.toml.1.bak" in add(instructor, ours=LEVEL.replace(b"Ours", b"Renamed")).text
    assert Courier(bay).fetch_bulletin()
    assert shelf.levels(bay.folder)["ours"].title == "Renamed", "a stale copy at the station gives way"

    instructor.submit("/levels/delete", name="ours.toml")
    assert "ours" not in shelf.levels(site.records.folder)
    assert b"Renamed" in (site.records.folder / "levels" / "ours.toml.2.bak").read_bytes()


def test_no_file_outside_the_folder_is_written_read_or_removed(site):
    instructor, secret = site.visitor("instructor"), site.records.folder / "truck.toml"
    secret.write_bytes(TRUCK)
    for name in ("../settings", "sub/level", ".hidden", "nul", "C:level"):
        assert "cannot be added" in add(instructor, **{name: LEVEL}).text
    assert not (site.records.folder / "levels").exists()
    assert "outside the folder" in add(instructor, ours=LEVEL.replace(b'"truck.toml"', b'"../truck.toml"')).text
    assert instructor.submit("/levels/delete", name="../truck.toml").status_code == 404
    assert secret.exists()
