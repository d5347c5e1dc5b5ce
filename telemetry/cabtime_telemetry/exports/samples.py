"""A run's samples. A column with a unit ends in it; Parquet also keeps each column's unit and meaning."""

import io

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from cabtime_core.declaration import Declaration
from cabtime_telemetry.runlog import RunLog

# Controls and poses declare no unit, but those that have one end in it.
_ENDINGS = {"_m_s": "m/s", "_rad": "rad", "_m": "m"}


def sample_table(log: RunLog) -> pa.Table:
    """A row a sample: time, controls, channels, poses, and the score so far."""
    header = log.header
    table = log.table.select(["time_s", *header.declaration.columns])
    times = table["time_s"].to_numpy()
    score = times * 0
    for event in log.events:
        score[times >= event.time_s] += event.points
    table = table.append_column("score", pa.array(score))
    described = descriptions(header.declaration) | {"score": (header.level.rubric.score_kind, "The score so far")}
    fields = [
        field.with_metadata(dict(zip(("unit", "meaning"), described[field.name], strict=True)))
        for field in table.schema
    ]
    machine = "" if header.level.blind else header.level.machine.id
    about = {"run_id": header.run_id, "level": header.level.id, "machine": machine, "driver": header.driver}
    return pa.table(table.columns, schema=pa.schema(fields, about))


def descriptions(declaration: Declaration) -> dict[str, tuple[str, str]]:
    """Each column's unit, which is "1" for a pure number, and its meaning."""
    meanings = {name: f"Pose of the part '{name.partition('.')[0]}'" for name in declaration.columns}
    meanings |= {control.name: control.meaning for control in declaration.controls}
    return {
        "time_s": ("s", "Simulated time"),
        **{name: (_unit(name), meaning) for name, meaning in meanings.items()},
        **{channel.name: (channel.unit or "1", channel.meaning) for channel in declaration.channels},
    }


def samples_as_csv(log: RunLog) -> bytes:
    pyarrow.csv.write_csv(sample_table(log), file := io.BytesIO(), pyarrow.csv.WriteOptions(quoting_header="none"))
    return file.getvalue()


def samples_as_parquet(log: RunLog) -> bytes:
    pyarrow.parquet.write_table(sample_table(log), file := io.BytesIO(), compression="zstd")
    return file.getvalue()


def _unit(name: str) -> str:
    return next((unit for ending, unit in _ENDINGS.items() if name.endswith(ending)), "1")
