"""Every sound, at its own pitch. The figures are estimates: none is fitted to a recording of a real machine."""

from cabtime_game.sound.synthesis import (
    Wave,
    beeps,
    blend,
    burst,
    flutter,
    harmonics,
    noise,
    pulses,
    ring,
    series,
    tones,
)

# The pitch [Hz] of the strongest line at a rate of 1.
GEAR_HZ = 600.0
PUMP_HZ = 360.0
HORN_HZ = 420.0
ALARM_HZ = 1250.0
TRAIN_HORN_HZ = 311.0, 370.0
SQUEAL_HZ = 2850.0

# A four-cylinder four-stroke at 1500 rev/min.
FIRING_HZ = 50.0
# A twelve-cylinder four-stroke at 600 rev/min.
DIESEL_HZ = 60.0
VIGILANCE_HZ, WARNING_HZ = 1560.0, 440.0


def loops() -> dict[str, Wave]:
    hiss, rush, rumble = noise(4500, 1.1), noise(1000, 1.5), noise(110, 1.3)
    # A gear mesh with the sidebands of its shaft, over the motor's own lower orders.
    mesh = {1 / 6: 0.3, 1 / 3: 0.2, 0.5: 0.15, 0.945: 0.14, 1: 1, 1.055: 0.18, 2: 0.35, 2.67: 0.2, 3: 0.1, 4: 0.05}
    cylinders = 1.0, 0.72, 0.9, 0.62
    exhaust = {FIRING_HZ / 2: 0.25, FIRING_HZ * 1.5: 0.25} | harmonics(FIRING_HZ, 1200, 1.15, formant=150)
    beat = pulses(DIESEL_HZ, 0.012, (1, 0.7, 0.85, 0.6, 0.95, 0.65))
    low_note, high_note = (tones(harmonics(hz, 5000, 1.1, formant=1000), 0.001) for hz in TRAIN_HORN_HZ)
    return {
        "gears": tones({GEAR_HZ * order: level for order, level in mesh.items()}, 0.006),
        "inverter": tones({3900: 0.4, 4000: 1, 4100: 0.4}, 0.001),
        "exhaust": blend((1, tones(exhaust, 0.015)), (0.5, noise(250, 1.3) * pulses(FIRING_HZ, 0.008, cylinders))),
        "knock": blend((1, noise(2300, 1.2) * pulses(FIRING_HZ, 0.003, cylinders)), (0.3, rush)),
        "pump": tones({PUMP_HZ / 9: 0.2, PUMP_HZ / 3: 0.3} | harmonics(PUMP_HZ, 2500, 1.7), 0.006),
        "pump_strain": blend((1, tones(harmonics(PUMP_HZ, 5000, 0.7, formant=1400), 0.008)), (0.35, rush)),
        "relief": blend((1, tones({2100: 1, 3170: 0.35, 4200: 0.3}, 0.02) * flutter(30, 0.25)), (0.8, hiss)),
        "oil": blend((1, noise(2000, 1.2) * flutter(15, 0.15))),
        "chain": blend((1, noise(2400, 0.9) * pulses(24, 0.008, (1, 0.5, 0.8, 0.4, 0.9, 0.6))), (0.8, rumble)),
        "tyres": blend((1, rumble * flutter(5, 0.2)), (0.5, noise(500, 1.6))),
        "scrub": blend((1, tones({880: 1, 1320: 0.3, 1760: 0.4}, 0.04) * flutter(12, 0.5)), (0.7, rush)),
        "scrape": blend((1, noise(420, 1.4) * flutter(28, 0.6)), (0.5, noise(2000, 1.2) * flutter(60, 0.6))),
        "horn": tones(harmonics(HORN_HZ, 7000, 1.0, formant=2500), 0.001),
        "alarm": tones({ALARM_HZ: 1, 2 * ALARM_HZ: 0.12, 3 * ALARM_HZ: 0.15}) * beeps(1.25, 0.38),
        "traction": tones({300: 0.5, 600: 1, 900: 0.25, 1200: 0.4, 1800: 0.2, 2400: 0.08}, 0.004),
        "carrier": tones({700: 0.5, 750: 0.25, 800: 0.5, 1450: 0.4, 1550: 0.4, 2250: 0.12}, 0.001),
        "rumble": blend((1, rumble * flutter(2.5, 0.18)), (0.65, noise(330, 1.0))),
        "rolling": blend((1, noise(750, 1.4) * flutter(6, 0.1))),
        "girders": blend((1, tones({63: 1, 94: 0.8, 141: 0.7, 205: 0.5, 310: 0.3}, 0.08)), (0.5, rumble)),
        "wind": blend((1, noise(1500, 1.8) * flutter(0.8, 0.15))),
        "squeal": blend(
            (1, tones({SQUEAL_HZ: 1, 2 * SQUEAL_HZ: 0.15}, 0.002) * flutter(2, 0.6)),
            (0.5, tones({1720: 0.6, 4130: 1}, 0.002) * flutter(1.5, 0.8)),
        ),
        "grinding": blend((1, noise(3200, 1.2) * flutter(10, 0.4))),
        "brakes": blend((1, noise(1300, 1.0) * flutter(8, 0.2)), (0.35, tones({1130: 1, 2260: 0.3}, 0.004))),
        "air": hiss,
        "train_horn": blend((1, low_note), (0.9, high_note), (0.06, rush)),
        "overspeed": tones({940: 1, 1880: 0.2, 2820: 0.1}) * beeps(3, 0.14),
        "emergency": tones({520: 1, 1560: 0.25, 2600: 0.1}) * beeps(1, 0.5),
        "diesel": blend((1, tones(harmonics(DIESEL_HZ, 900, 1.1, formant=110), 0.012)), (0.7, noise(180, 1.4) * beat)),
        "diesel_clatter": blend((1, noise(1400, 1.3) * beat), (0.3, rush)),
        "turbo": blend((1, tones({2400: 1, 4800: 0.15}, 0.01)), (0.5, hiss)),
        "compressor": blend((1, noise(330, 1.2) * pulses(14, 0.02, (1, 0.6))), (0.3, tones({98: 1, 196: 0.5}))),
        "spin": blend((1, tones({640: 1, 1280: 0.5, 1920: 0.3}, 0.03) * flutter(18, 0.5)), (0.6, noise(2600, 1.2))),
        "slide": blend((1, noise(1900, 1.0) * flutter(40, 0.5)), (0.5, tones({1480: 1, 2960: 0.3}, 0.015))),
        "vigilance": tones({VIGILANCE_HZ: 1, 2 * VIGILANCE_HZ: 0.15}) * beeps(5, 0.1),
        "signal_warning": tones(harmonics(WARNING_HZ, 3000, 1.0), 0.001),
        "door_alarm": tones({1900: 1}) * beeps(4, 0.12),
        "ballast": blend((1, rumble * flutter(14, 0.6)), (0.7, rush * flutter(35, 0.8))),
        "cab": blend((1, noise(260, 2.0)), (0.4, tones({100: 1, 200: 0.4, 300: 0.25}))),
        "outdoors": blend((1, noise(220, 2.2) * flutter(0.5, 0.2))),
        "rain": blend((1, noise(3500, 1.6) * flutter(250, 0.6)), (0.4, rush)),
    }


