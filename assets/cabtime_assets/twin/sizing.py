"""Sizes what a data sheet does not tell, and fills in the machine file.

Parts are those of a typical truck, scaled so that they are stressed and ring alike: with λ the ratio of sizes, masses
and forces go as λ³, torques as λ⁴, moments of inertia as λ⁵, springs as λ² and dampers as λ^2.5.
"""

import json
import math
from pathlib import Path
from typing import Any

from cabtime_assets.twin.layout import ROLLING_RESISTANCE, Layout, lay_out
from cabtime_assets.twin.sheet import RANGES, REAR_TRACKS, Sheet
from cabtime_core.units import GRAVITY, KW, LITRE_PER_MIN, MM, MPA

TEMPLATE = Path(__file__).with_name("machine.toml.in")

TYPICAL_CAPACITY = 2000.0  # kg
# A sheet gives the drive motors' power for an hour; they give this much more for as long as it takes to accelerate.
PEAK_OVER_RATED = 1.6

# Pressures [Pa] that hold the rated load. The free lift's is the lower, so it rises first.
FREE_LIFT_PRESSURE, STAGE_PRESSURE = 14.5 * MPA, 16.5 * MPA
FREE_LIFT_SHARE = 0.48
EMPTY_LIFT_SPEED, LADEN_LIFT_SPEED = 0.6, 0.42  # m/s
PUMP_EFFICIENCY = 0.85
TILT_SPEED = math.radians(4)  # a second

# Name, share of the chassis's mass, place behind the front axle in wheelbases, and height in the typical truck [m].
CHASSIS_LUMPS = (("frame", 0.3, 0.33, 0.75), ("battery", 0.35, 0.55, 0.52), ("counterweight", 0.35, 0.98, 0.6))


def machine_file(sheet: Sheet) -> str:
    """The text of a commented machine file."""
    layout = lay_out(sheet)
    values = _body(sheet, layout) | _wheels(layout) | _mast(sheet, layout)
    values |= _chassis_masses(sheet, layout, values) | _circuit(sheet, layout, values)
    sources = {column.rpartition("_")[0]: "sheet" if column in sheet.figures else "estimate" for column in RANGES}
    as_given = values["rear_track"] == layout.rear_track and REAR_TRACKS[0] not in sheet.missing
    sources["track_rear"] = "sheet" if as_given else "estimate"
    axle_loads = any(column.endswith(("front_kg", "rear_kg")) for column in sheet.figures)
    sources["balance"] = "the sheet's axle loads" if axle_loads else "an estimate of the axle loads"
    return TEMPLATE.read_text(encoding="utf-8").format(source=sources, **{key: _toml(values[key]) for key in values})


def _body(sheet: Sheet, layout: Layout) -> dict[str, Any]:
    figures, size = sheet.figures, layout.scale
    kind = "three-wheel" if layout.three_wheel else "four-wheel"
    name = "".join(filter(str.isprintable, sheet.model[:80]))
    # The driver is the same size in every truck, so the cab grows far less than the rest.
    rise = max(0.6 * (size - 1), 0.0)
    return {
        "title": json.dumps(f"{name}: {figures['capacity_kg'] / 1000:g} t {kind} electric", ensure_ascii=False),
        "capacity": figures["capacity_kg"],
        "load_centre": figures["load_centre_mm"] * MM,
        "wheelbase": layout.wheelbase,
        "overhang": layout.overhang,
        "width": layout.width,
        "clearance": 0.1 * max(size, 1),
        "hood": 0.98 + rise,
        "guard": 2.04 + rise,
        "eye": (-min(0.577 * layout.wheelbase, 0.42 + 0.3 * layout.wheelbase), 0, 1.71 + rise),
        "lock": layout.lock_deg,
        "steering": f"torque_n_m = {900 * size**4:.0f}" if layout.three_wheel else "pivot_stop_deg = 3",
        "top_speed": layout.top_speed_kmh,
        "wheel_torque": 1400 * size**4,
        "power": PEAK_OVER_RATED * layout.motor_kw,
        "stall_loss": 1.5 * size**3,
        "service_brake": 2000 * size**4,
        "parking_brake": 1600 * size**4,
        "battery_capacity": round(30 * size**3),
    }


def _wheels(layout: Layout) -> dict[str, Any]:
    size = layout.scale
    values: dict[str, Any] = {}
    # A single rear wheel is two halves side by side.
    rear_width = 0.14 * size if layout.rear_track > 0.14 * size else 0.09 * size
    rear_track = max(layout.rear_track, rear_width)
    for name, track, radius, width, inertia, spring, damper, slip, cornering in (
        ("front", layout.front_track, 0.23, min(layout.width - layout.front_track, 0.3 * size), 5, 2000, 18, 200, 140),
        ("rear", rear_track, 0.19, rear_width, 0.4, 1500, 14, 90, 80),
    ):
        values[f"{name}_track"] = track
        values[f"{name}_tyres"] = "\n".join(
            f"{key} = {_toml(value)}"
            for key, value in {
                "tyre_radius_m": radius * size,
                "tyre_width_m": width,
                "wheel_inertia_kg_m2": inertia * size**5,
                "vertical_stiffness_kn_m": spring * size**2,
                "vertical_damping_kn_s_m": damper * size**2.5,
                "slip_stiffness_kn": slip * size**3,
                "cornering_stiffness_kn_rad": cornering * size**3,
                "relaxation_length_m": 0.12 * size,
                "rolling_resistance": ROLLING_RESISTANCE,
            }.items()
        )
    return values | {
        "axle": _block(110 * size**3, (0, 0, 0), (0.38 * size, 1.3 * rear_track + rear_width, 0.38 * size))
    }


