"""A finished log as Parquet. Channels and poses are decimals, which pack as the differences of whole numbers."""

import zlib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cabtime_core.declaration import Declaration
from cabtime_core.resolution import Rounding, places
from cabtime_core.units import STEPS_PER_SECOND, Floats
from cabtime_telemetry.header import CHECKSUM_KEY, ENDING_KEY, HEADER_KEY
from cabtime_telemetry.stream import LISTS, Batch, LogReader

# A row group is a minute, or less where that would hold more values than this. It is the most that is ever unpacked.
PAGE_SAMPLES, PAGE_VALUES = 6000, 3_000_000

DIGITS = 18  # the most that Parquet keeps in 64 bits
TIME_PLACES = 3


def packed(reader: LogReader) -> bytes:
    declaration = reader.header.declaration
    kinds = [pa.float64()] * len(declaration.controls) + [pa.decimal128(DIGITS, each) for each in places(declaration)]
    own = dict(zip(declaration.columns, kinds, strict=True))
    schema = pa.schema({"step": pa.int64(), "time_s": pa.decimal128(DIGITS, TIME_PLACES), **own, **LISTS})
    whole = [field.name for field in schema if pa.types.is_decimal(field.type) or field.name == "step"]
    with pq.ParquetWriter(
        file := pa.BufferOutputStream(),
        schema,
        compression="zstd",
        use_dictionary=False,
        column_encoding=dict.fromkeys([*whole, "inputs.list.element.step"], "DELTA_BINARY_PACKED"),
        store_decimal_as_integer=True,
        store_schema=False,
        write_statistics=False,
        write_page_checksum=True,
    ) as writer:
        for batches in _pages(reader):
            writer.write_table(_table(batches, declaration, schema))
        about = {
            HEADER_KEY: reader.header.model_dump_json().encode(),
            ENDING_KEY: reader.ending.model_dump_json().encode(),
        }
        writer.add_key_value_metadata(about | {CHECKSUM_KEY: _checksum(about)})
    return file.getvalue().to_pybytes()


def is_sound(metadata: pq.FileMetaData, declaration: Declaration) -> bool:
    """Parquet checks its pages, but not its footer. A file that another program wrote may have floats, and no sum."""
    about, schema = metadata.metadata, metadata.schema.to_arrow_schema()
    return (
        metadata.num_rows > 0
        and about.get(CHECKSUM_KEY) in (None, _checksum(about))
        and schema.names == ["step", "time_s", *declaration.columns, *LISTS]
        and all(pa.types.is_decimal128(kind) or pa.types.is_float64(kind) for kind in schema.types[1 : -len(LISTS)])
    )


def numbers(column: pa.ChunkedArray) -> Floats:
    """A column of numbers as they were in the samples. Arrow's own cast is not exact."""
    if not pa.types.is_decimal128(column.type):
        return column.to_numpy()
    counts = [np.frombuffer(chunk.buffers()[1], "<i8")[2 * chunk.offset :: 2][: len(chunk)] for chunk in column.chunks]
    return np.concatenate([np.zeros(0, int), *counts]) / float(10**column.type.scale)


def _checksum(about: Mapping[bytes, bytes]) -> bytes:
    return str(zlib.crc32(about[HEADER_KEY] + about[ENDING_KEY])).encode()


def _pages(reader: LogReader) -> Iterator[list[Batch]]:
    most, page, rows = min(PAGE_SAMPLES, PAGE_VALUES // len(reader.header.declaration.columns)), [], 0
    for batch in reader.batches():
        page.append(batch)
        if (rows := rows + len(batch.values)) >= most:
            yield page
            page, rows = [], 0
    if page:
        yield page


def _table(batches: Sequence[Batch], declaration: Declaration, schema: pa.Schema) -> pa.Table:
    rest, controls = pa.Table.from_batches([batch.rest for batch in batches]), len(declaration.controls)
    values = np.vstack([batch.values for batch in batches]).T
    times = rest["step"].to_numpy() * (10**TIME_PLACES / STEPS_PER_SECOND)
    counts = (
        np.rint(column * scale) for column, scale in zip(values[controls:], Rounding(declaration).scales, strict=True)
    )
    kinds = schema.types[2 + controls :]
    columns = [rest["step"], _decimals(times, schema.field("time_s").type), *np.ascontiguousarray(values[:controls])]
    return pa.table([*columns, *map(_decimals, counts, kinds), *(rest[name] for name in LISTS)], schema=schema)


def _decimals(counts: Floats, kind: pa.DataType) -> pa.Array:
    low = counts.astype("<i8")
    return pa.Array.from_buffers(kind, len(low), [None, pa.py_buffer(np.column_stack([low, low >> 63]))])