def strikes() -> dict[str, Wave]:
    crack, crunch, thud = burst(noise(2200, 1.5), 0.012), burst(noise(600, 1.5), 0.04), burst(noise(85, 1.2), 0.07)
    plate = ring(
        {143: (0.8, 0.16), 317: (1, 0.2), 529: (0.7, 0.16), 871: (0.6, 0.13), 1319: (0.4, 0.1), 2153: (0.3, 0.06)}
    )
    steel = series((0, 1, plate), (0, 0.7, crack), (0, 1, thud))
    boards = ring({118: (1, 0.05), 207: (0.8, 0.04), 390: (0.6, 0.025), 735: (0.4, 0.015)})
    click = series((0, 1, ring({1150: (1, 0.006), 2700: (0.6, 0.004), 240: (0.6, 0.012)})), (0, 0.4, crack))
    wheel = ring({72: (0.8, 0.06), 155: (0.7, 0.04), 330: (0.8, 0.035), 560: (0.6, 0.025), 980: (0.4, 0.02)})
    return {
        "steel": steel,
        "wood": series((0, 1, boards), (0, 0.6, crunch), (0, 0.6, thud), (0.045, 0.3, boards)),
        "crash": series(
            (0, 1, burst(noise(70, 1.6), 0.4)),
            (0, 0.7, burst(noise(1100, 1.8) * flutter(25, 0.8), 0.3)),
            *((start, level, steel) for start, level in ((0, 0.8), (0.17, 0.4), (0.41, 0.25))),
        ),
        "click": click,
        "ratchet": series(*((0.04 * tooth, 0.5 + 0.1 * tooth, click) for tooth in range(6))),
        "joint": series((0, 1, wheel), (0, 0.8, crunch), (0, 0.3, crack)),
        "coupler": series(
            (0, 1, thud), (0, 0.7, ring({190: (1, 0.09), 430: (0.8, 0.07), 910: (0.5, 0.04)})), (0, 0.4, crack)
        ),
        "air_dump": burst(noise(2600, 1.7), 0.45, attack=0.015),
        "goal": _chime(784),
        "reward": _chime(784, 1175),
        "penalty": _chime(311, 233, bright=0.6),
        "failure": _chime(392, 311, 262, 196, pace=0.2, bright=0.5),
    }


def _chime(*notes: float, pace: float = 0.11, bright: float = 0.2) -> Wave:
    bars = (ring({hz: (1, 0.2), 2 * hz: (bright, 0.12), 3 * hz: (bright / 2, 0.07)}) for hz in notes)
    return series(*((index * pace, 1, bar) for index, bar in enumerate(bars)))
