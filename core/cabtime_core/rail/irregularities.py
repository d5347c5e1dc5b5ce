"""How the two rails stray from their design: seeded from a spectrum, or measured."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from cabtime_core.documents import named_file
from cabtime_core.errors import suggest
from cabtime_core.spec import Fault, NonNegative, Number, Spec, Text
from cabtime_core.tables import read_table
from cabtime_core.units import MM, Floats

COLUMNS = ("distance_m", "left_lateral_mm", "left_vertical_mm", "right_lateral_mm", "right_vertical_mm")
MOST_ROWS = 400_000
MOST_OFFSET_MM, FARTHEST_M = 200, 10_000_000

# The German low and high spectra (ERRI B176): scale factors [m·rad] across and up, and corner frequencies [rad/m].
SPECTRA = {"good": (2.119e-7, 4.032e-7), "bad": (6.125e-7, 1.08e-6)}
CORNER_HIGH, CORNER_LOW, CORNER_CROSS_LEVEL = 0.8246, 0.0206, 0.438
WAVELENGTHS = 3.0, 70.0  # m: ranges D1 and D2 of EN 13848

Offset = Annotated[Number, Field(ge=-MOST_OFFSET_MM, le=MOST_OFFSET_MM)]


class Irregularities(Spec):
    """`measured` track has `rows` of COLUMNS: lateral is to the left, vertical is up. `scale` multiplies any kind."""

    quality: Literal["perfect", "good", "bad", "measured"] = "perfect"
    seed: Annotated[int, Field(strict=True, ge=0, lt=2**32)] = 1
    scale: Annotated[NonNegative, Field(le=10)] = 1.0
    source: Text = ""
    rows: Annotated[tuple[tuple[Number, Offset, Offset, Offset, Offset], ...], Field(max_length=MOST_ROWS)] = ()

    @model_validator(mode="after")
    def _rows_advance(self) -> Self:
        if self.quality == "measured" and (len(self.rows) < 2 or min(np.diff([row[0] for row in self.rows])) <= 0):
            raise Fault("the distances do not rise", "List two or more rows by distance, or name a CSV file.", "rows")
        return self

    def offsets(self, count: int, spacing: float) -> Floats:
        """Rows [m] of left lateral, left vertical, right lateral and right vertical, `spacing` [m] apart."""
        if self.quality == "perfect":
            return np.zeros((count, 4))
        if self.quality == "measured":
            return self.scale * _measured(np.array(self.rows), np.arange(count, dtype=float) * spacing)
        return self.scale * _seeded(*SPECTRA[self.quality], count, spacing, np.random.default_rng(self.seed))


def _seeded(across: float, up: float, count: int, spacing: float, random: np.random.Generator) -> Floats:
    """Sums of sines with random phases. They repeat after `count` rows, so that a loop has no joint."""
    frequency = math.tau * np.fft.rfftfreq(count, spacing)
    shape = CORNER_HIGH**2 / ((frequency**2 + CORNER_LOW**2) * (frequency**2 + CORNER_HIGH**2))
    shape *= (frequency >= math.tau / WAVELENGTHS[1]) & (frequency <= math.tau / WAVELENGTHS[0])
    short = frequency**2 / (frequency**2 + CORNER_CROSS_LEVEL**2)

    def wave(density: Floats) -> Floats:
        amplitude = np.sqrt(2 * density * frequency[1])
        return np.fft.irfft(amplitude * np.exp(1j * random.uniform(0, math.tau, len(density))), count) * count / 2

    alignment, level, tilt = wave(across * shape), wave(up * shape), wave(up * shape * short)
    return np.column_stack([alignment, level + tilt, alignment, level - tilt])


def _measured(rows: Floats, distances: Floats) -> Floats:
    """Beyond the rows, the rails ease back to their design."""
    from scipy.interpolate import PchipInterpolator

    ease = WAVELENGTHS[1] / 2
    rows = np.vstack([(rows[0, 0] - ease, 0, 0, 0, 0), rows, (rows[-1, 0] + ease, 0, 0, 0, 0)])
    return PchipInterpolator(rows[:, 0], rows[:, 1:] * MM)(distances.clip(rows[0, 0], rows[-1, 0]))


def _resolve(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, str):
        return value
    if value.lower() in (qualities := ("perfect", *SPECTRA)):
        return {"quality": value.lower()}
    if not Path(value).suffix:
        raise Fault(f"'{value}' is unknown", suggest(value, qualities))
    table = read_table(named_file(value, "table", info), COLUMNS, MOST_ROWS)
    distances = table.rising(COLUMNS[0], within=(-FARTHEST_M, FARTHEST_M))
    offsets = [table.numbers(column, within=(-MOST_OFFSET_MM, MOST_OFFSET_MM)) for column in COLUMNS[1:]]
    return {"quality": "measured", "source": table.path.name, "rows": np.column_stack([distances, *offsets]).tolist()}


NamedIrregularities = Annotated[Irregularities, BeforeValidator(_resolve)]
