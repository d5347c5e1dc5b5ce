"""Finds and reads gettext translations: `<language>.po` in the data folder's `translations`."""

import gettext
import io
import re
from pathlib import Path

from cabtime_core.errors import InputError
from cabtime_core.folders import data_folder
from cabtime_core.text import MEGABYTE, read_text

MOST_BYTES = 5 * MEGABYTE


def translations() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder() / "translations").glob("*.po"))}


def read_translation(path: Path) -> tuple[gettext.GNUTranslations, list[str]]:
    """The catalogue, and the English texts that it translates."""
    # Babel is slow to import, and English needs none of it.
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import PoFileError, read_po

    try:
        # The text is decoded already, whatever its header says.
        text = re.sub(r"charset=[\w-]+", "charset=UTF-8", read_text(path, MOST_BYTES), count=1)
        catalogue = read_po(io.BytesIO(text.encode()), abort_invalid=True)
    except (PoFileError, ValueError) as error:
        raise InputError(path, "", f"not a gettext file ({error})", "Save it again from a .po editor.") from None
    originals = []
    for message in catalogue:
        if not message.id or message.fuzzy:
            continue
        english, translated = _forms(message.id), _forms(message.string or "")
        if stray := _placeholders(translated) - _placeholders(english):
            remedy = "Keep what is in braces as it is in the English."
            raise InputError(path, f"line {message.lineno}", f"the English has no {min(stray)}", remedy)
        originals += english[:1] if translated[0] else []
    compiled = io.BytesIO()
    write_mo(compiled, catalogue)
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue())), originals


def _forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    return [text] if isinstance(text, str) else list(text)


def _placeholders(texts: list[str]) -> set[str]:
    """A lone brace counts as one, since it would break the filling in."""
    return {found for text in texts for found in re.findall(r"\{[^{}]*\}|[{}]", text)}
