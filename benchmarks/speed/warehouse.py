"""The scene and the drive: a truck with 2 t, between rows of 50 pallets and 200 fixed boxes, or that many halls."""

from cabtime_levels.catalogue import LIBRARY, load_level
from cabtime_levels.level import Level

ROUND_S = 30
HALL_WIDTH = 16.0  # m
CARRIED = {"name": "carried", "mass_kg": 2000, "size_m": [1.2, 1.2, 0.85], "at_m": [0.95, 0]}


def warehouse(halls, passing_m=2.0):
    """It is marked by the lessons' rubric. The pallets' middles are `passing_m` from the truck's."""
    props, loads = [], []
    for hall in range(halls):
        middle = (hall + 1) // 2 * HALL_WIDTH * (-1) ** hall
        for y in (-6.5, -4.0, 4.0, 6.5):
            props += [{"kind": "stack", "at_m": [1.5 * n - 10, middle + y], "size_m": [1.2, 1, 2]} for n in range(50)]
        for y in (-passing_m, passing_m):
            places = ([1.5 * n - 5, middle + y] for n in range(25))
            loads += [{"name": f"p{len(loads) + n}", "mass_kg": 500, "at_m": at} for n, at in enumerate(places)]
    world = {"size_m": [140, (halls + 1) * HALL_WIDTH], "start": {"at_m": [0, 0]}, "props": props}
    table = load_level("stacking", "study-20").model_dump(mode="json", include={"format", "kind", "machine", "rubric"})
    for mark in table["rubric"]["rules"].values():
        mark |= {"fails": False, "most": None}
    table |= {"title": "Warehouse", "briefing": "", "time_limit_s": 14400}
    return LIBRARY.check(Level, table | {"world": world | {"loads": [CARRIED, *loads[1:]]}}, "warehouse")


def orders(second):
    """The speed [m/s] and the forks' height [m] to go for: up the aisle, a lift, and back."""
    second %= ROUND_S
    speed = 2.0 if 2 <= second < 10 else -2.0 if 20 <= second < 28 else 0.0
    return speed, 2.0 if 12 <= second < 16 else 0.3
