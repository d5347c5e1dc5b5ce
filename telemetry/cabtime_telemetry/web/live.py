"""Watching the stations, and stepping in."""

import time
from typing import Annotated, Any, Literal

from fastapi import Form
from fastapi.responses import Response
from markupsafe import Markup

from cabtime_core.declaration import FAULT, WEATHER_CONTROL
from cabtime_core.weather import WEATHERS, weather_now
from cabtime_levels.level import Level
from cabtime_telemetry.debrief.drawing import plan_svg
from cabtime_telemetry.debrief.findings import told
from cabtime_telemetry.schema import RunRow
from cabtime_telemetry.school.board import Board, LiveRun
from cabtime_telemetry.school.live import Order
from cabtime_telemetry.web import instruments
from cabtime_telemetry.web.access import instructor_router
from cabtime_telemetry.web.finding import Field
from cabtime_telemetry.web.visit import Missing, Visit, Visiting

router = instructor_router()


@router.get("/live")
def overview(visit: Visiting) -> Response:
    return visit.page("live/overview.html", runs=_board(visit).under_way(), dials=instruments.dials)


@router.get("/live/{run_id}")
def watch(visit: Visiting, run_id: str, update: bool = False) -> Response:
    """The page asks for itself again as an `update`, which leaves out the plan. In the end it leads to the debrief."""
    run = _board(visit).find(run_id)
    if not run or run.ended or run.silent:
        with visit.records.session() as session:
            if (row := session.get(RunRow, run_id)) and row.outcome:
                return visit.redirect(f"/runs/{run_id}")
    if not run:
        return visit.redirect("/live", "That run is no longer under way.", problem=True)
    run.watched_at = time.monotonic()
    plan = None if update else plan_svg(_without_loads(run.introduction.level), overlay=Markup('<g id="moving"></g>'))
    return visit.page("live/run.html", plan=plan, **_state(run))


@router.post("/live/{run_id}/orders")
async def give_order(
    visit: Visiting,
    run_id: str,
    kind: Annotated[Literal["message", "pause", "resume", "fault", "mend", "weather"], Form()],
    text: Field = "",
) -> Order:
    if not (run := _board(visit).find(run_id)):
        raise Missing("run under way")
    run.order(order := Order(number=run.next_number(), kind=kind, text=" ".join(text.split())))
    return order


def _board(visit: Visit) -> Board:
    return visit.request.app.state.board


def _without_loads(level: Level) -> Level:
    """They are drawn where they are now."""
    if level.kind == "rail":
        return level
    return level.model_copy(update={"world": level.world.model_copy(update={"loads": ()})})


def _state(run: LiveRun) -> dict[str, Any]:
    frame, level, declaration = run.frame, run.introduction.level, run.introduction.declaration
    assert frame
    weather = WEATHER_CONTROL.limit(run.reading(WEATHER_CONTROL.name) or 0)
    feed = [(event.time_s, event.text, event) for event in frame.events]
    remarks = [(remark.time_s, told(remark), None) for remark in frame.remarks if remark.kind != "device"]
    return {
        "run": run,
        "frame": frame,
        "level": level,
        "trail": " ".join(f"{x:.2f},{y:.2f}" for x, y in list(run.trail)),
        "loads": list(zip(level.world.loads if level.kind == "forklift" else (), frame.loads, strict=False)),
        "goal": next((goal.text for index, goal in enumerate(level.goals) if index == frame.goal), ""),
        "dials": instruments.dials(run),
        "levers": instruments.levers(run),
        "channels": [(channel, run.reading(channel.name) or 0) for channel in declaration.channels],
        "faults": [(name, meaning, bool(run.reading(FAULT + name))) for name, meaning in declaration.faults.items()],
        "weathers": WEATHERS,
        "weather": weather_now(level.world.weather, weather),
        "feed": sorted([*feed, *remarks], key=lambda line: line[0])[::-1],
    }
