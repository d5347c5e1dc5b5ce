"""What an instructor writes about a run."""

from cabtime_core.errors import InputError

LONGEST_NOTE = 2000


def written(text: str, field: str) -> str:
    text = text.replace("\r\n", "\n").strip()
    if not 0 < len(text) <= LONGEST_NOTE:
        raise InputError(field, "", f"it has {len(text)} characters", f"Write from 1 to {LONGEST_NOTE}.")
    return text
