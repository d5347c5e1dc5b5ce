"""Users' own glTF models, as machine and level files name them."""

import struct
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from cabtime_core.documents import Library
from cabtime_core.errors import suggest
from cabtime_core.spec import Fault, Text
from cabtime_core.text import MEGABYTE, neighbours

MOST_BYTES = 200 * MEGABYTE
GLB_HEADER = struct.Struct("<4sII")  # magic, version, length of the whole file
EXPORT_AGAIN = "Export the model again as binary glTF 2.0 (.glb), without mesh compression."


def _locate(reference: str, info: ValidationInfo) -> str:
    """The full path of a whole .glb. A description that comes from a log is not checked against the disk."""
    if not isinstance(info.context, Library):
        return reference
    path = info.context.folder / reference
    try:
        with path.open("rb") as file:
            header, size = file.read(GLB_HEADER.size), path.stat().st_size
    except FileNotFoundError:
        raise Fault(f"there is no model '{path}'", suggest(path.name, neighbours(path))) from None
    except (OSError, ValueError) as error:
        raise Fault(f"the model '{path}' cannot be read ({error})", "Check the path.") from None
    magic, version, length = GLB_HEADER.unpack(header.ljust(GLB_HEADER.size))
    if (magic, version) != (b"glTF", 2):
        raise Fault(f"'{path}' is not a .glb model", EXPORT_AGAIN)
    if size < length:
        raise Fault(f"the model '{path}' is cut short, at {size} of {length} bytes", EXPORT_AGAIN)
    if size > MOST_BYTES:
        raise Fault(f"the model '{path}' is over {MOST_BYTES // MEGABYTE} MB", "Simplify it, or shrink its textures.")
    return str(path.resolve())


Model = Annotated[Text, AfterValidator(_locate)]
