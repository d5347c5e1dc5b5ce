"""How far a forklift needs to stop from 3 m/s: on a dry floor, on a slippery one, and with worn brakes."""

import cabtime


def braking_distance_m(friction: float, fault: str | None = None) -> float:
    with cabtime.Simulation(machine="four-wheel-20", parameters={"level.world.friction": friction}) as sim:
        if fault:
            sim.set_fault(fault)
        sim.set_controls(parking_brake=0, direction=1, throttle=1)
        sim.run(until=lambda sim: sim.read("speed_m_s") > 3, within_s=60)
        start_m = sim.read("chassis.x_m")
        sim.set_controls(throttle=0, brake=1)
        sim.run(until=lambda sim: sim.read("speed_m_s") < 0.01, within_s=60)
        return sim.read("chassis.x_m") - start_m


print(f"dry: {braking_distance_m(0.8):.2f} m")
print(f"slippery: {braking_distance_m(0.2):.2f} m")
print(f"worn brakes: {braking_distance_m(0.8, 'weak_brake'):.2f} m")
