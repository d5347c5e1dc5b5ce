"""Finds and reads gettext translations: `<language>.po` in the data folder's `translations`.

Babel is imported only where it is used: it is slow to load, and English needs none of it.
"""

import gettext
import io
import re
from pathlib import Path
from typing import TYPE_CHECKING

from cabtime_core.errors import InputError
from cabtime_core.folders import data_folder
from cabtime_core.text import MEGABYTE, listed, read_text

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

MOST_BYTES = 5 * MEGABYTE
PLURALS_TRIED = 200

_MEND = "Mend it in a .po editor."


def translations_folder() -> Path:
    return data_folder() / "translations"


def translations() -> dict[str, Path]:
    return {path.stem: path for path in listed(translations_folder(), ".po")}


def read_po_file(path: Path) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    # The text is decoded already, whatever its header says.
    text = re.sub(r"(?i)charset=[\w-]+", "charset=UTF-8", read_text(path, MOST_BYTES), count=1)
    try:
        return read_po(io.BytesIO(text.encode()), abort_invalid=True)
    except Exception as error:  # Babel checks little, so damage surfaces as any kind of error.
        place = f"line {error.lineno + 1}" if isinstance(error, PoFileError) else ""
        raise InputError(path, place, "not as gettext writes it", _MEND) from None


def read_translation(path: Path) -> tuple[gettext.GNUTranslations, list[str]]:
    """The catalogue, and the English texts that it translates."""
    from babel.messages.mofile import write_mo

    catalogue, originals = read_po_file(path), []
    for message in catalogue:
        if not message.id or message.fuzzy:
            continue
        english, translated = _forms(message.id), _forms(message.string or "")
        if stray := _placeholders(translated) - _placeholders(english):
            remedy = "Keep what is in braces as it is in the English."
            raise InputError(path, f"line {message.lineno}", f"the English has no {min(stray)}", remedy)
        originals += english[:1] if translated[0] else []
    try:
        write_mo(compiled := io.BytesIO(), catalogue)
        translation = gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))
        for count in range(PLURALS_TRIED):
            translation.plural(count)  # type: ignore[attr-defined]
    except (ValueError, LookupError, ArithmeticError):
        raise InputError(path, "the header", "its Plural-Forms cannot be worked out", _MEND) from None
    return translation, originals


def _forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def _placeholders(texts: list[str]) -> set[str]:
    """A lone brace counts as one, since it would break the filling in."""
    return {found for text in texts for found in re.findall(r"\{[^{}]*\}|[{}]", text)}
