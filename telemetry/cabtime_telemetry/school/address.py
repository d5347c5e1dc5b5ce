"""Where this computer finds its server."""

import ssl
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from cabtime_core.errors import InputError
from cabtime_core.folders import data_folder, write_whole

if TYPE_CHECKING:
    import httpx

# In the data folder: the server that this station has joined, and the one that is running on this very folder.
JOINED, SERVING = "station.json", "serving.json"

FORMAT = 1
PATIENCE_S = 5.0


class _Versioned(BaseModel):
    format: int = FORMAT


class Address(_Versioned):
    """`public_url` is the server's address as other computers and phones know it."""

    url: str
    public_url: str
    token: str

    def client(self) -> "httpx.Client":
        import httpx  # It is slow to import, and a computer on its own never needs it.

        # The system's certificates take long to load, and plain HTTP has no use for them.
        trusted = ssl.create_default_context() if self.url.startswith("https:") else False
        headers = {"Authorization": f"Bearer {self.token}"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=PATIENCE_S, verify=trusted, trust_env=False)

    def save(self, path: Path) -> None:
        """Whole or not at all, and for this user's eyes only."""
        refuse_newer(path)
        write_whole(path, self.model_dump_json().encode(), mode=0o600)


def refuse_newer(path: Path) -> None:
    """Before an address is read, replaced or deleted. One that is missing or damaged passes."""
    with suppress(OSError, ValidationError):
        if (found := _Versioned.model_validate_json(path.read_bytes()).format) > FORMAT:
            raise InputError(path, "", f"format {found} is newer than this Cabtime reads", "Upgrade Cabtime.")


def read_address(path: Path) -> Address | None:
    refuse_newer(path)
    try:
        return Address.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValidationError):
        raise InputError(path, "", "cannot be read", "Delete it, and join the server again.") from None


def server_address(folder: Path | None = None) -> Address | None:
    folder = folder or data_folder()
    return read_address(folder / JOINED) or read_address(folder / SERVING)
