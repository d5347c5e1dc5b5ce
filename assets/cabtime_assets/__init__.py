"""Data: machine files, tracks, rule books, glTF parts and textures."""

from pathlib import Path

FOLDER = Path(__file__).parent

# Where a built-in name is looked up, by what it names.
SHELVES = {"machine": FOLDER / "machines", "track": FOLDER / "tracks", "rule book": FOLDER / "rule_books"}