def _mast(sheet: Sheet, layout: Layout) -> dict[str, Any]:
    figures, size = sheet.figures, layout.scale
    strength, lift = figures["capacity_kg"] / TYPICAL_CAPACITY, figures.get("lift_mm", 3000) * MM
    height, width = lift / 2 + 0.55 * size, 0.62 * layout.width
    pivot, rail = max(layout.heel - 0.215 * size, 0.05), strength**0.8 * height
    blade = max(1.15, 1.9 * figures["load_centre_mm"] * MM), 0.1 * strength**0.4, 0.04 * strength**0.35
    return {
        "pivot": (pivot, 0.15 * size),
        "mast_height": height,
        "mast_width": width,
        "mast_depth": 0.16 * size,
        "tilt_forward": figures.get("tilt_fwd_deg", 6),
        "tilt_back": figures.get("tilt_back_deg", 7),
        "tilt_arm": 0.55 * size,
        "free_lift": FREE_LIFT_SHARE * lift,
        "stage_lift": (1 - FREE_LIFT_SHARE) * lift,
        "outer": _block(92 * rail, (0, 0, 0.45 * height), (0.16 * size, width, height)),
        "stage": _block(70 * rail, (0.04, 0, 0.45 * height), (0.16 * size, width, height)),
        "heel": (layout.heel, blade[2] + 0.02),
        "blade": blade,
        "spacing": 0.56 * max(size, 1),
        "carriage_width": 0.88 * layout.width,
        "carriage": _block(165 * strength, (0.15, 0, 0.15 * size), (blade[0], 0.88 * layout.width, 1.0)),
    }


def _chassis_masses(sheet: Sheet, layout: Layout, parts: dict[str, Any]) -> dict[str, Any]:
    """What is left of the service weight, placed together so as to give the truck its centre of gravity."""
    weight, wheelbase, size = sheet.figures["service_weight_kg"], layout.wheelbase, layout.scale
    origins = {"axle": -wheelbase, "outer": parts["pivot"][0], "stage": parts["pivot"][0], "carriage": layout.heel}
    rest = weight - sum(parts[name]["mass_kg"] for name in origins)
    moment = weight * layout.centre_x
    moment -= sum(parts[name]["mass_kg"] * (x + parts[name]["centre_m"][0]) for name, x in origins.items())
    if rest <= 0 or -moment / rest > wheelbase + layout.overhang / 2:
        raise sheet.refuse("service_weight_kg", "is too little to balance a mast for this capacity_kg and lift_mm")
    shift = moment / rest + wheelbase * sum(share * back for _, share, back, _ in CHASSIS_LUMPS)
    block = 0.5 * wheelbase, 0.9 * layout.width, 0.7 * size
    return {
        name: _block(share * rest, (shift - back * wheelbase, 0, height * size), block)
        for name, share, back, height in CHASSIS_LUMPS
    }


def _circuit(sheet: Sheet, layout: Layout, parts: dict[str, Any]) -> dict[str, Any]:
    figures = sheet.figures
    strength = figures["capacity_kg"] / TYPICAL_CAPACITY
    lifted = (figures["capacity_kg"] + parts["carriage"]["mass_kg"]) * GRAVITY
    free_area = 2 * lifted / FREE_LIFT_PRESSURE
    main_area = (lifted + parts["stage"]["mass_kg"] * GRAVITY) / STAGE_PRESSURE / 2
    flow = EMPTY_LIFT_SPEED / 2 * free_area / LITRE_PER_MIN
    # As wide as the typical truck's 70 mm cylinders are for its load's moment.
    moment = strength * (layout.heel + figures["load_centre_mm"] * MM) / 0.84
    tilt_area = math.pi / 4 * 0.07**2 * moment / layout.scale
    tilt_flow = 2 * tilt_area * parts["tilt_arm"] * TILT_SPEED / LITRE_PER_MIN
    return {
        "volume": max(strength, 0.5),
        "small_volume": 0.6 * max(strength, 0.5),
        "flow": flow,
        "pump_leakage": 0.0008 * flow,
        "pump_power": figures.get("lift_motor_kw", lifted * LADEN_LIFT_SPEED / PUMP_EFFICIENCY**2 / KW),
        "pump_efficiency": PUMP_EFFICIENCY,
        "forward_demand": min(tilt_flow / flow, 1),
        "back_demand": min(0.75 * tilt_flow / flow, 1),
        "lowering_flow": 0.9 * flow,
        "cap_flow": tilt_flow,
        "cap_limit": 1.1 * tilt_flow,
        "rod_flow": 0.75 * tilt_flow,
        "rod_limit": 0.825 * tilt_flow,
        "seal_flow": 0.02 * flow,
        "free_bore": _bore_mm(free_area),
        "free_friction": 150 * strength,
        "free_damping": 3000 * strength,
        "main_bore": _bore_mm(main_area),
        "main_friction": 60 * strength,
        "main_damping": 600 * strength,
        "cushion": 60000 * strength,
        "tilt_bore": _bore_mm(tilt_area),
        "tilt_rod": _bore_mm(tilt_area) / 2,
        "tilt_friction": 400 * strength,
        "tilt_damping": 40000 * strength,
    }


def _bore_mm(area: float) -> float:
    return round(math.sqrt(4 * area / math.pi) / MM, 1)


def _block(mass: float, centre: tuple[float, ...], size: tuple[float, ...]) -> dict[str, Any]:
    """A lump with the inertia of an even block."""
    inertia = tuple(mass / 12 * (sum(side**2 for side in size) - side**2) for side in size)
    return {"mass_kg": mass, "centre_m": centre, "inertia_kg_m2": inertia}


def _toml(value: Any) -> str:
    """Text goes in as it is, and numbers to four figures."""
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {_toml(item)}' for key, item in value.items())} }}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_toml, value))}]"
    return value if isinstance(value, str) else f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
