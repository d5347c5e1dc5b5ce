"""Collects all that a player reads into a gettext catalogue, for a translator."""

import io
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from babel import UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from cabtime_core.errors import InputError, writing
from cabtime_core.folders import write_whole
from cabtime_core.toml_files import read_toml
from cabtime_core.translations import read_po_file, translations_folder

PACKAGES = "cabtime_game", "cabtime_telemetry", "cabtime_levels", "cabtime_sim", "cabtime_assets", "cabtime_core"

# The functions whose arguments are text, and which of them.
KEYWORDS: dict[str, Any] = {"_": None, "N_": None, "ngettext": (1, 2)}

# The keys of TOML files that hold text. Where one holds a table, its keys are the text.
TEXT_KEYS = {"title", "briefing", "story", "ending", "text", "advice", "purpose", "about", "why"}
TEXT_KEYS |= {"low", "high", "marks", "options"}


def write_translation(language: str, own_files: Sequence[Path] = ()) -> tuple[Path, int]:
    """Starts the language's file or brings it up to date. Returns it, and how many texts are still English."""
    try:
        catalogue = Catalog(language, fuzzy=False, project="Cabtime", header_comment="")
        if catalogue.locale is None:
            raise ValueError
    except (UnknownLocaleError, ValueError):
        raise InputError(language, "", "is not a language's code", "Write it like de, fi or pt_BR.") from None
    path = translations_folder() / f"{language}.po"
    catalogue = read_po_file(path) if path.exists() else catalogue
    catalogue.update(template(own_files), no_fuzzy_matching=True)
    write_po(written := io.BytesIO(), catalogue)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, written.getvalue())
    return path, sum(not any(message.string or "") for message in catalogue if message.id)


def template(own_files: Sequence[Path] = ()) -> Catalog:
    catalogue = Catalog()
    for package in PACKAGES:
        folder = Path(str(files(package)))
        for path in sorted(folder.rglob("*")):
            for text in _texts(path):
                catalogue.add(text, locations=[(path.relative_to(folder.parent).as_posix(), 0)])
    for path in own_files:
        for text in _in_table(read_toml(path)[0]):
            catalogue.add(text, locations=[(path.name, 0)])
    return catalogue


def _texts(path: Path) -> Iterator[str | tuple[str, ...]]:
    if path.suffix == ".toml":
        yield from _in_table(read_toml(path)[0])
    elif path.suffix == ".py" or (path.suffix == ".html" and path.parent.name == "debrief"):
        method = "python" if path.suffix == ".py" else "jinja2"
        yield from (found[1] for found in extract_from_file(method, path, KEYWORDS) if found[1])


def _in_table(value: Any, is_text: bool = False) -> Iterator[str]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _in_table(key, is_text=True) if is_text else _in_table(inner, key in TEXT_KEYS)
    elif isinstance(value, list):
        for inner in value:
            yield from _in_table(inner, is_text and not isinstance(inner, dict))
    elif is_text and isinstance(value, str) and any(map(str.isalpha, value)):
        yield value
