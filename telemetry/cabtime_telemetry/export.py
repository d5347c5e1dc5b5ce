"""A run's samples for other programs. Each column's name ends in its unit."""

from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from cabtime_core.errors import InputError
from cabtime_telemetry.runlog import RunLog

ExportFormat = Literal["csv", "parquet"]


def export(log: RunLog, form: ExportFormat, path: Path) -> None:
    """A row a sample: time, controls, channels, poses, and the score so far."""
    table = log.table.select(["time_s", *log.header.declaration.columns]).replace_schema_metadata()
    times = table["time_s"].to_numpy()
    score = times * 0
    for event in log.events:
        score[times >= event.time_s] += event.points
    table = table.append_column("score", pa.array(score))
    try:
        with path.open("wb") as file:
            if form == "csv":
                pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(quoting_header="none"))
            else:
                pyarrow.parquet.write_table(table, file, compression="zstd")
    except OSError as error:
        raise InputError(path, "", f"cannot be written ({error.strerror})", "Name another place.") from None
