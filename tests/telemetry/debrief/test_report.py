"""The debrief of a real run, in which a truck reverses blind into a wall and then drives into another."""

import re
from html.parser import HTMLParser

import numpy as np
import pytest

from cabtime.recording import record
from cabtime_core import measures
from cabtime_core.launcher import RunRequest
from cabtime_core.progress import Event
from cabtime_levels.catalogue import load_level
from cabtime_telemetry.debrief import findings
from cabtime_telemetry.debrief.drawing import PIN_RADIUS, plan_svg
from cabtime_telemetry.debrief.plan import Label
from cabtime_telemetry.debrief.report import report
from cabtime_telemetry.debrief.trace import trace
from cabtime_telemetry.playback import Playback
from cabtime_telemetry.records import Records
from tests.support.command import cabtime, refusal
from tests.support.rigs import Rig, open_yard

NAME = """Zoë "Ñ" O'Hara <script>x</script> 5 m"""
GATE = {"kind": "gate", "text": "Go <b>on</b>", "at_m": [1, 0]}
FAR_GATE = {"kind": "gate", "text": "Too far", "at_m": [50, 0]}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.attributes = [], "", set()
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def crashed():
    level = open_yard([GATE, FAR_GATE], props=[{"kind": "barrier", "at_m": [3.5, 0], "heading_deg": 90}])
    records = Records()
    with Rig(level) as rig, record(rig, records, "person", RunRequest(level, player=NAME)) as recording:
        rig.remark("device", "keyboard")
        rig.drive(1, 0.3, direction=-1)
        rig.remark("pause")
        rig.remark("message", "<i>Slow</i> down", by="instructor")
        rig.drive(5, 0.3)
    return rig, *records.marked(recording.run_id)


def test_the_report_holds_every_fault_and_shows_names_as_typed_with_nothing_to_load(crashed, tmp_path):
    _, _, run = crashed
    cabtime("report", "latest", "-o", path := tmp_path / "report.html")
    page = Page(path.read_text("utf-8"))
    assert NAME in page.text and "<i>Slow</i> down" in page.text
    assert not {"script", "i", "link", "img"} & set(page.tags) and not {"src", "href"} & page.attributes
    assert page.tags.count("svg") == 2
    faults = findings.faults(run.events)
    assert [fault.rule for fault in faults] == ["blind_reverse", "collision"]
    assert all(fault.text in page.text and fault.advice in page.text for fault in faults)
    assert f"keyboard · pauses: 1 · seed 0 · rubric yard, version {run.rubric_version}" in page.text
    assert "cannot be written" in refusal("report", "latest", "-o", tmp_path)


def test_imperial_units_change_the_figures_and_leave_a_name_alone(crashed):
    _, log, run = crashed
    measures.use("imperial")
    text = Page(report(log, run)).text
    assert NAME in text and "mph" in text and "km/h" not in text
    assert f"x {findings.faults(run.events)[1].x_m / 0.3048:.0f} ft" in text


def test_trace_and_playback_are_the_run_as_it_was_driven(crashed):
    rig, log, run = crashed
    assert trace(log).speed_kmh.max() == pytest.approx(3.6 * max(abs(each["speed_m_s"]) for each in rig.samples))
    playback = Playback(log, run)
    for index in (600, 0, 199, 200, 201, 345):
        assert np.array_equal(playback.at(index / 100 + 0.004).values, rig.samples[index].values)
    assert playback.verdict(playback.at(99)).progress == rig.referee.progress
    gate = next(event.time_s for event in run.events if event.rule == "gate")
    assert [playback.verdict(playback.at(at)).progress.current for at in (gate - 0.01, gate)] == [0, 1]


def test_what_disqualified_is_practised_first_then_what_is_unsafe_then_what_cost_most():
    def fault(rule, group, points, fails=False):
        return Event(0, rule, points, rule, "", 0, 0, group, fails)

    events = [*[fault("often", "care", 1)] * 4, fault("dear", "precision", 3), fault("unsafe", "safety", 1)]
    events += [fault("fatal", "care", 0, fails=True), Event(0, "goal", 50, "goal", "", 0, 0)]
    assert [thing.title for thing in findings.to_practise(open_yard(), events)] == ["fatal", "unsafe", "often"]


def test_faults_at_one_spot_keep_their_numbers_apart_and_on_the_map():
    svg = plan_svg(load_level("first-stop"), pins=[Label(str(number), 100, 0) for number in (1, 2, 3)])
    rows = sorted(float(y) for y in re.findall(rf'cy="([\d.]+)" r="{PIN_RADIUS}"', svg))
    assert np.diff(rows) == pytest.approx([2 * PIN_RADIUS] * 2, abs=0.1)
    assert 0 < rows[0] < rows[-1] < float(re.search(r'viewBox="0 0 \d+ (\d+)', svg)[1])


@pytest.mark.parametrize(
    ("figure", "kind", "words"),
    [
        (1.0, "penalties", "1 penalty point"),
        (0.0, "penalties", "0 penalty points"),
        (-1.0, "points", "−1 point"),
        (1.2, "points", "1.2 points"),
    ],
)
def test_only_a_score_of_one_is_singular(figure, kind, words):
    assert findings.score(figure, kind) == words
