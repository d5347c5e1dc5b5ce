"""Runs a bogie along rough track at two speeds side by side, and writes each run as Parquet in the current folder."""

import pyarrow.compute
import pyarrow.parquet

import cabtime

simulations = {
    speed_kmh: cabtime.Simulation(
        machine="bogie",
        parameters={
            "level.world.start_speed_kmh": speed_kmh,
            "level.world.hold_speed": True,
            "level.world.track.irregularities": "good",
        },
        keep=["distance_m", "wheelset_shift_m", "l_over_v"],
    )
    for speed_kmh in (60, 180)
}

for second in range(1, 9):
    for sim in simulations.values():
        sim.step_to(second)

for speed_kmh, sim in simulations.items():
    sim.close()
    table = sim.table()
    pyarrow.parquet.write_table(table, f"bogie-{speed_kmh}.parquet")
    print(f"{speed_kmh} km/h: worst L/V {pyarrow.compute.max(table['l_over_v']).as_py():.2f}")
