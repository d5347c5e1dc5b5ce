"""Users' own glTF models, as machine and level files name them."""

import json
import re
import struct
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from cabtime_core.documents import Library, named_file
from cabtime_core.errors import InputError
from cabtime_core.spec import Fault, Text
from cabtime_core.text import MEGABYTE

MOST_BYTES = 200 * MEGABYTE
MOST_VERTICES = 5_000_000  # of each mesh, as often as it is used

# The magic, the version, the length of the whole file, and the length and the type of its first chunk.
GLB_HEADER = struct.Struct("<4sIII4s")
EXPORT_AGAIN = "Export the model again as binary glTF 2.0 (.glb), with its textures inside and no mesh compression."

_EMBEDDED = re.compile(r"data:[\w/+.-]*;base64,[A-Za-z0-9+/=]*")


def check_model(path: Path) -> None:
    """Refuses what is not a whole .glb, is too large, or would have its loader read another file."""
    contents = _contents(path)
    try:
        links = [part["uri"] for kind in ("buffers", "images") for part in contents.get(kind, ()) if "uri" in part]
        outside = [link for link in links if not _EMBEDDED.fullmatch(link)]
        counts = [abs(accessor["count"]) for accessor in contents.get("accessors", ())]
        meshes = [
            sum(counts[piece["attributes"].get("POSITION", 0)] for piece in mesh["primitives"])
            for mesh in contents.get("meshes", ())
        ]
        vertices = max(sum(meshes[node["mesh"]] for node in contents.get("nodes", ()) if "mesh" in node), *meshes, 0)
    except (AttributeError, LookupError, TypeError):
        raise InputError(path, "", "is damaged", EXPORT_AGAIN) from None
    if outside:
        raise InputError(path, "", f"needs another file, '{outside[0][:60]}'", EXPORT_AGAIN)
    if vertices > MOST_VERTICES:
        raise InputError(path, "", f"is over the limit of {MOST_VERTICES:,} vertices", "Simplify it.")


def _contents(path: Path) -> Any:
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            magic, version, length, listed, _ = GLB_HEADER.unpack(file.read(GLB_HEADER.size).ljust(GLB_HEADER.size))
            if (magic, version) != (b"glTF", 2):
                raise InputError(path, "", "is not a .glb model", EXPORT_AGAIN)
            if size > MOST_BYTES:
                cause = f"is over the limit of {MOST_BYTES // MEGABYTE} MB"
                raise InputError(path, "", cause, "Simplify it, or shrink its textures.")
            if size < length:
                raise InputError(path, "", f"is cut short, at {size} of {length} bytes", EXPORT_AGAIN)
            return json.loads(file.read(min(listed, size)))
    except OSError as error:
        raise InputError(path, "", f"cannot be read ({error.strerror})", "Check the path.") from None
    except (ValueError, RecursionError):
        raise InputError(path, "", "is damaged", EXPORT_AGAIN) from None


def _locate(reference: str, info: ValidationInfo) -> str:
    """The model's full path. A description that comes from a log is not checked against the disk."""
    if not isinstance(info.context, Library):
        return reference
    try:
        check_model(path := named_file(reference, "model", info))
    except InputError as error:
        raise Fault(f"the model '{error.source}' {error.cause}", error.remedy) from None
    return str(path.resolve())


Model = Annotated[Text, AfterValidator(_locate)]
